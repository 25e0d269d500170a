"""A run in words: each step's arithmetic, and why it ended as it did."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from nnlib.perceptron.theory import novikoff_bound, separable
from nnlib.perceptron.training import Run
from nnlib.progress import Progress, unwatched
from nnlib.wording import count, number, products, vector


class Step(NamedTuple):
    number: int  # from 1
    row: int  # in the dataset
    inputs: np.ndarray  # with the constant 1
    label: int
    before: np.ndarray
    total: float
    after: np.ndarray
    rate: float

    @property
    def prediction(self) -> int:
        return 1 if self.total > 0 else -1

    @property
    def arithmetic(self) -> str:
        """Two lines: the sum and its verdict, then the update."""
        verdict = (
            f"Point {vector(self.inputs[1:])}, label {self.label:+}: "
            f"{products(self.before, self.inputs)} = {number(self.total)}, "
            f"{'above' if self.total > 0 else 'not above'} 0, so it says {self.prediction:+}."
        )
        if self.prediction == self.label:
            return f"{verdict}\nRight: the weights stay {vector(self.after)}."
        change = f"{'+' if self.label > 0 else '−'} {number(self.rate)} × {vector(self.inputs)}"
        return f"{verdict}\nMistake: {vector(self.before)} {change} = {vector(self.after)}."


def steps_of(run: Run, numbers: Iterable[int]) -> list[Step]:
    """The steps with these rising numbers, counted from 1."""
    trace, wanted = run.trace, np.fromiter(numbers, int)
    weights = trace.weights_after(np.column_stack([wanted - 1, wanted]).ravel())
    return [
        Step(
            number=step,
            row=int(run.problem.train[visit]),
            inputs=trace.inputs[visit],
            label=int(trace.labels[visit]),
            before=before,
            total=float(trace.sums[step - 1]),
            after=after,
            rate=trace.rate,
        )
        for step, visit, before, after in zip(
            wanted.tolist(), trace.visits[wanted - 1], weights[::2], weights[1::2], strict=True
        )
    ]


class Outcome(NamedTuple):
    kind: str  # "empty", "solved", "more steps" or "no line"
    sentence: str
    bound: float | None = None  # Novikoff's, from a zero start on separable points


def outcome(run: Run, *, progress: Progress = unwatched) -> Outcome:
    trace = run.trace
    if not len(trace.inputs):
        return Outcome("empty", "There are no points yet: draw some, or undo.")
    line = {1: "threshold", 2: "line"}.get(run.problem.coordinates, "plane")
    kept = f"The best weights seen, from step {run.best_step:,}, get {run.errors:,} wrong."

    if run.errors and not separable(trace.inputs, trace.labels, progress=progress):
        sides = [{row.tobytes() for row in trace.inputs[trace.labels == s] + 0.0} for s in (-1, 1)]
        cause = ": one point appears with both labels" if sides[0] & sides[1] else ""
        return Outcome("no line", f"No {line} separates these points{cause}. {kept}")

    if run.errors:
        kind, sentence = "more steps", f"A {line} exists, but it needs more steps. {kept}"
    elif np.ptp(trace.labels) == 0:
        kind, sentence = (
            "solved",
            "All the points share one label, so there is nothing to separate.",
        )
    else:
        kind, sentence = "solved", f"Every point is right after {count(run.updates, 'update')}."
    bound = (
        None if trace.start.any() else novikoff_bound(trace.inputs, trace.labels, progress=progress)
    )
    if bound:
        most = number(np.floor(bound + 1e-6))
        sentence += f" Novikoff's bound allows {most} updates; this run made {run.updates:,}."
    return Outcome(kind, sentence, bound)

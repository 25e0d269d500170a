"""A run in words: each step's arithmetic, and why it ended as it did."""

from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

import numpy as np

from nnlib.perceptron.theory import contradictory, novikoff_bound, separable
from nnlib.perceptron.training import FRESH_POINTS, Run
from nnlib.progress import Progress, unwatched
from nnlib.wording import count, numeral, percent, products, vector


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
    def verdict(self) -> str:
        return f", {'above' if self.total > 0 else 'not above'} 0, so it says {self.prediction:+}."

    @property
    def arithmetic(self) -> str:
        """Two lines: the sum and its verdict, then the update."""
        verdict = (
            f"Point {vector(self.inputs[1:])}, label {self.label:+}: "
            f"{products(self.before, self.inputs)} = {numeral(self.total)}{self.verdict}"
        )
        if self.prediction == self.label:
            return f"{verdict}\nRight: the weights stay {vector(self.after)}."
        change = f"{'+' if self.label > 0 else '−'} {numeral(self.rate)} × {vector(self.inputs)}"
        return f"{verdict}\nMistake: {vector(self.before)} {change} = {vector(self.after)}."


def steps_of(run: Run, numbers: Iterable[int]) -> list[Step]:
    """The steps with these rising numbers, counted from 1."""
    history, wanted = run.history, np.fromiter(numbers, int)
    weights = history.weights_after(np.column_stack([wanted - 1, wanted]).ravel())
    visits = history.visits[wanted - 1]
    columns = (
        wanted.tolist(),
        run.problem.train[visits].tolist(),
        history.inputs[visits],
        history.labels[visits].astype(int).tolist(),
        weights[::2],
        history.sums[wanted - 1].tolist(),
        weights[1::2],
        [history.rate] * len(wanted),
    )
    return list(starmap(Step, zip(*columns, strict=True)))


def captions(run: Run, steps: list[Step]) -> list[str]:
    """Each step's arithmetic, after an account of any steps since the one before."""
    texts, mistakes, shown = [], run.history.mistakes, 0
    for step in steps:
        text, skipped = step.arithmetic, mistakes[shown : step.number - 1]
        if run.problem.dataset.from_table:
            text = f"Scaled: {text}"
        if len(skipped):
            made = int(np.count_nonzero(skipped))
            updates = count(made, "update") if made else "no update"
            text = f"Skipped {count(len(skipped), 'step')} with {updates}. {text}"
        texts.append(text)
        shown = step.number
    return texts


class Outcome(NamedTuple):
    kind: str  # "empty", "loaded", "solved", "more steps" or "no line"
    sentence: str
    bound: float | None = None  # Novikoff's, from a zero start on separable points


def outcome(run: Run, *, progress: Progress = unwatched) -> Outcome:
    history = run.history
    if not len(history.inputs):
        return Outcome("empty", "There are no points yet: draw some, or undo.")
    line = {1: "threshold", 2: "line"}.get(run.problem.coordinates, "plane")
    point = "training point" if len(run.problem.test) else "point"
    kept = f"The best weights seen, from step {run.best_step:,}, get {run.errors:,} wrong."
    test = _test_sentence(run)
    if run.is_loaded:
        wrong = f"{run.errors:,} of {count(len(history.inputs), point)} wrong"
        return Outcome("loaded", f"The loaded perceptron, as it was saved, gets {wrong}.{test}")

    points = history.inputs[:], history.labels
    if run.errors and not separable(*points, progress=progress):
        cause = ": one point appears with both labels" if contradictory(*points) else ""
        return Outcome("no line", f"No {line} separates these {point}s{cause}. {kept}{test}")

    if run.errors:
        sentence = f"A {line} exists for these {point}s, but it needs more steps. {kept}"
    elif np.ptp(history.labels) == 0:
        sentence = f"Every {point} has the one label, so there is nothing to separate."
    else:
        sentence = f"Every {point} is right after {count(run.updates, 'update')}."
    sentence += test
    bound = None if history.start.any() else novikoff_bound(*points, progress=progress)
    if bound:
        most = count(int(bound + 1e-6), "update")
        sentence += f" Novikoff's bound allows {most}; this run made {run.updates:,}."
    return Outcome("more steps" if run.errors else "solved", sentence, bound)


def _test_sentence(run: Run) -> str:
    if run.problem.target is not None:
        share = percent(run.disagreement, 1)
        return f" It differs from the hidden target on {share} of {FRESH_POINTS:,} fresh points."
    if not (tested := len(run.problem.test)):
        return ""
    right = round(run.test_accuracy * tested)
    return f" The test gives {percent(run.test_accuracy, 1)} ({right:,} of {tested:,})."

"""A descent in words: each step's arithmetic, and how the run ended."""

from typing import NamedTuple

import numpy as np

from nnlib.descent import line
from nnlib.descent.run import Run, flattened
from nnlib.wording import count, factor, number, numeral, vector

_DIRECTIONS = {"momentum": "the velocity", "adam": "Adam's direction"}
_SETTLED = 1e-4  # of the variance: a line's loss this near to the lowest is at the bottom
_OVERFITTED = 3  # the held-out loss over the training loss


class Outcome(NamedTuple):
    kind: str
    sentence: str

    @property
    def is_bad(self) -> bool:
        return self.kind in ("diverged", "overfitted")


def equation(slope: float, intercept: float) -> str:
    return f"y = {numeral(slope)}x {'−' if intercept < 0 else '+'} {numeral(abs(intercept))}"


def updates(run: Run, frames: np.ndarray) -> list[str]:
    """For each of a line's snapshots, its gradient and the arithmetic of the step from there."""
    settings, problem, rate = run.settings, run.problem, run.settings.learning_rate
    before, after = run.path[frames], flattened(run.following or run.history)[frames]
    gradients = line.gradients(problem, before, run.steps[frames], run.batch_size)
    directions = gradients if settings.optimizer == "sgd" else (before - after) / rate
    whole = run.batch_size == len(problem.train)
    source = "The gradient" if whole else f"On {count(run.batch_size, 'point')}, the gradient"

    texts = []
    rows = np.stack([before, gradients, directions, after], 1).round(4).tolist()
    for old, gradient, direction, new in rows:
        said = f"{source} is {vector(gradient)}"
        if name := _DIRECTIONS.get(settings.optimizer):
            said += f" and {name} {vector(direction)}"
        sums = (
            f"{part} {numeral(old[at])} − {numeral(rate)} × {factor(direction[at])}"
            f" = {numeral(new[at])}"
            for at, part in enumerate(("slope", "intercept"))
        )
        units = " in standardised units" if problem.standardised else ""
        texts.append(f"{said}{units}. The next step:\n{', '.join(sums)}")
    return texts


def outcome(run: Run) -> Outcome:
    if not len(run.problem.train):
        return Outcome("empty", "There are no points yet. Choose Points, and draw a curve.")
    if run.following is None:
        return Outcome("untrained", "This is the loaded model, with no further training.")
    settings, losses = run.settings, run.train.losses
    if run.is_line and run.batch_size == len(run.problem.train) and settings.optimizer != "adam":
        highest = line.highest_rate(run.problem, settings.optimizer)
        if settings.learning_rate > highest:
            return Outcome(
                "diverged",
                f"The rate is too high: above {number(highest, 3)}, "
                "the path swings ever wider across the valley.",
            )
    if run.diverged_at is not None:
        sentence = f"The rate is too high: the loss had exploded by step {run.diverged_at:,}."
        return Outcome("diverged", sentence)
    if run.is_line and _is_settled(run):
        return Outcome("settled", "It has reached the bottom: this is the line of least squares.")
    if losses[-1] > losses[0]:
        return Outcome("overshot", "The steps overshoot: the loss is higher than at the start.")
    if run.is_line:
        return Outcome(
            "short", f"It is not at the bottom, where the loss is {number(_lowest(run), 3)}."
        )
    return _network_outcome(run)


def _lowest(run: Run) -> float:
    return float(line.losses(run.problem, line.best(run.problem)[None])[0])


def _is_settled(run: Run) -> bool:
    return bool(run.loss - _lowest(run) <= _SETTLED * (run.problem.y.var() or 1e-4))


def _network_outcome(run: Run) -> Outcome:
    held_out, gap = run.test.losses[-1], run.train.explained[-1] - run.test.explained[-1]
    if held_out > _OVERFITTED * run.loss and gap > 0.05:
        return Outcome(
            "overfitted",
            f"It overfits: the loss is {number(run.loss, 2)} on its training points, "
            f"but {number(held_out, 2)} on those held out.",
        )
    neurons = count(len(run.layers[0].biases), "neuron")
    return Outcome("fitted", f"The curve adds up the green pieces of its {neurons}.")

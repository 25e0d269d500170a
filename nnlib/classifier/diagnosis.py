"""One sentence on what went wrong in a run, from its own numbers, and what to try."""

from typing import NamedTuple

import numpy as np

from nnlib.classifier.run import HISTORY_ROWS, Run
from nnlib.wording import count, number

_FITS, _HIGH_RATE = 0.9, 0.1
_GAP = 0.1  # between training and test accuracy


class Diagnosis(NamedTuple):
    kind: str
    sentence: str


def diagnose(run: Run) -> Diagnosis | None:
    """The run's main trouble, or None if it is healthy."""
    problem, settings = run.problem, run.settings
    if not len(problem.train):
        return Diagnosis("empty", "There are no training points: draw some, or undo.")
    if run.diverged_at is not None:
        return Diagnosis(
            "diverged",
            f"Diverged at step {run.diverged_at:,}: the numbers overflowed, so the picture ends "
            "just before. Lower the learning rate.",
        )
    if not problem.dataset.regression and np.ptp(problem.targets(problem.train), axis=0).max() == 0:
        return Diagnosis("one class", "Every training point has the same class: add another.")

    measure = "variance explained" if problem.dataset.regression else "accuracy"
    fit, losses = run.train_accuracy, run.train.losses
    test_loss_rose = run.test.losses[-1] > 1.25 * run.test.losses.min()
    gap = fit - run.test_accuracy
    if fit >= _FITS and (gap > _GAP or (gap > _GAP / 2 and test_loss_rose)):
        return Diagnosis(
            "overfitting",
            f"Overfitting: {measure} is {fit:.0%} in training but {run.test_accuracy:.0%} in the "
            f"test, whose loss was lowest at step {run.best_step:,}. Try more L2 or more points.",
        )

    halfway = losses[np.searchsorted(run.steps, run.steps[-1] // 2, side="right") - 1]
    falling = 1 - losses[-1] / halfway if halfway > 0 else 0
    still_improving = Diagnosis(
        "improving",
        f"Still improving: the training loss fell {falling:.1%} in the last half of the run. "
        "Try more steps or a higher learning rate.",
    )
    too_fast = settings.learning_rate >= _HIGH_RATE
    if fit >= _FITS:
        return still_improving if falling > 0.2 and fit < 0.98 and not too_fast else None

    dead, neurons = dead_relus(run), sum(settings.hidden)
    if settings.start == "zeros" and settings.hidden:
        return Diagnosis(
            "identical",
            "Underfitting: from all-zero weights a layer's neurons stay identical. "
            "Choose random initial weights.",
        )
    if 2 * dead > neurons:
        silent = f"{dead} of {count(neurons, 'ReLU')} never fire"
        if too_fast:
            sentence = (
                f"The rate is too high: {silent}, and the network stopped learning. Lower it."
            )
        else:
            sentence = f"Dead ReLUs: {silent}. Try a smaller penalty, or leaky ReLU."
        return Diagnosis("dead", sentence)
    if too_fast and (settings.learning_rate >= 1 or losses[-1] > 1.2 * losses.min()):
        return Diagnosis(
            "unstable",
            f"The rate is too high: the loss jumps about at {number(losses[-1], 2)}, and the "
            "network stopped learning. Lower it.",
        )
    steadily = (np.diff(losses[len(losses) // 2 :]) < 0).all()
    if falling > 0.05 or (steadily and falling > 0 and settings.steps * settings.learning_rate < 1):
        return still_improving
    return Diagnosis(
        "underfitting",
        f"Underfitting: {measure} is only {max(fit, 0):.0%} even in training. "
        "Try more neurons, other inputs or a smaller penalty.",
    )


def dead_relus(run: Run) -> int:
    """How many hidden neurons are zero for every training point."""
    settings, problem = run.settings, run.problem
    if settings.activation != "relu" or not settings.hidden:
        return 0
    neurons = [(layer + 1, at) for layer, size in enumerate(settings.hidden) for at in range(size)]
    points = problem.dataset.points[problem.train[:HISTORY_ROWS]]
    return int((run.values(points, neurons=np.array(neurons))[0].max(axis=1) <= 0).sum())

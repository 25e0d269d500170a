"""One sentence on what a run's own numbers show. Causes and cures are left to `advice`."""

from typing import NamedTuple

import numpy as np

from nnlib.classifier.run import HISTORY_ROWS, Run
from nnlib.classifier.schedule import phases
from nnlib.wording import number, percent, score_text

_SOME_FIT, _GOOD_FIT, _FULL_FIT, _POOR_TEST = 0.05, 0.9, 0.98, 0.8
_HIGH_RATE = 0.1
_JUMP = 1.1  # from one snapshot's loss to the next
GAP = 0.05  # between training and test accuracy: the least that suggests overfitting


class Diagnosis(NamedTuple):
    kind: str
    sentence: str


def diagnose(run: Run) -> Diagnosis | None:
    """The run's main symptom, or None if it is healthy. Trains nothing."""
    problem = run.problem
    if not len(problem.train):
        return Diagnosis("empty", "There are no training points: draw some, or undo.")
    if run.diverged_at is not None:
        return Diagnosis(
            "diverged",
            f"Diverged at step {run.diverged_at:,}: the numbers overflowed, so the picture ends "
            "just before.",
        )
    if not problem.dataset.regression and np.ptp(problem.targets(problem.train), axis=0).max() == 0:
        return Diagnosis("one class", "Every training point has the same class: add another.")
    if _overfits(run):
        return Diagnosis("overfitting", f"Overfitting: {scores(run)}.")
    noisy = problem.dataset.from_table or run.settings.noise > 0
    enough = _POOR_TEST if noisy else _GOOD_FIT
    if run.train_accuracy >= _GOOD_FIT and not run.test_accuracy < enough:
        return _improving(run, 0.2) if run.train_accuracy < _FULL_FIT else None

    barely_begun = (
        sum((stop - start) * now.learning_rate for start, stop, now in phases(run.settings)) < 1
    )
    return (
        _identical(run)
        or _unstable(run)
        or _dead(run)
        or _improving(run, 0.001 if barely_begun else 0.05)
        or Diagnosis("low", f"The network scores {scores(run)}.")
    )


def scores(run: Run) -> str:
    """84% in training, 54% in the test."""
    text = f"{score_text(run.train_accuracy, 0)} in training"
    if len(run.problem.test):
        text += f", {score_text(run.test_accuracy, 0)} in the test"
    return f"{text} (variance explained)" if run.problem.dataset.regression else text


def beats_guessing(run: Run) -> bool:
    """Whether it fits the training points better than one answer for them all could."""
    dataset, rows = run.problem.dataset, run.problem.train
    if dataset.regression:
        return run.train_accuracy > _SOME_FIT
    return run.train_accuracy > np.bincount(dataset.class_index[rows]).max() / len(rows)


def dead_relus(run: Run) -> int:
    """How many hidden neurons are zero for every training point."""
    settings, problem = run.settings, run.problem
    if settings.activation != "relu" or not settings.hidden:
        return 0
    neurons = np.array(
        [(layer + 1, at) for layer, size in enumerate(settings.hidden) for at in range(size)]
    )
    fires = np.zeros(len(neurons), bool)
    for start in range(0, len(problem.train), HISTORY_ROWS):  # in pieces, to bound the memory
        points = problem.dataset.points[problem.train[start : start + HISTORY_ROWS]]
        fires |= run.values(points, neurons=neurons)[0].max(axis=1) > 0
    return int((~fires).sum())


def _overfits(run: Run) -> bool:
    if not len(run.problem.test) or not beats_guessing(run):
        return False
    fit, test, losses = run.train_accuracy, max(run.test_accuracy, 0), run.test.losses
    mean = (fit + test) / 2
    luck = np.sqrt(mean * (1 - mean) * (1 / len(run.problem.train) + 1 / len(run.problem.test)))
    least = GAP if losses[-1] > 1.25 * losses.min() else 2 * GAP
    return fit - test > max(least, 1.5 * luck) and losses[-1] > run.train.losses[-1]


def _identical(run: Run) -> Diagnosis | None:
    hidden = run.layers[:-1]
    if max(run.settings.hidden, default=0) < 2 or any(
        np.ptp(part, axis=0).any() for layer in hidden for part in layer
    ):
        return None
    return Diagnosis("identical", "A hidden layer's neurons are all identical, so they act as one.")


def _unstable(run: Run) -> Diagnosis | None:
    """Big steps, and a loss that leaps both ways but ends no lower than it had already been."""
    early, late = np.split(run.train.losses, [np.searchsorted(run.steps, run.steps[-1] / 4)])
    leaps = (late[1:] > _JUMP * late[:-1]).any() and (late[:-1] > _JUMP * late[1:]).any()
    rate = phases(run.settings)[-1].settings.learning_rate
    if rate < _HIGH_RATE or not leaps or late[-1] < early.min():
        return None
    return Diagnosis(
        "unstable",
        f"The rate is too high: the training loss jumps between {number(late.min(), 2)} and "
        f"{number(late.max(), 2)}, and the network stopped learning.",
    )


def _dead(run: Run) -> Diagnosis | None:
    dead, neurons = dead_relus(run), sum(run.settings.hidden)
    if 2 * dead <= neurons:
        return None
    return Diagnosis("dead", f"Dead ReLUs: no training point fires {dead} of the {neurons}.")


def _improving(run: Run, least_fall: float) -> Diagnosis | None:
    halfway = np.searchsorted(run.steps, run.steps[-1] // 2, side="right") - 1
    losses = run.train.losses[halfway:]
    if not losses.min() == losses[-1] < (1 - least_fall) * losses[0]:
        return None
    return Diagnosis(
        "improving",
        f"Still improving: the training loss fell {percent(1 - losses[-1] / losses[0], 1)} "
        f"after step {run.steps[halfway]:,}.",
    )

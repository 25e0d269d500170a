"""How much the order of the points matters: the same points, learnt in many random orders."""

from typing import Any, NamedTuple

import numpy as np

from nnlib.data import Dataset
from nnlib.errors import InputError
from nnlib.perceptron.problem import pose
from nnlib.perceptron.settings import Settings
from nnlib.perceptron.theory import separable
from nnlib.perceptron.training import before_any_step, passes
from nnlib.progress import Progress, unwatched

ORDERS = 100
_WORK, _VISIT = 10**8, 10  # multiplications allowed for one order, and what a visit costs besides


class Orders(NamedTuple):
    updates: np.ndarray  # [orders]
    solved: np.ndarray  # [orders]: false where the limit came before a clean pass
    limit: int  # the most steps that one order was given


def random_orders(
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    positive: Any = None,
    *,
    progress: Progress = unwatched,
) -> Orders:
    """Train 100 times, shuffling each pass until one is clean, whatever the settings' steps."""
    settings = settings or Settings()
    begun = before_any_step(settings, pose(settings, dataset, positive))
    if not len(begun.inputs):
        raise InputError("There are no points to put in order.")
    if not separable(begun.inputs, begun.labels, progress=progress):
        raise InputError("No line or plane separates these points, so no order would ever finish.")
    limit = int(float(f"{_WORK / (len(begun.start) + _VISIT):.1g}"))
    updates, solved = np.zeros(ORDERS, int), np.zeros(ORDERS, bool)
    for order in range(ORDERS):
        for part, clean in passes(begun, limit, np.random.default_rng([settings.seed, order])):
            progress(order / ORDERS)
            updates[order] += part.mistakes.sum()
            solved[order] = clean
    return Orders(updates, solved, limit)

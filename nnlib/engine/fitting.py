"""From starting layers and rows to a network's snapshots, within the budget and with progress."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.engine import budget, network, optimizers, supervised
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.losses import LOSSES
from nnlib.progress import Progress, unwatched


class Recipe(NamedTuple):
    activation: str
    optimizer: str
    learning_rate: float
    batch_size: int
    loss: str = "squared"
    l1: float = 0
    l2: float = 0
    decay: float = 1


class Fitted(NamedTuple):
    history: list[Layer]  # each array has a leading axis of snapshots
    reached: int  # the steps done, fewer if the outputs overflowed; later snapshots mean nothing


def fit(
    layers: Sequence[Layer],
    recipe: Recipe,
    inputs: np.ndarray,
    targets: np.ndarray,
    steps: np.ndarray,
    progress: Progress = unwatched,
) -> Fitted:
    """Learn `targets` [rows, outputs] from `inputs` [rows, features], in batches taken in order.

    `steps` rise from 0, and say when to take each snapshot.
    """
    last, work = int(steps[-1]), budget.step_work(sizes_of(layers), recipe.batch_size)
    budget.check(last * work, budget.RUN_BUDGET, "This run")
    learner = network.build(layers, recipe.activation, recipe.batch_size)
    kept = supervised.Snapshots(steps, np.tile(learner.parameters, (len(steps), 1)))
    reached = 0
    if last:
        optimizer = optimizers.build(learner, recipe.optimizer, recipe.l1, recipe.l2)
        data = supervised.TrainingSet(
            inputs=supervised.wrapped_columns(inputs, recipe.batch_size),
            targets=supervised.wrapped_columns(targets, recipe.batch_size),
            rows=len(inputs),
            loss=list(LOSSES).index(recipe.loss),
            decay=float(recipe.decay),
            rate=np.array([recipe.learning_rate], float),
        )
        for start, stop in budget.slices(last, work, progress):
            reached = supervised.fit(learner, optimizer, data, kept, start, stop)
            if reached < stop:
                break
    return Fitted(network.layers_in(learner, kept.parameters), reached)


def snapshots(history: Sequence[Layer], frames: int | slice | np.ndarray) -> list[Layer]:
    """Some of a stack of networks, or with a number just one."""
    return [Layer(weights[frames], biases[frames]) for weights, biases in history]

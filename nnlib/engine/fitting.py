"""What every lesson does round the compiled loop: ready the rows, and run it in slices."""

from collections.abc import Sequence

import numpy as np

from nnlib.engine import budget, supervised
from nnlib.engine.blueprint import Layer
from nnlib.engine.losses import LOSSES
from nnlib.engine.network import SIZE, Network
from nnlib.engine.optimizers import Optimizer
from nnlib.engine.supervised import Snapshots, TrainingSet
from nnlib.progress import Progress


def training_set(
    inputs: np.ndarray, targets: np.ndarray, batch_size: int, loss: str, rate: float = 0
) -> TrainingSet:
    """From `inputs` [rows, features] and `targets` [rows, outputs], with no decay."""
    return TrainingSet(
        inputs=supervised.wrapped_columns(inputs, batch_size),
        targets=supervised.wrapped_columns(targets, batch_size),
        rows=len(inputs),
        loss=list(LOSSES).index(loss),
        decay=1.0,
        rate=np.array([rate], float),
    )


def take_steps(
    network: Network,
    optimizer: Optimizer,
    data: TrainingSet,
    kept: Snapshots,
    steps: range,
    progress: Progress,
) -> int:
    """Returns the step reached: short of the range's end if the outputs overflowed."""
    work = budget.step_work(network.plan[:, SIZE].tolist(), network.batch_size)
    for first, last in budget.slices(len(steps), work, progress):
        start, stop = steps.start + first, steps.start + last
        if (reached := supervised.fit(network, optimizer, data, kept, start, stop)) < stop:
            return reached
    return steps.stop


def snapshots(history: Sequence[Layer], frames: int | slice | np.ndarray) -> list[Layer]:
    """Some of a stack of networks, or with a number just one."""
    return [Layer(weights[frames], biases[frames]) for weights, biases in history]

"""The compiled loop that learns from labelled rows, and the one that evaluates its snapshots."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.engine import optimizers
from nnlib.engine.blueprint import Layer
from nnlib.engine.compiler import kernel
from nnlib.engine.losses import set_deltas
from nnlib.engine.network import FIRST_ROW, Network, build, layers_in
from nnlib.engine.optimizers import Optimizer, update
from nnlib.engine.passes import backward, copy_columns, forward
from nnlib.engine.simd.vectors import LANES, block, flush_tiny_numbers, load, padded, store, total

DECAY_EVERY = 10


class TrainingSet(NamedTuple):
    """What to learn from. Batches go through the rows in order, and wrap round."""

    inputs: np.ndarray  # [features, rows and then enough of them again for a last batch]
    targets: np.ndarray  # [outputs, the same]
    rows: int
    loss: int
    decay: float  # multiplies the rate every DECAY_EVERY steps
    rate: np.ndarray  # [1]: the learning rate now


class Snapshots(NamedTuple):
    steps: np.ndarray  # [frames], rising
    parameters: np.ndarray  # [frames, parameters]: after that many steps


def snapshot_steps(steps: int, frames: int) -> np.ndarray:
    """At most `frames` step counts from 0 to `steps`, closest together early on."""
    if steps < frames:
        return np.arange(steps + 1)
    spaced = np.geomspace(1, steps, frames - 1).round().astype(np.int64)
    return np.concatenate([[0], np.maximum(spaced, np.arange(1, frames))])


def wrapped_columns(rows: np.ndarray, batch_size: int) -> np.ndarray:
    """[rows, columns] as a `TrainingSet` holds them."""
    order = np.arange(len(rows) + padded(batch_size, LANES)) % len(rows)
    return np.ascontiguousarray(rows[order].T, np.float32)


@kernel
def fit(
    network: Network,
    optimizer: Optimizer,
    data: TrainingSet,
    kept: Snapshots,
    start: int,
    stop: int,
) -> int:
    """Take steps `start` to `stop`. Returns the steps done: fewer if the outputs overflowed."""
    was_flushing = flush_tiny_numbers(True)
    frame, step, size = 0, start, network.parameters.shape[1]
    while frame < len(kept.steps) and kept.steps[frame] <= start:
        frame += 1
    while step < stop:
        first_row = step * network.batch_size % data.rows
        copy_columns(network.values, data.inputs, first_row)
        forward(network)
        output = load(network.values, network.first_output, 0)
        if not total(output * output) < np.inf:
            break
        set_deltas(network, data.loss, data.targets, first_row)
        backward(network)
        update(network, optimizer, data.rate[0])

        step += 1
        if step % DECAY_EVERY == 0:
            data.rate[0] *= data.decay
        if frame < len(kept.steps) and kept.steps[frame] == step:
            copy_columns(block(kept.parameters, frame * size, 1, size), network.parameters, 0)
            frame += 1
    flush_tiny_numbers(was_flushing)
    return step


def one_frame(layers: Sequence[Layer]) -> list[Layer]:
    """A single network as a stack of one."""
    return [Layer(weights[None], biases[None]) for weights, biases in layers]


def _laid_out(
    history: Sequence[Layer], activation: str, batch_size: int
) -> tuple[Network, np.ndarray]:
    """A network of the stack's shape, and each frame's parameters for it."""
    first = [Layer(weights[0], biases[0]) for weights, biases in history]
    network = build(first, activation, batch_size)
    frames = np.zeros((len(history[0].biases), network.parameters.size), np.float32)
    for view, layer in zip(layers_in(network, frames), history, strict=True):
        view.weights[:], view.biases[:] = layer
    return network, frames


def gradients(history: Sequence[Layer], activation: str, data: TrainingSet) -> list[Layer]:
    """The loss's gradient over all of `data`, for a stack of networks. NaN if it overflows."""
    network, frames = _laid_out(history, activation, data.rows)
    optimizer, none = optimizers.build(network, "sgd"), Snapshots(np.zeros(0, np.int64), frames)
    for frame in frames:
        network.parameters[0] = frame
        frame[:] = network.gradients[0] if fit(network, optimizer, data, none, 0, 1) else np.nan
    return layers_in(network, frames)


def evaluate(
    history: Sequence[Layer], activation: str, inputs: np.ndarray, neurons: np.ndarray | None = None
) -> np.ndarray:
    """Outputs [frames, outputs, rows] for `inputs` [rows, features], from a stack of networks.

    Each array in `history` has a leading axis of frames. `neurons` asks for other values than the
    outputs, as (layer, position) pairs in which layer 0 is the inputs.
    """
    network, frames = _laid_out(history, activation, 64)
    if neurons is None:
        wanted = network.first_output + np.arange(network.outputs)
    else:
        wanted = network.plan[neurons[:, 0], FIRST_ROW] + neurons[:, 1]

    rows = len(inputs)
    columns = np.zeros((inputs.shape[1], padded(rows, network.batch_size)), np.float32)
    columns[:, :rows] = inputs.T
    results = np.empty((len(frames), len(wanted), columns.shape[1]), np.float32)
    _evaluate(network, frames, columns, wanted, results)
    return results[..., :rows]


@kernel
def _evaluate(
    network: Network, frames: np.ndarray, inputs: np.ndarray, neurons: np.ndarray, out: np.ndarray
) -> None:
    was_flushing = flush_tiny_numbers(True)
    batch, rows, size = network.values.shape[1], inputs.shape[1], frames.shape[1]
    for frame in range(len(frames)):
        copy_columns(network.parameters, block(frames, frame * size, 1, size), 0)
        results = block(out, frame * len(neurons) * rows, len(neurons), rows)
        for first_row in range(0, rows, batch):
            copy_columns(network.values, inputs, first_row)
            forward(network)
            for index in range(len(neurons)):
                for lane in range(0, batch, LANES):
                    store(
                        results, index, first_row + lane, load(network.values, neurons[index], lane)
                    )
    flush_tiny_numbers(was_flushing)

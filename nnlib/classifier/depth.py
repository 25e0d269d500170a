"""What depth does: how the last hidden layer sees the points, and the gradient at each layer."""

from typing import NamedTuple

import numpy as np

from nnlib.classifier.run import HISTORY_ROWS, Run
from nnlib.classifier.training import training_set
from nnlib.engine import supervised


class HiddenView(NamedTuple):
    """A plane through the values of the layer that feeds the output."""

    places: np.ndarray  # [frames, points, 2]
    directions: np.ndarray  # [frames, neurons, 2]: the plane's axes, of unit length or zero
    decides: bool  # whether a place on the plane settles the network's answer


def hidden_view(run: Run, points: np.ndarray, frames: slice = slice(None)) -> HiddenView:
    """Two neurons are the axes themselves, and more are projected.

    The projection keeps the directions that the outputs read. A lone output reads only one, so the
    other is that in which the final network spreads the training points most.
    """
    weights = run.history[-1].weights.astype(float)  # [snapshots, outputs, neurons]
    size = weights.shape[2]
    neurons = np.column_stack([np.full(size, len(run.history) - 1), np.arange(size)])

    def values(points: np.ndarray, frames: slice) -> np.ndarray:
        return np.nan_to_num(run.values(points, frames, neurons)).astype(float).swapaxes(1, 2)

    if size <= 2:
        directions = np.tile(np.eye(size, 2), (len(weights[frames]), 1, 1))
    elif run.problem.outputs == 1:
        trained = run.problem.dataset.points[run.problem.train[:HISTORY_ROWS]]
        final = values(trained if len(trained) else points, slice(-1, None))[0]
        read = _unit(weights[:, 0])
        rest = _without(final - final.mean(axis=0), read[-1])
        directions = _plane(read[frames], np.linalg.eigh(rest.T @ rest)[1][:, -1])
    else:
        # Only the differences between outputs matter. Each frame keeps the last one's bearings.
        read = weights - weights.mean(axis=1, keepdims=True)
        first, second = np.linalg.svd(read[-1], full_matrices=False)[0].T[:2]
        directions = _plane(_unit(first @ read[frames]), second @ read[frames])
    decides = size <= 2 or run.problem.outputs <= 3
    return HiddenView(values(points, frames) @ directions, directions, decides)


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _without(vectors: np.ndarray, unit: np.ndarray) -> np.ndarray:
    return vectors - (vectors * unit).sum(axis=-1, keepdims=True) * unit


def _plane(across: np.ndarray, up: np.ndarray) -> np.ndarray:
    return np.stack([across, _unit(_without(up, across))], axis=-1)


def gradient_sizes(run: Run) -> np.ndarray:
    """[snapshots, layers]: the length of the training loss's gradient by each layer's weights.

    It leaves out the penalty, and is NaN where there are no points or the numbers overflow.
    """
    rows = run.problem.train[:HISTORY_ROWS]
    if not len(rows):
        return np.full((len(run.steps), len(run.history)), np.nan)
    data = training_set(run.problem, rows, len(rows))
    layers = supervised.gradients(run.history, run.settings.activation, data)
    return np.column_stack(
        [np.linalg.norm(layer.weights.astype(float), axis=(1, 2)) for layer in layers]
    )

"""Each loss's gradient by the network's outputs, written into `deltas`."""

import numpy as np

from nnlib.engine.activations import exp_minus_one
from nnlib.engine.compiler import routine
from nnlib.engine.network import Network
from nnlib.engine.simd.vectors import LANES, clip, lane_numbers, load, spread, store, where

LOSSES = {
    "squared": "Squared error",
    "cross_entropy": "Cross-entropy",
    "smooth_l1": "Smooth L1",
    "half_squared": "Half squared error",
    "tanh_squared": "Half squared error after tanh",
}
SQUARED, CROSS_ENTROPY, SMOOTH_L1, HALF_SQUARED, TANH_SQUARED = range(len(LOSSES))


@routine
def set_deltas(network: Network, loss: int, targets: np.ndarray, start: int) -> None:
    """Compare the outputs with targets[:, start : start + batch].

    Every loss is summed over the outputs and averaged over the batch.
    """
    values, first, batch = network.values, network.first_output, network.batch_size
    for lane in range(0, values.shape[1], LANES):
        share = where(lane_numbers() + lane < batch, 1 / batch, 0)
        highest = softmax_total = spread(0)
        if loss == CROSS_ENTROPY:
            # A lone output competes with a constant 0, which makes softmax the sigmoid.
            highest = spread(0) if network.outputs == 1 else load(values, first, lane)
            for row in range(first, first + network.outputs):
                highest = where(load(values, row, lane) > highest, load(values, row, lane), highest)
            if network.outputs == 1:
                softmax_total = exp_minus_one(0 - highest) + 1
            for row in range(first, first + network.outputs):
                softmax_total = softmax_total + exp_minus_one(load(values, row, lane) - highest) + 1

        for output in range(network.outputs):
            value, target = load(values, first + output, lane), load(targets, output, start + lane)
            error = value - target
            if loss == SQUARED:
                delta = 2 * error
            elif loss == SMOOTH_L1:
                delta = clip(error, 1)
            elif loss == HALF_SQUARED:
                delta = error
            elif loss == TANH_SQUARED:
                grown = exp_minus_one(2 * value)
                tanh = grown / (grown + 2)
                delta = (tanh - target) * (1 - tanh * tanh)
            else:
                delta = (exp_minus_one(value - highest) + 1) / softmax_total - target
            store(network.deltas, first + output, lane, delta * share)


def row_losses(loss: str, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The classifier's losses themselves: [..., outputs, rows] gives [..., rows]."""
    if loss == "squared":
        return np.square(outputs - targets).sum(axis=-2)
    if loss in ("half_squared", "tanh_squared"):
        answers = np.tanh(outputs) if loss == "tanh_squared" else outputs
        return row_losses("squared", answers, targets) / 2
    if outputs.shape[-2] == 1:
        return (np.logaddexp(0, outputs) - outputs * targets)[..., 0, :]
    shifted = outputs - outputs.max(axis=-2, keepdims=True)
    return np.log(np.exp(shifted).sum(axis=-2)) - (shifted * targets).sum(axis=-2)

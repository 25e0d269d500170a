"""A brain that has stopped learning, laid out to judge one state at a time.

The engine works on 16 examples at once, and a drive has only one. Here the 16 are neurons. Each sum
runs in the engine's order, so the Q-values are the same to the last bit.
"""

from typing import NamedTuple

import numpy as np

from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.compiler import routine
from nnlib.engine.simd.vectors import (
    LANES,
    aligned_zeros,
    load,
    multiply_add,
    padded,
    spread,
    store,
    where,
)


class Frozen(NamedTuple):
    sizes: np.ndarray  # [layers], the inputs first
    weights: np.ndarray  # for each layer, a row for each of its inputs and then one of biases
    values: np.ndarray  # [layers, neurons]


def freeze(layers: list[Layer]) -> Frozen:
    sizes = sizes_of(layers)
    width = padded(max(sizes), LANES)
    rows, first = aligned_zeros(sum(sizes[:-1]) + len(layers), width), 0
    for weights, biases in layers:
        neurons, inputs = weights.shape
        rows[first : first + inputs, :neurons], rows[first + inputs, :neurons] = weights.T, biases
        first += inputs + 1
    return Frozen(np.array(sizes), rows, aligned_zeros(len(sizes), width))


@routine
def think(brain: Frozen, state: np.ndarray) -> tuple:
    """The three Q-values."""
    sizes, weights, values = brain
    first, last = 0, len(sizes) - 1
    for index in range(len(state)):
        values[0, index] = state[index]
    for layer in range(1, last + 1):
        inputs = sizes[layer - 1]
        for lane in range(0, sizes[layer], LANES):
            total = spread(0)
            for index in range(inputs):
                total = multiply_add(
                    values[layer - 1, index], load(weights, first + index, lane), total
                )
            total = total + load(weights, first + inputs, lane)
            store(values, layer, lane, where(total < 0, 0, total) if layer < last else total)
        first += inputs + 1
    return values[last, 0], values[last, 1], values[last, 2]

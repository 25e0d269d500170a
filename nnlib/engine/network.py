"""A network's memory, laid out for the compiled passes.

All weights and then all biases share one flat array, so an optimiser is a single loop. Each neuron
has one row in `values`, `slopes` and `deltas`, with a column for each example in the batch. So that
products need only whole tiles, layers are padded to a multiple of four neurons (two inputs will do)
and batches to one of 16. The padding's weights stay zero.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nnlib.engine.activations import CODES
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.simd.vectors import LANES, TILE, aligned_zeros, padded
from nnlib.errors import InputError

# The columns of Network.plan, which has a row for each layer, the inputs first.
SIZE, PADDED_SIZE, FIRST_ROW, FIRST_WEIGHT = range(4)


class Network(NamedTuple):
    parameters: np.ndarray  # [1, weights + biases]
    gradients: np.ndarray  # the same
    values: np.ndarray  # [neurons, batch]: after the activation
    slopes: np.ndarray  # [neurons, batch]: of the activation
    deltas: np.ndarray  # [neurons, batch]: the loss's gradient by each weighted sum
    scratch: np.ndarray  # room for the widest layer, as [batch, neurons]
    plan: np.ndarray
    batch_size: int
    first_bias: int  # the neuron in row r has its bias at first_bias + r
    first_output: int  # the row of the first output neuron
    outputs: int
    activation: int


def build(layers: Sequence[Layer], activation: str, batch_size: int) -> Network:
    """A network holding `layers`, with `activation` between them and none at the end."""
    sizes = sizes_of(layers)
    if 0 in sizes:  # a product always writes at least one tile
        raise InputError("The network has a layer with no neurons.")
    padded_sizes = [padded(size, TILE) for size in sizes]
    if sizes[0] <= 2:
        padded_sizes[0] = 2
    rows = np.cumsum([0, *padded_sizes])
    weights = np.cumsum([0, 0, *(before * after for before, after in pairwise(padded_sizes))])
    first_bias = padded(int(weights[-1]), LANES)
    length = first_bias + padded(rows[-1], LANES)
    values, slopes, deltas = aligned_zeros(3, rows[-1], padded(batch_size, LANES))
    network = Network(
        parameters=aligned_zeros(1, length),
        gradients=aligned_zeros(1, length),
        values=values,
        slopes=slopes,
        deltas=deltas,
        scratch=aligned_zeros(values.shape[1], max(padded_sizes)),
        batch_size=batch_size,
        plan=np.column_stack([sizes, padded_sizes, rows[:-1], weights[:-1]]).astype(np.int64),
        first_bias=first_bias,
        first_output=int(rows[-2]),
        outputs=sizes[-1],
        activation=CODES[activation],
    )
    for view, layer in zip(layers_in(network, network.parameters[0]), layers, strict=True):
        view.weights[:], view.biases[:] = layer
    return network


def layers_in(network: Network, flat: np.ndarray) -> list[Layer]:
    """Unpadded views into `flat`: parameters or gradients, or a stack of them [..., length]."""
    layers = []
    for (inputs, columns, _, _), (size, rows, row, start) in pairwise(network.plan.tolist()):
        weights = flat[..., start : start + rows * columns].reshape(*flat.shape[:-1], rows, columns)
        biases = flat[..., network.first_bias + row :]
        layers.append(Layer(weights[..., :size, :inputs], biases[..., :size]))
    return layers

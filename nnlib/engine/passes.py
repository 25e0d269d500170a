"""The forward and backward passes."""

import numpy as np

from nnlib.engine.activations import LINEAR, activate
from nnlib.engine.compiler import routine
from nnlib.engine.network import FIRST_ROW, FIRST_WEIGHT, PADDED_SIZE, SIZE, Network
from nnlib.engine.products import multiply, multiply_rows
from nnlib.engine.vectors import LANES, block, load, spread, store, total


@routine
def forward(network: Network) -> None:
    """From the inputs in the first rows of `values`, fill in every later row."""
    plan, values = network.plan, network.values
    batch = values.shape[1]
    for layer in range(1, len(plan)):
        first, rows, columns = (
            plan[layer, FIRST_ROW],
            plan[layer, PADDED_SIZE],
            plan[layer - 1, PADDED_SIZE],
        )
        weights = block(network.parameters, plan[layer, FIRST_WEIGHT], rows, columns)
        inputs = block(values, (first - columns) * batch, plan[layer - 1, SIZE], batch)
        multiply(block(values, first * batch, rows, batch), weights, False, inputs)

        kind = network.activation if layer < len(plan) - 1 else LINEAR
        for neuron in range(first, first + plan[layer, SIZE]):
            bias = network.parameters[0, network.first_bias + neuron]
            for lane in range(0, batch, LANES):
                value, slope = activate(kind, load(values, neuron, lane) + bias)
                store(values, neuron, lane, value)
                store(network.slopes, neuron, lane, slope)


@routine
def backward(network: Network) -> None:
    """From the outputs' rows of `deltas`, fill in `gradients` by the chain rule."""
    plan, deltas = network.plan, network.deltas
    batch = deltas.shape[1]
    for layer in range(len(plan) - 1, 0, -1):
        first, rows, columns = (
            plan[layer, FIRST_ROW],
            plan[layer, PADDED_SIZE],
            plan[layer - 1, PADDED_SIZE],
        )
        own_deltas = block(deltas, first * batch, plan[layer, SIZE], batch)

        # Through the activation; a bias's gradient is its neuron's delta, summed over the batch.
        for neuron in range(first, first + plan[layer, SIZE]):
            summed = spread(0)
            for lane in range(0, batch, LANES):
                delta = load(deltas, neuron, lane) * load(network.slopes, neuron, lane)
                store(deltas, neuron, lane, delta)
                summed = summed + delta
            network.gradients[0, network.first_bias + neuron] = total(summed)

        # A weight's gradient is its neuron's delta times its input, summed over the batch.
        gradients = block(network.gradients, plan[layer, FIRST_WEIGHT], rows, columns)
        inputs = block(network.values, (first - columns) * batch, columns, batch)
        multiply_rows(
            gradients, own_deltas, inputs, block(network.scratch, 0, network.batch_size, columns)
        )

        # The deltas flow back along the same weights.
        if layer > 1:
            weights = block(network.parameters, plan[layer, FIRST_WEIGHT], rows, columns)
            earlier = block(deltas, (first - columns) * batch, columns, batch)
            multiply(earlier, weights, True, own_deltas)


@routine
def copy_columns(out: np.ndarray, source: np.ndarray, start: int) -> None:
    """Fill the first rows of `out` from source[:, start:]."""
    for row in range(len(source)):
        for lane in range(0, out.shape[1], LANES):
            store(out, row, lane, load(source, row, start + lane))

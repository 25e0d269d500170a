"""The forward and backward passes."""

import numpy as np

from nnlib.engine.activations import activate
from nnlib.engine.compiler import routine
from nnlib.engine.network import FIRST_ROW, FIRST_WEIGHT, PADDED_SIZE, SIZE, Network
from nnlib.engine.simd.products import multiply, multiply_rows, sum_rows
from nnlib.engine.simd.vectors import LANES, block, load, store


@routine
def forward(network: Network) -> None:
    """From the inputs in the first rows of `values`, fill in every later row."""
    plan, values = network.plan, network.values
    batch, last = values.shape[1], len(plan) - 1
    for layer in range(1, last + 1):
        first, size = plan[layer, FIRST_ROW], plan[layer, SIZE]
        columns = plan[layer - 1, PADDED_SIZE]
        weights = block(network.parameters, plan[layer, FIRST_WEIGHT], size, columns)
        biases = block(network.parameters, network.first_bias + first, 1, size)
        inputs = block(values, (first - columns) * batch, plan[layer - 1, SIZE], batch)
        out = block(values, first * batch, size, batch)
        slopes = block(network.slopes, first * batch, size, batch)
        multiply(slopes if layer < last else out, weights, False, inputs, biases, None)
        if layer < last:
            activate(network.activation, out, slopes, network.scratch)


@routine
def backward(network: Network) -> None:
    """From the outputs' rows of `deltas`, fill in `gradients` by the chain rule."""
    plan, values, deltas = network.plan, network.values, network.deltas
    batch = deltas.shape[1]
    for layer in range(len(plan) - 1, 0, -1):
        first, size = plan[layer, FIRST_ROW], plan[layer, SIZE]
        columns, earlier = plan[layer - 1, PADDED_SIZE], plan[layer - 1, FIRST_ROW]
        own_deltas = block(deltas, first * batch, size, batch)

        # A weight's gradient is its neuron's delta times its input, summed over the batch.
        gradients = block(network.gradients, plan[layer, FIRST_WEIGHT], size, columns)
        inputs = block(values, earlier * batch, columns, batch)
        spare = block(network.scratch, 0, network.batch_size, columns)
        multiply_rows(gradients, own_deltas, inputs, spare)
        # A bias is a weight whose input is always 1.
        sum_rows(block(network.gradients, network.first_bias + first, 1, size), own_deltas)

        # The deltas flow back along the same weights, and then through the activation.
        if layer > 1:
            weights = block(network.parameters, plan[layer, FIRST_WEIGHT], size, columns)
            out = block(deltas, earlier * batch, plan[layer - 1, SIZE], batch)
            slopes = block(network.slopes, earlier * batch, columns, batch)
            multiply(out, weights, True, own_deltas, None, slopes)


@routine
def copy_columns(out: np.ndarray, source: np.ndarray, start: int) -> None:
    """Fill the first rows of `out` from source[:, start:]."""
    for row in range(len(source)):
        for lane in range(0, out.shape[1], LANES):
            store(out, row, lane, load(source, row, start + lane))

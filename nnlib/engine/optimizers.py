"""SGD, momentum and Adam, with PyTorch's formulas and default constants."""

from typing import NamedTuple

import numpy as np

from nnlib.engine.compiler import routine
from nnlib.engine.network import Network
from nnlib.engine.simd.vectors import (
    LANES,
    Vector,
    aligned_zeros,
    load,
    multiply_add,
    rough_inverse_root,
    spread,
    store,
    where,
)

OPTIMIZERS = {"sgd": "SGD", "momentum": "Momentum", "adam": "Adam"}
SGD, MOMENTUM, ADAM = range(len(OPTIMIZERS))
BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8  # momentum uses BETA_1 too


class Optimizer(NamedTuple):
    kind: int
    l1: float  # the penalty is l1 * sum|w| + l2 * sum(w^2) / 2, over weights but not biases
    l2: float
    averages: np.ndarray  # [2, parameters]: of each gradient, and of its square
    beta_powers: np.ndarray  # [2]: each beta to the number of updates so far


def build(network: Network, name: str, l1: float = 0.0, l2: float = 0.0) -> Optimizer:
    averages = aligned_zeros(2, network.parameters.size)
    return Optimizer(list(OPTIMIZERS).index(name), float(l1), float(l2), averages, np.ones(2))


@routine
def update(network: Network, optimizer: Optimizer, rate: float) -> None:
    """Move every parameter one step against its gradient."""
    averages, powers = optimizer.averages, optimizer.beta_powers
    powers[0] *= BETA_1
    powers[1] *= BETA_2
    # Adam's averages start at zero; these undo that bias.
    adam_rate, root_correction = rate / (1 - powers[0]), 1 / np.sqrt(1 - powers[1])

    parameters = network.parameters
    for at in range(0, parameters.shape[1], LANES):
        parameter, gradient = load(parameters, 0, at), load(network.gradients, 0, at)
        if at < network.first_bias:
            pull = spread(0)
            if optimizer.l1:
                pull = where(parameter > 0, optimizer.l1, where(parameter < 0, -optimizer.l1, 0))
            gradient = gradient + multiply_add(optimizer.l2, parameter, pull)

        if optimizer.kind == SGD:
            store(parameters, 0, at, parameter - rate * gradient)
        elif optimizer.kind == MOMENTUM:
            velocity = multiply_add(BETA_1, load(averages, 0, at), gradient)
            store(averages, 0, at, velocity)
            store(parameters, 0, at, parameter - rate * velocity)
        else:
            mean = multiply_add(BETA_1, load(averages, 0, at), (1 - BETA_1) * gradient)
            square = multiply_add(BETA_2, load(averages, 1, at), (1 - BETA_2) * gradient * gradient)
            store(averages, 0, at, mean)
            store(averages, 1, at, square)

    # Adam moves in a loop of its own: the processor overlaps short rounds better than long ones.
    if optimizer.kind == ADAM:
        for at in range(0, parameters.shape[1], LANES):
            mean, square = load(averages, 0, at), load(averages, 1, at)
            change = adam_rate * mean / multiply_add(sqrt(square), root_correction, EPSILON)
            store(parameters, 0, at, load(parameters, 0, at) - change)


@routine
def sqrt(x: Vector) -> Vector:
    """By Newton's method, which leaves the processor's slow divider free for Adam's division."""
    guess = rough_inverse_root(x)
    root, correction = x * guess, -0.5 * guess
    for _ in range(3):
        error = multiply_add(root, correction, 0.5)
        root = multiply_add(root, error, root)
        correction = multiply_add(correction, error, correction)
    return root

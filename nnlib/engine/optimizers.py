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
    pruning: np.ndarray  # [2, weights], or empty: each one's sign, and 1 once it is held at zero


def build(
    network: Network, name: str, l1: float = 0.0, l2: float = 0.0, prune: bool = False
) -> Optimizer:
    """With `prune`, L1 acts after each update, and holds a weight that it takes across zero."""
    averages = aligned_zeros(2, network.parameters.size)
    pruning = aligned_zeros(2, network.first_bias if prune else 0)
    pruning[0] = np.sign(network.parameters[0, : pruning.shape[1]])
    kind = list(OPTIMIZERS).index(name)
    return Optimizer(kind, float(l1), float(l2), averages, np.ones(2), pruning)


@routine
def update(network: Network, optimizer: Optimizer, rate: float) -> None:
    """Move every parameter one step against its gradient."""
    averages, powers = optimizer.averages, optimizer.beta_powers
    powers[0] *= BETA_1
    powers[1] *= BETA_2
    # Adam's averages start at zero; these undo that bias.
    adam_rate, root_correction = rate / (1 - powers[0]), 1 / np.sqrt(1 - powers[1])

    parameters, prunes = network.parameters, optimizer.pruning.shape[1] > 0
    l1 = 0.0 if prunes else optimizer.l1
    for at in range(0, parameters.shape[1], LANES):
        parameter, gradient = load(parameters, 0, at), load(network.gradients, 0, at)
        if at < network.first_bias:
            pull = spread(0)
            if l1:
                pull = _signed(l1, parameter)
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
    if prunes:
        _prune(parameters, optimizer.pruning, rate * optimizer.l1)


@routine
def _prune(parameters: np.ndarray, pruning: np.ndarray, pull: float) -> None:
    for at in range(0, pruning.shape[1], LANES):
        weight = load(parameters, 0, at)
        pulled = weight - pull * load(pruning, 0, at)
        held = where(weight * pulled < 0, 1, load(pruning, 1, at))
        weight = where(held > 0, 0, pulled)
        store(parameters, 0, at, weight)
        store(pruning, 0, at, _signed(1.0, weight))
        store(pruning, 1, at, held)


@routine
def _signed(size: float, like: Vector) -> Vector:
    return where(like > 0, size, where(like < 0, -size, 0))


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

"""From a state to an action."""

import math

import numpy as np

from nnlib.engine.compiler import routine
from nnlib.engine.network import Network
from nnlib.engine.passes import forward

POLICIES = {"epsilon": "Epsilon-greedy", "softmax": "Softmax", "argmax": "Argmax"}


def seeded_rng(seed: int) -> np.ndarray:
    """The state of a random generator that compiled code can carry from call to call."""
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@routine
def uniform(rng: np.ndarray) -> float:
    """Uniform in [0, 1), from the high bits of Knuth's 64-bit linear congruential generator."""
    rng[0] = rng[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(rng[0] >> np.uint64(11)) / 2.0**53


@routine
def best_action(network: Network, column: int) -> int:
    """The action with the highest Q-value, for one column of the batch."""
    q, first = network.values, network.first_output
    best = 1 if q[first + 1, column] > q[first, column] else 0
    return 2 if q[first + 2, column] > q[first + best, column] else best


@routine
def action_chances(network: Network, state: np.ndarray, temperature: float) -> tuple:
    """softmax(temperature x Q), as the course has it. An infinite temperature gives argmax."""
    for index in range(len(state)):
        network.values[index, 0] = state[index]
    forward(network)
    best = best_action(network, 0)
    if temperature == np.inf:
        return (1.0, 0.0, 0.0) if best == 0 else (0.0, 1.0, 0.0) if best == 1 else (0.0, 0.0, 1.0)
    q, first = network.values, network.first_output
    straight = math.exp(temperature * (q[first, 0] - q[first + best, 0]))
    left = math.exp(temperature * (q[first + 1, 0] - q[first + best, 0]))
    right = math.exp(temperature * (q[first + 2, 0] - q[first + best, 0]))
    total = straight + left + right
    return straight / total, left / total, right / total


@routine
def sample(chances: tuple, rng: np.ndarray) -> int:
    draw = uniform(rng)
    return 0 if draw < chances[0] else 1 if draw < chances[0] + chances[1] else 2

"""From a state to an action."""

import math
from functools import lru_cache

import numpy as np

from nnlib.engine.compiler import routine

POLICIES = {"epsilon": "Epsilon-greedy", "softmax": "Softmax", "argmax": "Argmax"}


def seeded_rng(seed: int) -> np.ndarray:
    """The state of a random generator that compiled code can carry from call to call."""
    return _first_state(seed).copy()


@lru_cache(16)  # a run and its scene start about 60 drives
def _first_state(seed: int) -> np.ndarray:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@routine
def uniform(rng: np.ndarray) -> float:
    """Uniform in [0, 1), from the high bits of Knuth's 64-bit linear congruential generator."""
    rng[0] = rng[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(rng[0] >> np.uint64(11)) / 2.0**53


@routine
def best_action(q: tuple) -> int:
    """The action with the highest of three Q-values."""
    best, highest = (1, q[1]) if q[1] > q[0] else (0, q[0])
    return 2 if q[2] > highest else best


@routine
def action_chances(q: tuple, temperature: float) -> tuple:
    """softmax(temperature x Q), as the course has it. An infinite temperature gives argmax."""
    best = best_action(q)
    if temperature == np.inf:
        return (1.0, 0.0, 0.0) if best == 0 else (0.0, 1.0, 0.0) if best == 1 else (0.0, 0.0, 1.0)
    straight = _exp(temperature * (q[0] - q[best]))
    left = _exp(temperature * (q[1] - q[best]))
    right = _exp(temperature * (q[2] - q[best]))
    total = straight + left + right
    return straight / total, left / total, right / total


@routine
def _exp(power: float) -> float:
    """Most powers here are 0, or so low that the result would vanish beside 1."""
    return 1.0 if power == 0 else 0.0 if power < -50 else math.exp(power)


@routine
def sample(chances: tuple, rng: np.ndarray) -> int:
    draw = uniform(rng)
    return 0 if draw < chances[0] else 1 if draw < chances[0] + chances[1] else 2

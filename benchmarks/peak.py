"""The most arithmetic that one core can do, which bounds any lead over a peer."""

from functools import cache

import numpy as np

from benchmarks.report import race
from nnlib.engine.compiler import kernel
from nnlib.engine.simd.vectors import LANES, aligned_zeros, load, multiply_add, store

_CHAINS, _ROUNDS = 8, 5_000_000


@cache
def multiply_adds_a_second() -> float:
    numbers = aligned_zeros(_CHAINS, LANES)
    (best,) = race(lambda: _spin(numbers))
    return numbers.size * _ROUNDS / best


@kernel
def _spin(numbers: np.ndarray) -> None:
    """Enough independent chains to fill every pipeline, and no memory traffic."""
    a, b, c, d = load(numbers, 0, 0), load(numbers, 1, 0), load(numbers, 2, 0), load(numbers, 3, 0)
    e, f, g, h = load(numbers, 4, 0), load(numbers, 5, 0), load(numbers, 6, 0), load(numbers, 7, 0)
    for _ in range(_ROUNDS):
        a, b, c = multiply_add(a, a, a), multiply_add(b, b, b), multiply_add(c, c, c)
        d, e, f = multiply_add(d, d, d), multiply_add(e, e, e), multiply_add(f, f, f)
        g, h = multiply_add(g, g, g), multiply_add(h, h, h)
    store(numbers, 0, 0, a + b + c + d + e + f + g + h)

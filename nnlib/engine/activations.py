"""Each activation beside its slope."""

import numpy as np

from nnlib.engine.blueprint import ACTIVATIONS
from nnlib.engine.compiler import routine
from nnlib.engine.simd.vectors import (
    LANES,
    Vector,
    clip,
    load,
    low_bits_as_exponent,
    multiply_add,
    spread,
    store,
    where,
)

CODES = {name: code for code, name in enumerate(ACTIVATIONS)}
RELU, LEAKY_RELU, SILU, TANH, SIGMOID, LINEAR = CODES.values()


@routine
def activate(kind: int, values: np.ndarray, slopes: np.ndarray, spare: np.ndarray) -> None:
    """From a layer's weighted sums, which arrive in `slopes`, fill in `values` and `slopes`."""
    everywhere = range(0, values.size, LANES)
    if kind in (RELU, LEAKY_RELU, LINEAR):
        for at in everywhere:
            value, slope = _straight(kind, load(slopes, 0, at))
            store(values, 0, at, value)
            store(slopes, 0, at, slope)
        return

    # An exponential takes two loops: the processor overlaps short rounds better than long ones.
    for at in everywhere:
        power, rest = _split((2 if kind == TANH else -1) * load(slopes, 0, at))
        store(spare, 0, at, power)
        store(values, 0, at, rest)
    for at in everywhere:
        grown = _joined(load(spare, 0, at), load(values, 0, at))
        value, slope = _curved(kind, load(slopes, 0, at), grown)
        store(values, 0, at, value)
        store(slopes, 0, at, slope)


@routine
def _straight(kind: int, z: Vector) -> tuple[Vector, Vector]:
    if kind == RELU:
        return where(z < 0, 0, z), where(z > 0, 1, 0)
    if kind == LEAKY_RELU:
        slope = where(z > 0, 1, 0.01)
        return z * slope, slope
    return z, spread(1)


@routine
def _curved(kind: int, z: Vector, grown: Vector) -> tuple[Vector, Vector]:
    """`grown` is e^2z - 1 for tanh, and e^-z - 1 for the others."""
    if kind == TANH:
        tanh = grown / (grown + 2)
        return tanh, 1 - tanh * tanh
    sigmoid = 1 / (2 + grown)
    if kind == SIGMOID:
        return sigmoid, sigmoid * (1 - sigmoid)
    return z * sigmoid, sigmoid * (1 + z * (1 - sigmoid))


@routine
def exp_minus_one(x: Vector) -> Vector:
    """e^x - 1, accurate near zero."""
    return _joined(*_split(x))


@routine
def _split(x: Vector) -> tuple[Vector, Vector]:
    """2^n and a small r, such that e^x = 2^n e^r."""
    x = clip(x, 80)
    # Adding this rounds to a whole number, and leaves n + 127 in the low bits.
    rounder = 1.5 * 2**23 + 127
    shifted = multiply_add(x, 1.4426950408889634, rounder)
    n = shifted - rounder
    r = multiply_add(n, 2.12194440e-4, multiply_add(n, -0.693359375, x))  # ln 2 in two exact parts
    return low_bits_as_exponent(shifted), r


@routine
def _joined(power: Vector, r: Vector) -> Vector:
    """power * e^r - 1, by a short series in r."""
    series = multiply_add(multiply_add(multiply_add(r, 1 / 720, 1 / 120), r, 1 / 24), r, 1 / 6)
    series = multiply_add(multiply_add(series, r, 1 / 2), r * r, r)
    return multiply_add(power, series, power - 1)

"""Each activation beside its slope, for 16 numbers at a time."""

from nnlib.engine.blueprint import ACTIVATIONS
from nnlib.engine.compiler import routine
from nnlib.engine.vectors import Vector, low_bits_as_exponent, multiply_add, spread, where

CODES = {name: code for code, name in enumerate(ACTIVATIONS)}
RELU, LEAKY_RELU, SILU, TANH, SIGMOID, LINEAR = CODES.values()


@routine
def activate(kind: int, z: Vector) -> tuple[Vector, Vector]:
    """The activation at `z`, and its slope there."""
    if kind == RELU:
        return where(z < 0, 0, z), where(z > 0, 1, 0)
    if kind == LEAKY_RELU:
        slope = where(z > 0, 1, 0.01)
        return z * slope, slope
    if kind == LINEAR:
        return z, spread(1)
    if kind == TANH:
        grown = exp_minus_one(2 * z)
        tanh = grown / (grown + 2)
        return tanh, 1 - tanh * tanh
    sigmoid = 1 / (2 + exp_minus_one(0 - z))
    if kind == SIGMOID:
        return sigmoid, sigmoid * (1 - sigmoid)
    return z * sigmoid, sigmoid * (1 + z * (1 - sigmoid))


@routine
def exp_minus_one(x: Vector) -> Vector:
    """e^x - 1, accurate near zero. With x = n ln 2 + r, e^x is 2^n times a short series in r."""
    x = where(x > 80, 80, where(x < -80, -80, x))
    rounder = (
        1.5 * 2**23 + 127
    )  # adding it rounds to a whole number, and leaves n + 127 in low bits
    shifted = multiply_add(x, 1.4426950408889634, rounder)
    n, power = shifted - rounder, low_bits_as_exponent(shifted)
    r = multiply_add(n, 2.12194440e-4, multiply_add(n, -0.693359375, x))  # ln 2 in two exact parts
    series = multiply_add(multiply_add(multiply_add(r, 1 / 720, 1 / 120), r, 1 / 24), r, 1 / 6)
    series = multiply_add(multiply_add(series, r, 1 / 2), r * r, r)
    return multiply_add(power, series, power - 1)

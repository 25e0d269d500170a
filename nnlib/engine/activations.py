"""The activations and their slopes, for 16 numbers at a time."""

from nnlib.engine.blueprint import ACTIVATIONS
from nnlib.engine.compiler import routine
from nnlib.engine.vectors import (
    Vector,
    clip,
    low_bits_as_exponent,
    multiply_add,
    spread,
    where,
)

CODES = {name: code for code, name in enumerate(ACTIVATIONS)}
RELU, LEAKY_RELU, SILU, TANH, SIGMOID, LINEAR = CODES.values()
LEAK = 0.01


@routine
def activate(kind: int, z: Vector) -> Vector:
    if kind == RELU:
        return where(z < 0, 0, z)
    if kind == LEAKY_RELU:
        return where(z > 0, z, LEAK * z)
    if kind == TANH:
        return tanh(z)
    if kind == LINEAR:
        return z
    return sigmoid(z) * (z if kind == SILU else spread(1))


@routine
def slope(kind: int, z: Vector, value: Vector) -> Vector:
    """The slope where `z` gave `value`. Only SiLU reads `z`."""
    if kind == RELU:
        return where(value > 0, 1, 0)
    if kind == LEAKY_RELU:
        return where(value > 0, 1, LEAK)
    if kind == TANH:
        return 1 - value * value
    if kind == LINEAR:
        return spread(1)
    if kind == SIGMOID:
        return value * (1 - value)
    gate = sigmoid(z)
    return gate * (1 + z * (1 - gate))


@routine
def tanh(z: Vector) -> Vector:
    grown = exp_minus_one(2 * z)
    return grown / (grown + 2)


@routine
def sigmoid(z: Vector) -> Vector:
    return 1 / (2 + exp_minus_one(0 - z))


@routine
def exp_minus_one(x: Vector) -> Vector:
    """e^x - 1, accurate near zero. With x = n ln 2 + r, e^x is 2^n times a short series in r."""
    x = clip(x, 80)
    # Adding this rounds to a whole number, and leaves n + 127 in the low bits.
    rounder = 1.5 * 2**23 + 127
    shifted = multiply_add(x, 1.4426950408889634, rounder)
    n, power = shifted - rounder, low_bits_as_exponent(shifted)
    r = multiply_add(n, 2.12194440e-4, multiply_add(n, -0.693359375, x))  # ln 2 in two exact parts
    series = multiply_add(multiply_add(multiply_add(r, 1 / 720, 1 / 120), r, 1 / 24), r, 1 / 6)
    series = multiply_add(multiply_add(series, r, 1 / 2), r * r, r)
    return multiply_add(power, series, power - 1)

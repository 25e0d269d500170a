"""Numbers as they read in a sentence."""

import numpy as np


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but every digit before the point: 0.00001, 0.3333, 70,000."""
    size = abs(value)
    if size == 0:
        return "0"
    if not 1e-7 <= size < 1e12:
        return f"{value:.{digits}g}"
    if size >= 10 ** (digits - 1) or (size >= 1000 and value == round(value)):
        return f"{value:,.0f}"
    return np.format_float_positional(float(value), digits, fractional=False, trim="-")


def count(amount: int, noun: str, plural: str = "") -> str:
    """1 step, 2,000 steps."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"

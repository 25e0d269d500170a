"""Numbers as they read in a sentence."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

NO_VALUE = "–"
_MOST_TERMS = 5
Numbers = Sequence[float] | np.ndarray


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but every digit before the point: 0.00001, 0.3333, 70,000."""
    size = abs(value := float(value))
    if not size < np.inf:
        return NO_VALUE
    if size == 0:
        return "0"
    if not 1e-7 <= size < 1e12:
        return f"{value:.{digits}g}"
    if size >= 10 ** (digits - 1) or (size >= 1000 and value == round(value)):
        return f"{value:,.0f}"
    if size >= 1e-4 and digits <= 15:  # the same text, three times sooner
        return f"{value:.{digits}g}"
    return np.format_float_positional(value, digits, fractional=False, trim="-")


@lru_cache(256)  # a line of arithmetic repeats itself, and the line before
def numeral(value: float, digits: int = 4) -> str:
    """A number for lists and arithmetic, where a thousands comma would read as a separator."""
    return number(value, digits).replace(",", "")


def count(amount: int, noun: str, plural: str = "") -> str:
    """1 step, 2,000 steps."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def factor(value: float, digits: int = 4) -> str:
    """A number as it stands in a product: in brackets if negative."""
    return f"({numeral(value, digits)})" if value < 0 else numeral(value, digits)


def vector(values: Numbers, digits: int = 4, most: int = _MOST_TERMS) -> str:
    """(0.2, 0.5, 1), cut short if there are more than `most`."""
    terms = [numeral(value, digits) for value in _first_few(values, most)]
    return f"({_joined(terms, ', ', len(values))})"


def products(weights: Numbers, inputs: Numbers, digits: int = 4, most: int = _MOST_TERMS) -> str:
    """2×3 + (-5)×5, cut short after `most` terms."""
    pairs = zip(_first_few(weights, most), _first_few(inputs, most), strict=True)
    terms = [f"{factor(weight, digits)}×{factor(value, digits)}" for weight, value in pairs]
    return _joined(terms, " + ", len(inputs))


def percent(share: float, decimals: int = 0) -> str:
    """96%, or a dash for a share of nothing."""
    return f"{share:.{decimals}%}" if math.isfinite(share) else NO_VALUE


def score_text(share: float, decimals: int = 1) -> str:
    """An accuracy, or the variance explained, which has no lower limit."""
    return "below 0%" if share < 0 else percent(share, decimals)


def _first_few(values: Numbers, most: int) -> list[float]:
    """Python's own floats, which are quicker to word. An ellipsis counts towards `most`."""
    return np.asarray(values)[: most if len(values) <= most else most - 1].tolist()


def _joined(terms: list[str], separator: str, whole: int) -> str:
    return separator.join(terms if len(terms) == whole else [*terms, "…"])

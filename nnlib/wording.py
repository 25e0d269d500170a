"""Numbers as they read in a sentence."""

import math
from collections.abc import Callable, Iterable
from itertools import islice

import numpy as np

NO_VALUE = "–"
_MOST_TERMS = 5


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


def numeral(value: float, digits: int = 4) -> str:
    """A number for lists and arithmetic, where a thousands comma would read as a separator."""
    return number(value, digits).replace(",", "")


def count(amount: int, noun: str, plural: str = "") -> str:
    """1 step, 2,000 steps."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def factor(value: float, digits: int = 4) -> str:
    """A number as it stands in a product: in brackets if negative."""
    return f"({numeral(value, digits)})" if value < 0 else numeral(value, digits)


def vector(values: Iterable[float], digits: int = 4, most: int = _MOST_TERMS) -> str:
    """(0.2, 0.5, 1), cut short if there are more than `most`."""
    return f"({_first_few(values, lambda value: numeral(value, digits), ', ', most)})"


def products(
    weights: Iterable[float], inputs: Iterable[float], digits: int = 4, most: int = _MOST_TERMS
) -> str:
    """2×3 + (-5)×5, cut short after `most` terms."""
    pairs = zip(weights, inputs, strict=True)
    return _first_few(pairs, lambda two: "×".join(factor(x, digits) for x in two), " + ", most)


def percent(share: float, decimals: int = 0) -> str:
    """96%, or a dash for a share of nothing."""
    return f"{share:.{decimals}%}" if math.isfinite(share) else NO_VALUE


def score_text(share: float, decimals: int = 1) -> str:
    """An accuracy, or the variance explained, which has no lower limit."""
    return "below 0%" if share < 0 else percent(share, decimals)


def _first_few(items: Iterable, word: Callable[..., str], separator: str, most: int) -> str:
    first = list(islice(items, most + 1))
    if len(first) <= most:
        return separator.join(map(word, first))
    return separator.join([*map(word, first[: most - 1]), "…"])

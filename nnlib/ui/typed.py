"""A number as a viewer types it, in a grid, a box or on the picture."""

import math

from nnlib.data.numerals import parse_one
from nnlib.errors import InputError
from nnlib.wording import number

LARGEST = 1_000_000


def parse_number(text: object, place: str, largest: float = LARGEST, whole: bool = False) -> float:
    """As a table's cell is read, except that a lone point is always the decimal mark.

    In a `whole` number, a comma before three digits can only mark thousands.
    """
    typed = "" if text is None else str(text).strip()
    if not typed:
        raise InputError(f"{place} is empty.")
    point, comma = parse_one(typed, "."), parse_one(typed, ",")
    if "," in typed and not (whole or math.isnan(point) or math.isnan(comma)):
        raise InputError(f"{place}: “{typed}” is ambiguous. Leave out the comma, or use a point.")
    value = comma if math.isnan(point) else point
    if math.isnan(value):
        raise InputError(f"{place}: “{typed[:30]}” is not a number.")
    if abs(value) > largest:
        raise InputError(f"{place} must be a finite number, at most {number(largest)} in size.")
    return value

"""A number as a viewer types it, in a grid, a box or on the picture."""

import math

from nnlib.errors import InputError
from nnlib.wording import number

LARGEST = 1_000_000


def parse_number(text: object, place: str, largest: float = LARGEST, whole: bool = False) -> float:
    """As a table's cell is read, except that a lone point is always the decimal mark.

    In a `whole` number, a comma before three digits can only mark thousands.
    """
    if isinstance(text, float) and abs(text) <= largest:  # dragged, so there is nothing to read
        return text
    import pandas as pd

    from nnlib.data import numerals

    typed = "" if text is None else str(text).strip()
    if not typed:
        raise InputError(f"{place} is empty.")
    cell = pd.Series([typed], dtype="str")
    mark = numerals.evident_mark(cell)
    if not mark and not whole and "," in typed and numerals.fits(cell)[0]:
        raise InputError(f"{place}: “{typed}” is ambiguous. Leave out the comma, or use a point.")
    value = float(numerals.parse(cell, mark or ".")[0])
    if math.isnan(value):
        raise InputError(f"{place}: “{typed[:30]}” is not a number.")
    if abs(value) > largest:
        raise InputError(f"{place} must be a finite number, at most {number(largest)} in size.")
    return value

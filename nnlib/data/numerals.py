"""Text cells to numbers, with a decimal point or a decimal comma, and perhaps a unit."""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

MISSING = ("", "na", "n/a", "nan", "?", "null", "#n/a", "<na>")
CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF")
# As labels or categories, these can be values.
_MISSING_NUMBER = (*MISSING, "-", "--", "–", "—", ".", "none", "unknown", "#div/0!", "#value!")
_REGIONS = "EU", "EMEA", "APAC", "LATAM"  # beside one of these, NA is North America
_WITH_UNIT = re.compile(
    rf"[-+−(]?(?P<before>{CURRENCY.pattern})?\s*[-+−(]?[.,]?\d[\d.,\s'’]*\)?"
    r"(?P<after>(?![eE][-+]?\d)[^\d\s.,'’()+-][^\d()]{0,11}[23]?)?\)?"
)
_GROUPERS = " \u00a0\u202f'’"
_OTHER = {".": ",", ",": "."}
_FEW = 500  # cells, for which Python is done before Arrow has compiled its pattern


@cache
def _pattern(marks: str) -> re.Pattern:
    def under(mark: str) -> str:
        grouped = f"[1-9][0-9]{{0,2}}(?:[{_OTHER[mark]}{_GROUPERS}][0-9]{{3}})+"
        return f"(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"

    return re.compile(f"[-+−]?(?:{'|'.join(map(under, marks))})(?:[eE][-+]?[0-9]+)?")


def _to_plain(mark: str) -> dict[str, str]:
    """The replacements, in order, after which `float` can read a number."""
    return {f"[{_OTHER[mark]}{_GROUPERS}]": "", ",": ".", "−": "-"}


def missing(cells: pd.Series, as_number: bool = True) -> np.ndarray:
    words = _MISSING_NUMBER if as_number else MISSING
    if len(cells) <= _FEW:
        gaps = np.array([cell.lower() in words for cell in cells.tolist()], bool)
    else:
        gaps = cells.str.lower().isin(words).to_numpy()
    if not as_number and gaps.any() and cells.isin(_REGIONS).any():
        return gaps & (cells != "NA").to_numpy()
    return gaps


def fits(cells: pd.Series, marks: str = ".,") -> np.ndarray:
    """Which cells are numbers under any of these decimal marks."""
    pattern = _pattern(marks)
    if len(cells) <= _FEW:
        return np.array([bool(pattern.fullmatch(cell)) for cell in cells.tolist()], bool)
    return cells.str.fullmatch(pattern.pattern).to_numpy(bool)


def usual_unit(cells: pd.Series) -> str:
    """What most of these cells put beside a number, such as %, $ or mm; empty if nothing."""
    found = (_WITH_UNIT.fullmatch(cell[:60]) for cell in cells.tolist())
    units = Counter(match["before"] or match["after"] for match in found if match)
    return next((unit or "" for unit, uses in units.most_common(1) if 2 * uses > len(cells)), "")


def without_unit(cells: pd.Series, unit: str) -> pd.Series:
    """Accountants write a negative amount in brackets."""
    if not unit:
        return cells
    bare = (
        cells.str.replace(unit, "", n=1).str.strip().str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    )
    return (
        bare.str.strip().str.replace(r"^([-+−]) +", r"\1", regex=True).where(~missing(cells), cells)
    )


def with_marks(cells: pd.Series) -> pd.Series:
    return cells[cells.str.contains(".", regex=False) | cells.str.contains(",", regex=False)]


def evident_mark(cells: pd.Series) -> str:
    """The decimal mark that most cells insist on; empty if none does, as with 12 or 1,234."""
    marked = with_marks(cells)
    point, comma = fits(marked, "."), fits(marked, ",")
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return "" if points == commas == 0 else "." if points >= commas else ","


def parse(cells: pd.Series, mark: str) -> np.ndarray:
    """NaN where a cell is not a number."""
    if len(cells) > _FEW > 2 * cells.head(_FEW).nunique():  # so read each different cell once
        codes, kinds = cells.factorize()
        return parse(kinds.to_series(), mark)[codes]
    plain = cells.where(fits(cells, mark))
    if plain.str.contains("[^0-9.eE+-]" if mark == "." else "[^0-9]").any():
        for written, meant in _to_plain(mark).items():
            plain = plain.str.replace(written, meant, regex=len(written) > 1)
    return plain.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)


def parse_one(cell: str, mark: str) -> float:
    """The same for one cell, with no need of pandas."""
    if not _pattern(mark).fullmatch(cell):
        return math.nan
    for written, meant in _to_plain(mark).items():
        cell = re.sub(written, meant, cell)
    return float(cell)

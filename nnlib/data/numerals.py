"""Text cells to numbers, with a decimal point or a decimal comma."""

import numpy as np
import pandas as pd

MISSING = ("", "na", "n/a", "nan", "?", "null", "#n/a", "<na>")
_MISSING_NUMBER = (*MISSING, "-", "--", "–", "—", ".", "none")  # as labels, these can be classes
_GROUPERS = " \u00a0\u202f'’"
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:[{_OTHER[mark]}{_GROUPERS}][0-9]{{3}})+"
    return f"[-+−]?(?:(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"


def missing(cells: pd.Series, as_number: bool = True) -> np.ndarray:
    return cells.str.lower().isin(_MISSING_NUMBER if as_number else MISSING).to_numpy()


def fits(cells: pd.Series, marks: str = ".,") -> np.ndarray:
    """Which cells are numbers under any of these decimal marks."""
    return cells.str.fullmatch("|".join(f"(?:{_pattern(mark)})" for mark in marks)).to_numpy(bool)


def evident_mark(cells: pd.Series) -> str:
    """The decimal mark that most cells insist on; empty if none does, as with 12 or 1,234."""
    marked = cells[cells.str.contains("[.,]")]
    point, comma = fits(marked, "."), fits(marked, ",")
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return "" if points == commas == 0 else "." if points >= commas else ","


def parse(cells: pd.Series, mark: str) -> np.ndarray:
    """NaN where a cell is not a number."""
    plain = cells.where(fits(cells, mark))
    if plain.str.contains("[^0-9.eE+-]" if mark == "." else "[^0-9]").any():
        plain = plain.str.replace(f"[{_OTHER[mark]}{_GROUPERS}]", "", regex=True)
        plain = plain.str.replace(",", ".").str.replace("−", "-")
    return plain.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)

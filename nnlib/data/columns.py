"""What one column of a table holds, and its cells as numbers or categories."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nnlib.data import numerals
from nnlib.data.dataset import LARGEST, Column
from nnlib.data.layout import mostly_numbers, sample
from nnlib.data.packed import Feature, coded
from nnlib.errors import InputError

_TYPOS, _TYPO_SHARE = 2, 0.05  # more words than both of these make a column of numbers text


class Numbers(NamedTuple):
    """How a column writes its numbers."""

    mark: str  # the decimal mark; empty if it is ambiguous
    unit: str = ""


def find_numbers(
    cells: pd.DataFrame, separator: str, decimal: str | None, units: bool = True
) -> dict[str, Numbers]:
    """The columns that hold numbers."""
    bare, unit_of = {}, {}
    for name, column in cells.items():
        some = sample(column)
        unit = numerals.usual_unit(some) if units and not mostly_numbers(some) else ""
        some = numerals.without_unit(some, unit)
        words = (~numerals.fits(some)).sum()
        if mostly_numbers(some) and words <= max(_TYPOS, _TYPO_SHARE * len(some)):
            bare[name], unit_of[name] = numerals.without_unit(column, unit), unit
    evident = {name: numerals.evident_mark(column) for name, column in bare.items()}
    usual = "".join(set(evident.values()))
    return {
        name: Numbers(
            evident[name] or decimal or _unproven_mark(bare[name], unit, usual, separator), unit
        )
        for name, unit in unit_of.items()
    }


def _unproven_mark(cells: pd.Series, unit: str, usual: str, separator: str) -> str:
    """For a column of numbers such as 12 or 1,234: follow the other columns, else the separator."""
    marked = numerals.with_marks(cells)
    marked = marked[numerals.fits(marked)]
    point, comma = (
        marked.str.contains(".", regex=False).any(),
        marked.str.contains(",", regex=False).any(),
    )
    if point != comma and numerals.CURRENCY.fullmatch(unit):  # money seldom has three decimals
        mark = "," if point else "."
        return mark if mark in usual or not usual else ""
    if len(usual) == 1:
        return usual
    if point == comma:
        return "" if point else "."
    if cells.str.fullmatch("-?[0-9]{3}").any():  # 950 beside 1.200
        return ""
    if separator == ";":  # such files come from places that write decimal commas
        return "" if point else ","
    return "" if comma else "."


def numbers(cells: pd.Series, written: Numbers, strict: bool = True) -> np.ndarray:
    """NaN for a gap, and unless `strict` for whatever cannot be read."""
    bare = numerals.without_unit(cells, written.unit)
    if strict and not written.mark:
        refuse(
            cells[bare.str.contains("[.,]") & numerals.fits(bare)],
            "could have a decimal mark or a thousands mark. "
            "Say which, with the decimal mark option",
        )
    values = numerals.parse(bare, written.mark or ".")
    if not strict:
        return np.where(np.abs(values) > LARGEST, np.nan, values)
    unread = cells[np.isnan(values)]
    unit = f" in {written.unit}" if written.unit else ""
    refuse(unread[~numerals.missing(unread)], f"is not a number{unit}")
    refuse(cells[np.abs(values) > LARGEST], "is too large")
    return values


def places(cells: pd.Series, names: tuple[str, ...], strict: bool = True) -> np.ndarray:
    """Each cell's place among `names`, going by its spelling if it must. NaN for a gap."""
    codes, given = cells.factorize()
    given = pd.Series(given, dtype="str")
    exact = {name: at for at, name in enumerate(names)}
    loose = dict(zip(_keys(pd.Series(names, dtype="str")), range(len(names)), strict=True))
    found = _tidy(given).map(exact).astype(float).fillna(_keys(given).map(loose).astype(float))
    gap = (numerals.missing(given, as_number=False) & ~given.isin(names).to_numpy())[codes]
    values = np.where(gap, np.nan, found.to_numpy(float)[codes])
    if not strict:
        return values
    listed = ", ".join(names[:10]) + (", …" if len(names) > 10 else "")
    refuse(cells[np.isnan(values) & ~gap], f"is not one of {listed}")
    return values


def features(
    cells: pd.Series, column: Column, written: Numbers | None, strict: bool = True
) -> list[Feature]:
    """With NaN for a gap."""
    if column.categories:
        kinds, codes = coded(places(cells, column.categories, strict))
        return [Feature(marks.copy(), codes) for marks in column.encode(kinds).T]
    mark, unit = written or Numbers(".")
    return [coded(numbers(cells, Numbers(mark, column.unit or unit), strict))]


def spellings(cells: pd.Series, merge: bool = True) -> dict[str, str]:
    """Each value, with the commonest that differs from it only in case, spacing or a full stop."""
    counts = cells.value_counts(sort=False)
    counts = counts.groupby(_tidy(counts.index.to_series()), sort=False).sum()
    given = counts.sort_values(ascending=False, kind="stable").index.to_series()
    given = given[~numerals.missing(given, as_number=False)]
    keys = _keys(given)
    if not merge or keys.nunique() == 1:  # in AA, Aa and aa, the case is all that there is
        return given.to_dict()
    return given.groupby(keys, sort=False).transform("first").to_dict()


def distinct(cells: pd.Series) -> int:
    """How many values there are. Beyond a thousand, their spellings are not compared."""
    given = cells.drop_duplicates()
    return len(given) if len(given) > 1_000 else len(set(spellings(given).values()))


def refuse(cells: pd.Series, trouble: str) -> None:
    """Name the first of these cells, if there are any. A typed row has line number 0."""
    for line, cell in cells.head(1).items():
        place = f"Line {line}, column" if line else "Column"
        shown = cell if len(cell) <= 40 else f"{cell[:40]}…"
        raise InputError(f"{place} “{cells.name}”: “{shown}” {trouble}.")


def _tidy(cells: pd.Series) -> pd.Series:
    return cells.str.replace("[\\s\u00a0]+", " ", regex=True)


def _keys(cells: pd.Series) -> pd.Series:
    return cells.str.normalize("NFKC").str.lower().str.replace(r"\s|\.$", "", regex=True)

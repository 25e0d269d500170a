"""A user's table: its columns, a guess at which to learn from, and the Dataset that they make."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import pandas as pd

from nnlib.data import numerals
from nnlib.data.cells import MAX_BYTES, MAX_ROWS, TOO_MANY_ROWS, read_grid
from nnlib.data.dataset import LARGEST, Dataset
from nnlib.data.layout import find_body, mostly_numbers
from nnlib.errors import InputError
from nnlib.progress import Progress, unwatched
from nnlib.wording import count

Source = str | Path | bytes | IO[bytes] | IO[str]

_FEW_CLASSES = 10
_LABEL_NAME = re.compile(r"label|class|species|target|category|outcome|variety|diagnosis|y", re.I)
_INDEX_NAME = re.compile(r"|id|index|#|no\.?|nr\.?|row ?(id|names?|number)?|unnamed: 0", re.I)
_SUMMARY = re.compile(r"(grand ?)?totals?:?|sum|mean|average", re.I)


class Reading(NamedTuple):
    dataset: Dataset
    left_out: dict[str, int]  # rows dropped, by the first chosen column that they lack

    @property
    def summary(self) -> str:
        dataset = self.dataset
        text = (
            f"Read {count(len(dataset), 'row')}, {count(len(dataset.feature_names), 'feature')} "
            f"and {count(len(dataset.classes), 'class', 'classes')}."
        )
        if len(dataset.classes) <= _FEW_CLASSES:
            sizes = zip(dataset.classes, np.bincount(dataset.class_index), strict=True)
            text = f"{text[:-1]}: {', '.join(f'{name} ({rows:,})' for name, rows in sizes)}."
        if self.left_out:
            reasons = ", ".join(f"{rows:,} with no {name}" for name, rows in self.left_out.items())
            text += f" Left out {count(sum(self.left_out.values()), 'row')}: {reasons}."
        return text


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame  # text under unique names, indexed by line number
    marks: dict[str, str]  # the decimal mark of each column of numbers; empty if it is ambiguous
    counters: frozenset[str]  # columns that only number the rows
    titles: int  # lines skipped above the table
    sheet: str

    def guess_label(self) -> str:
        """A column with a few values: by its name, else one of text, else the last."""
        names = [name for name in self.cells if name not in self.counters]
        maybe = (name for name in names if _distinct(self.cells[name].head(1_000)) <= _FEW_CLASSES)
        few = [name for name in maybe if 2 <= _distinct(self.cells[name]) <= _FEW_CLASSES]
        named = [name for name in few if _LABEL_NAME.fullmatch(name)]
        text = [name for name in few if name not in self.marks]
        return (named or text or few or names)[-1]

    def guess_features(self, label: str) -> list[str]:
        return [name for name in self.marks if name != label and name not in self.counters]

    def read(self, label: str | None = None, features: Sequence[str] | None = None) -> Reading:
        label = self.guess_label() if label is None else label
        features = self.guess_features(label) if features is None else list(features)
        for name in (label, *features):
            if name not in self.cells:
                raise InputError(
                    f"There is no column “{name}”. There are: {', '.join(self.cells)}."
                )
        if not features or label in features:
            raise InputError("Choose at least one feature column, other than the label.")

        kept, left_out = np.ones(len(self.cells), bool), {}
        for name in (label, *features):
            lacking = kept & numerals.missing(self.cells[name], name != label or name in self.marks)
            if lacking.any():
                kept, left_out[name] = kept & ~lacking, int(lacking.sum())
        if not kept.any():
            raise InputError("Every row lacks a value in one of the chosen columns.")
        points = np.column_stack([self._numbers(name, kept) for name in features])
        labels = self._labels(label, kept)
        dataset = Dataset(points, labels, feature_names=features, label_name=label, from_table=True)
        return Reading(dataset, left_out)

    def _numbers(self, name: str, kept: np.ndarray) -> np.ndarray:
        cells, mark = self.cells[name][kept], self.marks.get(name, ".")
        if not mark:
            unsure = self.cells[name][self.cells[name].str.contains("[.,]")]
            raise InputError(
                f"Line {unsure.index[0]}, column “{name}”: “{unsure.iloc[0]}” could have a decimal "
                "mark or a thousands mark. Say which, with the decimal mark option."
            )
        values = numerals.parse(cells, mark)
        for at in np.flatnonzero(~(np.abs(values) <= LARGEST))[:1]:
            trouble = "is not a number" if np.isnan(values[at]) else "is too large"
            raise InputError(
                f"Line {cells.index[at]}, column “{name}”: “{cells.iloc[at][:40]}” {trouble}."
            )
        return values

    def _labels(self, name: str, kept: np.ndarray) -> np.ndarray:
        cells = self.cells[name][kept]
        if _SUMMARY.fullmatch(cells.iloc[-1]) and (cells == cells.iloc[-1]).sum() == 1:
            raise InputError(f"Line {cells.index[-1]} looks like a row of totals: remove it.")
        if name in self.marks and numerals.fits(cells).all():
            values = self._numbers(name, kept)
            whole = (values == values.round()).all() and np.abs(values).max() < 2**53
            return values.astype(np.int64) if whole else values
        for line, cell in cells[cells.str.len() > 100].head(1).items():
            raise InputError(
                f"Line {line}, column “{name}”: “{cell[:40]}…” is too long for a label."
            )
        # Labels that differ only in case, spacing or a full stop take their commonest spelling.
        spellings = cells.value_counts().index.to_series()
        commonest = spellings.groupby(_spelling_keys(spellings), sort=False).transform("first")
        return cells.map(commonest.str.replace(r"\s+", " ", regex=True)).to_numpy(str)


def _distinct(cells: pd.Series) -> int:
    cells = cells.drop_duplicates()
    return _spelling_keys(cells[~numerals.missing(cells, False)].iloc[:1_000]).nunique()


def _spelling_keys(cells: pd.Series) -> pd.Series:
    return cells.str.normalize("NFKC").str.lower().str.replace(r"\s|\.$", "", regex=True)


def open_table(
    source: Source,
    header: bool | None = None,
    decimal: str | None = None,
    *,
    progress: Progress = unwatched,
) -> Table:
    """Find the table in a path, open file or bytes. `header` and `decimal` overrule guesses."""
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
    if isinstance(source, str | Path):
        with Path(source).open("rb") as file:
            return open_table(file, header, decimal, progress=progress)
    raw = source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)
    grid = read_grid(raw.encode() if isinstance(raw, str) else raw, progress)
    body, given, titles = find_body(grid, header)
    if len(body) > MAX_ROWS:
        raise InputError(TOO_MANY_ROWS)

    cells = body.set_axis(_unique_names(given), axis=1)
    evident = {
        name: numerals.evident_mark(cells[name]) for name in cells if mostly_numbers(cells[name])
    }
    usual = "".join({mark for mark in evident.values() if mark})
    marks = {
        name: decimal or mark or _unproven_mark(cells[name], usual, grid.separator)
        for name, mark in evident.items()
    }
    counters = frozenset(
        name
        for at, (name, heading) in enumerate(zip(cells, given, strict=True))
        if (heading or at == 0)
        and _INDEX_NAME.fullmatch(heading)
        and _counts_rows(cells[name], any(given))
    )
    return Table(cells, marks, counters, titles, grid.sheet)


def read_table(
    source: Source,
    label: str | None = None,
    features: Sequence[str] | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read CSV, TSV, space-aligned text or xlsx. Columns that are not named are guessed."""
    return open_table(source, header, decimal).read(label, features).dataset


def _unproven_mark(cells: pd.Series, usual: str, separator: str) -> str:
    """For a column of numbers such as 12 or 1,234: follow the other columns, else the separator."""
    if len(usual) == 1:
        return usual
    cells = cells[numerals.fits(cells)]
    point, comma = cells.str.contains(".", regex=False).any(), cells.str.contains(",").any()
    if separator == ";":  # such files come from places that write decimal commas
        return "" if point else ","
    return "" if comma else "."


def _unique_names(given: list[str]) -> list[str]:
    names: list[str] = []
    repeats: Counter[str] = Counter()
    for position, heading in enumerate(given, start=1):
        name = stem = " ".join(heading.split())[:80] or f"column {position}"
        while name in names:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        names.append(name)
    return names


def _counts_rows(cells: pd.Series, has_header: bool) -> bool:
    """Under a heading such as `id`, or none, distinct whole numbers; with no header, 1, 2, 3..."""
    cells = cells[cells.str.fullmatch("[0-9]{1,18}")] if has_header else cells
    if len(cells) < 2 or not cells.is_unique or not cells.str.fullmatch("[0-9]{1,18}").all():
        return False
    values = cells.astype("int64").to_numpy()
    return has_header or (
        len(values) > 10 and values[0] <= 1 and bool((np.diff(values) == 1).all())
    )

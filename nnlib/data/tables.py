"""A user's table: its columns, a guess at which to learn from, and the Dataset that they make."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from nnlib.data import columns, numerals, roles, round_trip
from nnlib.data.cells import MAX_BYTES, MAX_ROWS, MAX_VALUES, TOO_MANY_ROWS, naming_sheet, read_grid
from nnlib.data.columns import Numbers
from nnlib.data.dataset import Column, Dataset
from nnlib.data.export import PREDICTED, USED_FOR
from nnlib.data.layout import find_body
from nnlib.data.packed import Packed
from nnlib.data.reading import Reading
from nnlib.errors import InputError
from nnlib.progress import Progress, unwatched

Source = str | Path | bytes | IO[bytes] | IO[str]

MAX_INPUTS = 1_000  # once each category is an input of its own
_LONGEST_NAME = 100  # of a class or category


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame  # text under unique names, indexed by line number
    numbers: dict[str, Numbers]  # the columns that hold them
    flaws: dict[str, str]  # why a column is no feature unless it is asked for
    titles: int = 0  # lines skipped above the table
    sheet: str = ""
    encoding: str = ""
    download: round_trip.Download | None = None  # if a lesson wrote the file
    packs: bool = False  # its datasets' points are `Packed`, for a server that holds many

    @classmethod
    def of(cls, dataset: Dataset) -> "Table":
        """A dataset written out again, as if under a line of names."""
        values = dict(dataset.cells()) | {dataset.label_name: dataset.labels}
        cells = pd.DataFrame(values, index=np.arange(len(dataset)) + 2).astype("str").fillna("")
        numbers = {name: Numbers(".") for name in values if values[name].dtype.kind in "iuf"}
        return cls(cells, numbers, {})

    @property
    def names(self) -> list[str]:
        return list(self.cells)

    def opened(self) -> "Table":
        """A page's stand-in for a table reads its file only here."""
        return self

    def guess_label(self) -> str:
        """A column with a conventional name, else the last."""
        return (self._named_labels() or self._candidates()[-1:])[0]

    @property
    def label_is_settled(self) -> bool:
        """Whether the guess is sure enough that nobody need be asked."""
        return bool(self.download) or roles.settles(self._named_labels(), self._candidates()[-1])

    def guess_features(self, label: str) -> list[str]:
        """Numbers come first, since a picture shows the first two."""
        names = [name for name in self.cells if name != label and name not in self.flaws]
        if self.download:
            return names
        copies = self._copies(label, names)
        names = [name for name in names if name not in copies] or names
        return sorted(names, key=lambda name: name not in self.numbers)

    def read(
        self,
        label: str | None = None,
        features: Sequence[str] | None = None,
        *,
        categories: Collection[str] = (),
        regression: bool | None = None,
        merge_spellings: bool = True,
        keep_split: bool = True,
    ) -> Reading:
        """`categories` names columns whose numbers are only codes."""
        label = self.guess_label() if label is None else label
        self.require([label, *(features or ()), *categories])
        chosen = self.guess_features(label) if features is None else list(dict.fromkeys(features))
        if not chosen or label in chosen:
            flaws = "".join(f" “{name}” is left out: {why}." for name, why in self.flaws.items())
            raise InputError(
                f"Choose at least one feature column, other than the label.{flaws:.300}"
            )

        kept, left_out = self._rows_to_keep(label, chosen)
        merge, download = merge_spellings and not self.download, self.download
        if regression is None and download and label == self.guess_label():
            regression = download.regression
        values = self._label_values(label, kept, regression)
        if regression is None:
            regression = values is not None and roles.has_many_values(values)
        as_text = [name for name in chosen if name in categories or name not in self.numbers]
        unit = self.numbers.get(label, Numbers("")).unit
        if values is None or (unit and not regression):
            as_text.append(label)
        spelt = {name: self._spellings(name, kept, merge) for name in as_text}
        names = {name: tuple(sorted(set(found.values()))) for name, found in spelt.items()}
        if values is None or label in names:
            places = columns.places(self.cells[label][kept], names[label])
            values = np.array(names[label])[places.astype(int)]
        elif not regression and (values == values.round()).all() and np.abs(values).max() < 2**53:
            values = values.astype(np.int64)

        used = [
            Column(name, names[name])
            if name in names
            else Column(name, (), self.numbers[name].unit)
            for name in chosen
        ]
        dataset = Dataset(
            self.points(used, kept),
            values,
            columns=used,
            label_name=label,
            label_unit=unit if regression else "",
            regression=regression,
            from_table=True,
            split=download.split(kept) if download and keep_split else None,
            scaled=download.scaled if download else True,
        )
        rest = [name for name in self.cells if name != label and name not in chosen]
        copies = self._copies(label, [name for name in rest if name not in self.flaws])
        reasons = dict.fromkeys(copies, "it gives the label away") | self.flaws
        return Reading(
            dataset,
            left_out,
            unused={name: reasons.get(name, "it was not chosen") for name in rest},
            giveaways=[*copies, *(roles.giveaways(dataset) if len(used) > 1 else ())],
            merged={
                given: taken
                for found in spelt.values()
                for given, taken in found.items()
                if given != taken
            },
        )

    def require(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.cells:
                raise InputError(
                    f"There is no column “{name}”. There are: {', '.join(self.cells)}."
                )

    def points(
        self, used: Sequence[Column], kept: np.ndarray | slice = slice(None), strict: bool = True
    ) -> np.ndarray:
        """[rows, features], with NaN for a gap. Unless `strict`, so is a cell that does not fit."""
        self.require(column.name for column in used)
        rows = len(self.cells.index[kept])
        widest = max(used, key=lambda column: len(column.categories))
        inputs = sum(len(column.feature_names) for column in used)
        if inputs > MAX_INPUTS or inputs * rows > MAX_VALUES:
            raise InputError(
                f"The columns make {inputs:,} inputs, which is too many for this table. "
                f"Leave out some, such as “{widest.name}”."
            )
        features = []
        for each in used:
            written = self.numbers.get(each.name)
            features += columns.features(self.cells[each.name][kept], each, written, strict)
        points: Any = Packed(rows, tuple(features))
        return points if self.packs and inputs > 2 else points[:]

    def lacks(self, name: str) -> np.ndarray:
        """Which rows have a gap in this column."""
        return numerals.missing(self.cells[name], name in self.numbers)

    def usable(self, label: str, features: Iterable[str]) -> np.ndarray:
        """Which rows have their label, and at least one feature."""
        blank = np.ones(len(self.cells), bool)
        for name in features:
            if not (blank := blank & self.lacks(name)).any():
                break
        return ~self.lacks(label) & ~blank

    def _candidates(self) -> list[str]:
        few = len(self.cells) <= roles.FEW_CLASSES  # then each row may be a class of its own
        usable = (
            name
            for name in self.cells
            if name not in self.flaws or (few and not self.lacks(name).any())
        )
        return list(usable) or list(self.cells)

    def _named_labels(self) -> list[str]:
        return [] if self.download else roles.named_labels(self.cells, self._candidates())

    def _copies(self, label: str, names: list[str]) -> list[str]:
        return [name for name in names if roles.is_copy(self.cells[name], self.cells[label])]

    def _rows_to_keep(self, label: str, features: list[str]) -> tuple[np.ndarray, dict[str, int]]:
        unlabelled = self.lacks(label)
        for name in label, *features:
            if (self.lacks(name) | unlabelled).all():
                hint = " If it holds formulas, open the workbook and save it again."
                raise InputError(f"Column “{name}” has no values.{hint if self.sheet else ''}")
        kept = self.usable(label, features)
        blank = ~unlabelled & ~kept
        lacked = {label: unlabelled, features[0] if len(features) == 1 else "features": blank}
        left_out = {name: int(rows.sum()) for name, rows in lacked.items() if rows.any()}
        return kept, left_out

    def _label_values(
        self, name: str, kept: np.ndarray, regression: bool | None
    ) -> np.ndarray | None:
        """None if they are text. A few classes may mix numbers and words."""
        cells, written = self.cells[name][kept], self.numbers.get(name, Numbers("."))
        fit = numerals.fits(numerals.without_unit(cells, written.unit))
        if regression or (name in self.numbers and (fit.all() or cells.nunique() > 20)):
            return columns.numbers(cells, written)
        return None

    def _spellings(self, name: str, kept: np.ndarray, merge: bool) -> dict[str, str]:
        cells = self.cells[name][kept]
        columns.refuse(
            cells[cells.str.len() > _LONGEST_NAME], "is too long for a class or category"
        )
        return columns.spellings(cells, merge)


def open_table(
    source: Source,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    *,
    progress: Progress = unwatched,
) -> Table:
    """Find the table in a path, open file or bytes. The options settle what is unsure."""
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
    if isinstance(source, str | Path):
        with Path(source).open("rb") as file:
            return open_table(file, header, decimal, sheet, encoding, progress=progress)
    raw = source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)
    if isinstance(raw, str):
        raw, encoding = raw.encode(), "utf-8-sig"
    grid = read_grid(raw, sheet, encoding, progress)
    titles, download = 0, None
    with naming_sheet(grid.sheet):
        if found := round_trip.recognise(grid.cells):
            body, given, download = found
        else:
            body, given, titles = find_body(grid, header)
        if len(body) > MAX_ROWS:
            raise InputError(TOO_MANY_ROWS)

    cells = body.set_axis(_unique_names(given), axis=1)
    if download:
        decimal = decimal or ("." if grid.separator == "," else None)
        numbers = columns.find_numbers(cells, grid.separator, decimal, units=False)
        cells, flaws = cells.apply(lambda column: column.str.removeprefix("'")), {}
    else:
        footnotes = (cells != "").sum(axis=1) < 2
        rows = cells[~footnotes] if 0 < footnotes.sum() < len(cells) else cells
        numbers = columns.find_numbers(rows, grid.separator, decimal)
        flaws = _flaws(rows, given, numbers, in_workbook=bool(grid.sheet))
    return Table(cells, numbers, flaws, titles, grid.sheet, grid.encoding, download)


def read_table(
    source: Source,
    label: str | None = None,
    features: Sequence[str] | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    categories: Collection[str] = (),
    regression: bool | None = None,
) -> Dataset:
    """Read CSV, TSV, space-aligned text or xlsx. Columns that are not named are guessed."""
    table = open_table(source, header, decimal, sheet, encoding)
    return table.read(label, features, categories=categories, regression=regression).dataset


def _flaws(
    cells: pd.DataFrame, headings: list[str], numbers: Collection[str], in_workbook: bool
) -> dict[str, str]:
    flaws = {}
    for (name, column), heading in zip(cells.items(), headings, strict=True):
        if roles.numbers_the_rows(column, heading, any(headings)):
            flaws[name] = roles.IDENTIFIER
        elif in_workbook and (column == "").all():
            flaws[name] = "it is empty, or holds formulas whose results were not saved"
        elif flaw := roles.flaw(column, name in numbers):
            flaws[name] = flaw
    if headings[-2:-1] == [USED_FOR] and headings[-1].startswith(PREDICTED):
        flaws |= dict.fromkeys(cells.columns[-2:], "an earlier run added it")
    return flaws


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

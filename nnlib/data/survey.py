"""All that a page needs of a table, so that it need neither keep the cells nor read them again."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from nnlib.data.dataset import Dataset
from nnlib.errors import InputError
from nnlib.wording import count

if TYPE_CHECKING:
    from nnlib.data.reading import Reading
    from nnlib.data.tables import Table

_EXAMPLES, _LONGEST_EXAMPLE = 3, 24


class Choices(NamedTuple):
    """How a viewer wants a table read. None, or empty text, leaves it to a guess."""

    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    label: str = ""
    regression: bool | None = None
    picked: tuple[tuple[str, bool], ...] = ()  # features added and removed
    codes: tuple[str, ...] = ()
    merge_spellings: bool = True
    keep_split: bool = True

    @property
    def hints(self) -> tuple:
        """For `open_table`, after the file."""
        return self.header, self.decimal, self.sheet, self.encoding


class Outline(NamedTuple):
    """A table that was found, and which of its columns were taken."""

    names: list[str]
    numeric: list[str]
    labels: list[str]  # the columns that could be predicted
    label: str
    settled: bool  # whether its name makes it the label beyond doubt
    features: list[str]
    sheet: str
    encoding: str
    has_split: bool


class Account(NamedTuple):
    dataset: Dataset
    summary: str
    warning: str
    merged: bool  # whether any spelling was taken for another
    columns: list[tuple[str, str, str]]  # each one's name, use and first values


class Survey(NamedTuple):
    """As far as the reading got. Unless there is an `account`, `refusal` says why."""

    sheets: list[str]
    outline: Outline | None = None
    account: Account | None = None
    refusal: str = ""
    asks: str = ""  # the choice that would answer the refusal, if one would


def survey(
    raw: Callable[[], bytes], opened: Callable[[], "Table"], choices: Choices, curve: bool
) -> Survey:
    """`opened` gives the table in the file `raw`. A `curve` predicts a number, from one column."""
    from nnlib.data.cells import AlphabetQuestion, sheet_names
    from nnlib.data.layout import HeaderQuestion

    found = Survey([])
    try:
        found = Survey(sheet_names(raw()))
        table = opened()
        outline = _outline(table, choices, curve)
        found = found._replace(outline=outline)
        reading = table.read(
            outline.label,
            outline.features,
            categories={*choices.codes} & {*outline.features} & {*outline.numeric},
            regression=curve or choices.regression,
            merge_spellings=choices.merge_spellings,
            keep_split=choices.keep_split,
        )
    except InputError as error:
        asks = {AlphabetQuestion: "encoding", HeaderQuestion: "header"}.get(type(error), "")
        return found._replace(refusal=str(error), asks=asks)
    return found._replace(account=_account(table, reading))


def _outline(table: "Table", choices: Choices, curve: bool) -> Outline:
    names, guess, picked = table.names, table.guess_label(), dict(choices.picked)
    labels = list(table.numbers) if curve and table.numbers else names
    label = choices.label if choices.label in names else guess if guess in labels else labels[-1]
    guessed = [name for name in table.guess_features(label) if name not in picked]
    added = [name for name, on in picked.items() if on and name in names and name != label]
    return Outline(
        names=names,
        numeric=list(table.numbers),
        labels=labels,
        label=label,
        settled=label == guess and table.label_is_settled,
        features=(added + guessed)[:1] if curve else guessed + added,
        sheet=table.sheet,
        encoding=table.encoding,
        has_split=bool(table.download),
    )


def _account(table: "Table", reading: "Reading") -> Account:
    notes, dataset = [reading.headline, reading.summary], reading.dataset
    if table.sheet:
        notes.append(f"From the sheet “{table.sheet}”.")
    if table.titles:
        notes.append(f"Skipped {count(table.titles, 'title line')}.")
    first = dict(table.cells.head(_EXAMPLES).items())  # as written, for those that are left out
    first |= dict(dataset.cells(slice(_EXAMPLES)))
    first[dataset.label_name] = dataset.labels[:_EXAMPLES]
    columns = [
        (name, use, " · ".join(map(_example, first[name]))) for name, use in reading.uses.items()
    ]
    return Account(dataset, " ".join(notes), reading.warning, bool(reading.merged), columns)


def _example(cell: object) -> str:
    if isinstance(cell, float):
        cell = "" if math.isnan(cell) else f"{cell:.10g}"
    text = " ".join(str(cell).split()) or "(gap)"
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[:_LONGEST_EXAMPLE]}…"

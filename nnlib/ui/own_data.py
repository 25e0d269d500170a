"""A viewer's own table: how they want it read, and the reading that is on screen."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib import data
from nnlib.settings import Control
from nnlib.ui import controls, uploads, work
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import State

if TYPE_CHECKING:
    from nnlib.data.reading import Reading
    from nnlib.data.tables import Table

HEADER = {"Guess": None, "Names": True, "Data": False}
DECIMAL = {"Guess": None, "Point": ".", "Comma": ","}
REGRESSION = {"Guess": None, "Classes": False, "A number": True}


@dataclass
class Draft:
    """The last table that the viewer brought, and how they want it read."""

    file: work.Done[bytes] | None = None
    encoding: str = ""
    sheet: str = ""
    header: str = "Guess"
    decimal: str = "Guess"
    label: str = ""  # empty until the viewer chooses
    predict: str = "Guess"
    picked: Mapping[str, bool] = field(default_factory=dict)  # features added and removed
    codes: Sequence[str] = ()
    merge_spellings: bool = True
    keep_split: bool = True
    accepted: Hashable = None  # the key of the last reading that went on screen
    shown: str = ""  # the table that was on screen when the fold last looked
    refusal: str = ""  # of a later file, which left this one in place

    def start(self, file: work.Done[bytes] | None, encoding: str = "") -> None:
        self.become(Draft(file, encoding))

    def become(self, other: "Draft", refusal: str = "") -> None:
        vars(self).update(vars(replace(other, shown=self.shown, refusal=refusal)))

    @property
    def hints(self) -> tuple:
        """For `open_table`, after the file."""
        return HEADER[self.header], DECIMAL[self.decimal], self.sheet or None, self.encoding

    def label_in(self, table: "Table", needs: "Needs") -> str:
        if self.label in table.cells:
            return self.label
        guess, able = table.guess_label(), needs.labels(table)
        return guess if guess in able else able[-1]

    def features(self, table: "Table", label: str, needs: "Needs") -> list[str]:
        guessed = [name for name in table.guess_features(label) if name not in self.picked]
        added = [name for name, on in self.picked.items() if on and name in table.cells]
        if needs.curve:
            return [name for name in (*added, *guessed) if name != label][:1]
        return [name for name in (*guessed, *added) if name != label]


class _Upload(NamedTuple):
    reading: "Reading"
    draft: Draft  # that read it
    doubts: list[str]  # the columns to ask about, if the label's name does not settle it


class Needs(NamedTuple):
    """How a lesson takes a table."""

    check: Callable[[data.Dataset], object]  # raises `InputError` for one that it cannot take
    curve: bool = False  # it always predicts a number, from one column
    suit: Callable[[Any, data.Dataset], Mapping[str, Any]] = lambda screen, dataset: {}

    def labels(self, table: "Table") -> list[str]:
        """The columns that it could predict."""
        return list(table.numbers if self.curve and table.numbers else table.cells)


def reading(state: State, screen: BaseScreen | None = None) -> "Reading | None":
    upload = uploads.current(state, "table", screen)
    return upload and upload.reading


def dataset(state: State, screen: BaseScreen | None = None) -> data.Dataset | None:
    return found.dataset if (found := reading(state, screen)) else None


def table(state: State, screen: BaseScreen | None = None) -> work.Done["Table"] | None:
    """All the cells behind the dataset. The session keeps only their file."""
    upload = uploads.current(state, "table", screen)
    return upload and work.compute(data.open_table, upload.draft.file, *upload.draft.hints)


def switch(state: State, suit: Callable[[Any, data.Dataset], Mapping[str, Any]]) -> None:
    uploads.switch(
        state, "table", "Use your table", lambda upload: suit(state.screen, upload.reading.dataset)
    )


def question(state: State, needs: Needs, place: DeltaGenerator) -> None:
    """Above the stage, for as long as the label is only a guess."""
    upload = uploads.current(state, "table")
    screen = state.screen
    if not upload or not upload.doubts or upload.draft.label or screen.present or screen.model:
        return
    guess = upload.reading.dataset.label_name

    def answer(label: str) -> None:
        draft = replace(upload.draft, label=label)
        if label != guess:
            draft.predict = "Guess"
        opened = work.compute(data.open_table, draft.file, *draft.hints)
        read = read_as(draft, opened, label, needs)
        draft.accepted = read.key
        put_on_screen(state, draft, opened.value, read.value, needs)
        state.own(Draft).become(draft)

    columns = {name: name for name in upload.doubts}
    asked = Control("Which column should be predicted?", choices=columns)
    with place.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{asked.label}**", width="content")
        controls.widget(
            state, "table_guess", asked, guess, answer, label_visibility="collapsed", width=200
        )
        controls.button(state, "That one", lambda: answer(guess), type="primary")


def has_own_split(state: State) -> bool:
    """Whether the table on screen says for itself which rows are the test."""
    return (table := dataset(state)) is not None and table.split is not None


def is_settled(table: "Table", label: str) -> bool:
    return table.label_is_settled and label == table.guess_label()


def put_on_screen(
    state: State, draft: Draft, table: "Table", reading: "Reading", needs: Needs
) -> None:
    doubts = [] if is_settled(table, reading.dataset.label_name) else needs.labels(table)
    upload = _Upload(reading, replace(draft), doubts)
    changes = needs.suit(state.screen, reading.dataset)
    uploads.use(state, "table", upload, reading.dataset.fingerprint, **changes)


def read_as(
    draft: Draft, table: work.Done["Table"], label: str, needs: Needs, status: Any = None
) -> work.Done["Reading"]:
    features = draft.features(table.value, label, needs)
    codes = [name for name in features if name in draft.codes and name in table.value.numbers]
    more = needs.curve or REGRESSION[draft.predict], draft.merge_spellings, draft.keep_split
    read = work.compute(_read, table, label, features, codes, *more, status=status)
    needs.check(read.value.dataset)
    return read


def _read(
    table: "Table",
    label: str,
    features: list[str],
    codes: list[str],
    regression: bool | None,
    merge_spellings: bool,
    keep_split: bool,
) -> "Reading":
    return table.read(
        label,
        features,
        categories=codes,
        regression=regression,
        merge_spellings=merge_spellings,
        keep_split=keep_split,
    )

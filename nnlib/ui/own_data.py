"""The fold in which a viewer brings a table, sees how it was read, and corrects that."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from nnlib import data
from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.ui import controls, failures, session, showing, uploads, work
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.wording import count

if TYPE_CHECKING:
    from nnlib.data.tables import Reading, Table

_PREVIEW = 8  # rows
_HEADER = {"Guess": None, "Names": True, "Data": False}
_DECIMAL = {"Guess": None, "Point": ".", "Comma": ","}


@dataclass
class Draft:
    """The last table that the viewer brought, and how they want it read."""

    file: work.Done[bytes] | None = None
    header: str = "Guess"
    decimal: str = "Guess"
    label: str = ""
    features: list[str] | None = None
    accepted: Hashable = None  # the key of the last reading that went on screen
    shown: str = ""  # the table that was on screen when the fold last looked

    def start(self, file: work.Done[bytes]) -> None:
        vars(self).update(vars(Draft(file, shown=self.shown)))


class _Upload(NamedTuple):
    dataset: data.Dataset
    draft: Draft  # that read it


def dataset(state: State, screen: BaseScreen | None = None) -> data.Dataset | None:
    upload = uploads.current(state, "table", screen)
    return upload and upload.dataset


def fold(state: State, check: Callable[[data.Dataset], object]) -> None:
    """`check` raises `InputError` for a dataset that the lesson cannot take."""
    draft = state.own(Draft)
    if draft.shown != state.screen.table and (upload := uploads.current(state, "table")):
        vars(draft).update(vars(upload.draft))  # Undo or Back has brought another reading
    draft.shown = state.screen.table
    _sources(state, draft)
    if draft.file is None:
        return
    status, options = st.empty(), st.container(horizontal=True)
    with options:
        _choose(state, draft, "header", "First line", list(_HEADER))
        _choose(state, draft, "decimal", "Decimal mark", list(_DECIMAL))
    try:
        hints = _HEADER[draft.header], _DECIMAL[draft.decimal]
        table = work.compute(data.open_table, draft.file, *hints, status=status)
        with options:
            _columns(state, draft, table.value)
        reading = work.compute(_read, table, draft.label, draft.features, status=status)
        check(read := reading.value.dataset)
    except InputError as error:
        failures.show(f"{error} The data on the page is unchanged.")
        return

    def use(wanted: bool = True) -> None:
        if wanted:
            uploads.use(state, "table", _Upload(read, replace(draft)), read.fingerprint)
        else:
            state.update(table="")

    if draft.accepted != reading.key:
        draft.accepted = reading.key
        controls.catch_up(controls.callback(state, use))
    on_screen = state.screen.table == uploads.name_of(read.fingerprint)
    controls.widget(state, "this_table", Control("Use this table"), on_screen, use)
    _preview(table.value, reading.value)


def _sources(state: State, draft: Draft) -> None:
    key = state.key(f"table_text_{session.current().token}")  # a new session has not read it

    def receive_text() -> None:
        if text := st.session_state[key]:
            draft.start(work.given(text.encode(errors="replace")))

    upload, paste = st.columns(2)
    with upload:
        uploads.uploader(
            state, "table", "Upload a table: CSV, TSV, spaced text or xlsx", draft.start
        )
    paste.text_area(
        "Or paste one", key=key, height=68, on_change=receive_text, persist_state="session"
    )


def _choose(state: State, draft: Draft, name: str, label: str, options: list[str]) -> None:
    def apply(value: str) -> None:
        draft.features = None
        setattr(draft, name, value)

    control = Control(label, choices={option: option for option in options})
    controls.widget(state, f"table_{name}", control, getattr(draft, name), apply, width=190)


def _columns(state: State, draft: Draft, table: "Table") -> None:
    names = list(table.cells)
    if draft.label not in names:
        draft.label = table.guess_label()
    _choose(state, draft, "label", "Label", names)
    if draft.features is None:
        draft.features = table.guess_features(draft.label)

    key = state.key("table_features")
    st.session_state[key] = draft.features
    st.multiselect(
        "Features (the picture shows the first two)",
        [name for name in table.marks if name != draft.label],
        key=key,
        width=520,
        on_change=lambda: setattr(draft, "features", st.session_state[key]),
    )


def _read(table: "Table", label: str, features: list[str]) -> "Reading":
    return table.read(label, features)


def _preview(table: "Table", reading: "Reading") -> None:
    notes = [reading.summary]
    if table.sheet:
        notes.append(f"From the sheet “{table.sheet}”.")
    if table.titles:
        notes.append(f"Skipped {count(table.titles, 'title line')}.")
    st.text(" ".join(notes))
    read = reading.dataset
    rows = [
        [escaped(str(label)), *(f"{value:.10g}" for value in point)]
        for label, point in zip(read.labels[:_PREVIEW], read.points[:_PREVIEW], strict=True)
    ]
    # Not a data grid, whose own CSV download would let a label become a formula.
    showing.table(st.container(), list(map(escaped, (read.label_name, *read.feature_names))), rows)

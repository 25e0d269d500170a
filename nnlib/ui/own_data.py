"""The fold in which a viewer brings a table, sees how it was read, and corrects that."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from nnlib import data
from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.ui import controls, showing, uploads, work
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.wording import count

if TYPE_CHECKING:
    from nnlib.data.tables import Reading, Table

_PREVIEW = 8  # rows
_HEADER = {"Guess": None, "Names": True, "Data": False}
_DECIMAL = {"Guess": None, "Point": ".", "Comma": ","}


def dataset(state: State) -> data.Dataset | None:
    return uploads.current(state, "table")


def left_behind(state: State) -> list[str]:
    return ["Your table"] * (dataset(state) is not None)


def fold(state: State, check: Callable[[data.Dataset], object]) -> None:
    """`check` raises `InputError` for a dataset that the lesson cannot take."""
    draft = state.private.setdefault("draft", {"header": "Guess", "decimal": "Guess"})
    _sources(state, draft)
    if "file" not in draft:
        return
    status, options = st.empty(), st.container(horizontal=True)
    for name, label, choices in (
        ("header", "First line", _HEADER),
        ("decimal", "Decimal mark", _DECIMAL),
    ):
        with options:
            _choose(state, draft, name, label, list(choices))
    reading = None
    try:
        hints = _HEADER[draft["header"]], _DECIMAL[draft["decimal"]]
        table = work.compute(data.open_table, draft["file"], *hints, status=status)
        with options:
            label, features = _columns(state, draft, table.value)
        reading = work.compute(_read, table, label, features, status=status)
        check(reading.value.dataset)
    except InputError as error:
        st.error(escaped(f"{error} The data on the page is unchanged."))
        return
    if draft.get("accepted") != reading.key:
        draft["accepted"] = reading.key
        uploads.keep(state, "table", reading.value.dataset)
        st.rerun()
    uploads.switch(state, "table", "Use this table")
    _preview(table.value, reading.value)


def _sources(state: State, draft: dict[str, Any]) -> None:
    file_key, text_key = state.key("table_file"), state.key("table_text")

    def receive(raw: bytes) -> None:
        if raw:
            draft.clear()
            draft.update(file=work.given(raw), header="Guess", decimal="Guess")

    def receive_file() -> None:
        if file := st.session_state[file_key]:
            receive(file.getvalue() or b"\n")

    upload, paste = st.columns(2)
    upload.file_uploader(
        "Upload a table: CSV, TSV, spaced text or xlsx", key=file_key, on_change=receive_file
    )
    paste.text_area(
        "Or paste one",
        key=text_key,
        height=68,
        on_change=lambda: receive(st.session_state[text_key].encode(errors="replace")),
    )


def _choose(state: State, draft: dict[str, Any], name: str, label: str, options: list[str]) -> None:
    def apply(value: str) -> None:
        draft.pop("features", None)
        draft[name] = value

    control = Control(label, choices={option: option for option in options})
    controls.widget(state.key(f"table_{name}"), control, draft[name], apply, width=190)


def _columns(state: State, draft: dict[str, Any], table: "Table") -> tuple[str, list[str]]:
    names = list(table.cells)
    if draft.get("label") not in names:
        draft["label"] = table.guess_label()
    _choose(state, draft, "label", "Label", names)
    offered = [name for name in table.marks if name != draft["label"]]
    if "features" not in draft:
        draft["features"] = table.guess_features(draft["label"])

    key = state.key("table_features")
    st.session_state[key] = draft["features"]
    st.multiselect(
        "Features (the picture shows the first two)",
        offered,
        key=key,
        width=520,
        on_change=lambda: draft.update(features=st.session_state[key]),
    )
    return draft["label"], draft["features"]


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

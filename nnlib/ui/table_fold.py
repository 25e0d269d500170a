"""The fold in which a viewer brings a table, sees how it was read, and corrects that."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from nnlib import data
from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.ui import controls, failures, session, showing, uploads, work
from nnlib.ui.own_data import (
    DECIMAL,
    HEADER,
    REGRESSION,
    Draft,
    Needs,
    is_settled,
    put_on_screen,
    read_as,
)
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.wording import count

if TYPE_CHECKING:
    from nnlib.data.reading import Reading
    from nnlib.data.tables import Table

_EXAMPLES, _LONGEST_EXAMPLE = 3, 24


def fold(state: State, needs: Needs) -> None:
    draft, in_use = state.own(Draft), uploads.current(state, "table")
    if draft.shown != state.screen.table and in_use:
        draft.become(in_use.draft)  # Undo or Back has brought another reading
    draft.shown = state.screen.table
    _sources(state, draft)
    if draft.file is None:
        return
    if draft.refusal:
        failures.show(draft.refusal)
    status, notes = st.empty(), st.container()
    question, pickers = st.container(horizontal=True), st.container()
    options = st.container(horizontal=True)
    try:
        table = _open(state, draft, options, status)
        label = draft.label_in(table.value, needs)
        with question:
            _choose(state, draft, "label", "Label", needs.labels(table.value), label)
            if label in table.value.numbers and not needs.curve:
                _choose(state, draft, "predict", "Predict", list(REGRESSION))
            if needs.curve:
                _input(state, draft, table.value, label, needs)
        if not needs.curve:
            with pickers:
                _features(state, draft, table.value, label, needs)
        read = read_as(draft, table, label, needs, status)
    except InputError as error:
        with notes:
            failures.show(f"{error} The data on the page is unchanged.")
            if in_use and in_use.draft.file != draft.file:
                controls.button(
                    state, "Back to the table in use", lambda: draft.become(in_use.draft)
                )
        return
    fingerprint = read.value.dataset.fingerprint

    def use(wanted: bool = True) -> None:
        if wanted:
            put_on_screen(state, draft, table.value, read.value, needs)
        else:
            state.update(table="")

    if draft.accepted != read.key:
        draft.accepted = read.key
        controls.catch_up(controls.callback(state, use))
    if label != draft.label and not is_settled(table.value, label):
        notes.info(escaped(f"Which column is the label, to be predicted? “{label}” is a guess."))
    if read.value.warning:
        notes.warning(escaped(read.value.warning))
    with st.container(horizontal=True):
        on_screen = state.screen.table == uploads.name_of(fingerprint)
        controls.widget(state, "this_table", Control("Use this table"), on_screen, use)
        if read.value.merged or not draft.merge_spellings:
            _option(state, draft, "merge_spellings", Control("Merge similar spellings"))
        if table.value.download:
            _option(state, draft, "keep_split", Control("Keep the file's training and test rows"))
    _account(table.value, read.value)


def _sources(state: State, draft: Draft) -> None:
    key = state.key(f"table_text_{session.current().token}")  # a new session has not read it

    def receive_text() -> None:
        if text := st.session_state[key]:
            draft.start(work.given(text.encode(errors="replace")), "utf-8-sig")

    def remove() -> None:
        in_use = uploads.current(state, "table")
        if in_use and in_use.draft.file == draft.file:
            state.update(table="")
            in_use = None
        draft.become(in_use.draft if in_use else Draft())

    upload, paste = st.columns(2)
    with upload:
        label = "Upload a table: CSV, TSV, spaced text or xlsx"
        uploads.uploader(state, "table", label, draft.start)
        if draft.file:
            uploads.remover(state, "table", uploads.name_of(draft.file.key), remove)
    paste.text_area(
        "Or paste one", key=key, height=68, on_change=receive_text, persist_state="session"
    )


def _open(state: State, draft: Draft, options: Any, status: Any) -> work.Done["Table"]:
    """The table, with the options that say where and how it is written."""
    from nnlib.data.cells import ENCODINGS, AlphabetQuestion, sheet_names
    from nnlib.data.layout import HeaderQuestion

    sheets: list[str] = []
    sheet, encoding, unsure = draft.sheet, draft.encoding, False
    try:
        sheets = work.compute(sheet_names, draft.file, status=status).value
        table = work.compute(data.open_table, draft.file, *draft.hints, status=status)
        sheet, encoding = table.value.sheet, table.value.encoding
    except InputError as error:
        in_use = uploads.current(state, "table")
        unsure = isinstance(error, AlphabetQuestion)
        hopeless = len(sheets) < 2 and not unsure and not isinstance(error, HeaderQuestion)
        if hopeless and in_use and in_use.draft.file != draft.file:
            draft.become(in_use.draft, f"{error} The data on the page is unchanged.")
            st.rerun()
        table, failure = None, error
    with options:
        if len(sheets) > 1:
            _choose(state, draft, "sheet", "Sheet", sheets if sheet else ["", *sheets], sheet)
        if unsure or encoding in ENCODINGS:
            alphabets = ENCODINGS if encoding else {"": "Choose", **ENCODINGS}
            _option(state, draft, "encoding", Control("Encoding", choices=alphabets), encoding)
        _choose(state, draft, "header", "First line", list(HEADER))
        _choose(state, draft, "decimal", "Decimal mark", list(DECIMAL))
    if table is None:
        raise failure
    return table


def _choose(
    state: State, draft: Draft, name: str, label: str, options: list[str], value: str = ""
) -> None:
    choices = {option: option or "Guess" for option in options}
    _option(state, draft, name, Control(label, choices=choices), value)


def _option(state: State, draft: Draft, name: str, control: Control, value: str = "") -> None:
    """`value` is the guess that stands in for the draft's own."""
    size = {"width": 168} if control.choices else {}
    apply = partial(_change, draft, name)
    controls.widget(state, f"table_{name}", control, value or getattr(draft, name), apply, **size)


def _change(draft: Draft, name: str, value: Any) -> None:
    if name == "sheet":
        draft.start(draft.file)
    if name == "label":
        draft.predict = "Guess"
    vars(draft).update({name: value, "refusal": ""})


def _input(state: State, draft: Draft, table: "Table", label: str, needs: Needs) -> None:
    """A curve's only feature."""

    def pick(name: str) -> None:
        _change(draft, "picked", {name: True})

    for chosen in draft.features(table, label, needs):
        others = {name: name for name in (*table.numbers, chosen) if name != label}
        control = Control("Input", choices=others)
        controls.widget(state, "table_input", control, chosen, pick, width=168)


def _features(state: State, draft: Draft, table: "Table", label: str, needs: Needs) -> None:
    """The features, and those of them whose numbers are only codes."""
    features = draft.features(table, label, needs)

    def pick(chosen: list[str]) -> None:
        changes = {name: name in chosen for name in (*features, *chosen)}
        changes = {name: on for name, on in changes.items() if on != (name in features)}
        earlier = {name: on for name, on in draft.picked.items() if name not in changes}
        _change(draft, "picked", earlier | changes)

    others = [name for name in table.cells if name != label]
    _several(
        state, "features", "Features (the picture shows the first two)", others, features, pick
    )
    numeric = [name for name in features if name in table.numbers]
    codes = [name for name in numeric if name in draft.codes]
    if numeric:
        title = "Numbers that are only codes for categories"
        _several(state, "codes", title, numeric, codes, partial(_change, draft, "codes"))


def _several(
    state: State, name: str, label: str, options: list[str], chosen: list[str], apply: Callable
) -> None:
    key = state.key(f"table_{name}")
    st.session_state[key] = chosen
    run = controls.callback(state, lambda: apply(st.session_state[key]))
    st.multiselect(label, options, key=key, on_change=run, placeholder="None", wrap=True)


def _account(table: "Table", reading: "Reading") -> None:
    notes = [reading.headline, reading.summary]
    if table.sheet:
        notes.append(f"From the sheet “{table.sheet}”.")
    if table.titles:
        notes.append(f"Skipped {count(table.titles, 'title line')}.")
    st.text(" ".join(notes))
    read = reading.dataset
    first = dict(table.cells.head(_EXAMPLES).items())  # as written, for those that are left out
    first |= dict(read.cells(slice(_EXAMPLES))) | {read.label_name: read.labels[:_EXAMPLES]}
    rows = [
        [escaped(text) for text in (name, use, " · ".join(map(_example, first[name])))]
        for name, use in reading.uses.items()
    ]
    # Not a data grid, whose own CSV download would let a label become a formula.
    showing.table(st.container(), ["Column", "Used as", "First values"], rows)


def _example(cell: object) -> str:
    if isinstance(cell, float):
        cell = "" if math.isnan(cell) else f"{cell:.10g}"
    text = " ".join(str(cell).split()) or "(gap)"
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[:_LONGEST_EXAMPLE]}…"

"""Editable tables of numbers. A bad cell gets a message, and every good edit stays."""

import math
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from nnlib.errors import InputError
from nnlib.ui import controls, failures
from nnlib.ui.state import State
from nnlib.ui.typed import parse_number

Rows = list[list[float]]
Parser = Callable[[object, str], float]  # from a cell's text and place


@dataclass
class Editor:
    """One grid in the browser. It reports all its edits each time, from the rows it began with."""

    start: Rows = field(default_factory=list)
    columns: Sequence[str] = ()
    row_names: Sequence[str] = ()
    parsers: Mapping[str, Parser] = field(default_factory=dict)  # by column
    key: str = field(default_factory=lambda: f"grid_{secrets.token_hex(8)}")
    errors: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # new rows with empty cells

    def __post_init__(self) -> None:
        self.shown = self.start  # what the page has made of the edits
        self._good = {index: list(row) for index, row in enumerate(self.start)}

    def read(self, edits: dict) -> Rows:
        """A bad cell keeps its last good value; a new row counts once all its cells are good."""
        added = dict(enumerate(edits["added_rows"], len(self.start)))
        changes = {int(index): cells for index, cells in edits["edited_rows"].items()} | added
        if len(self._good) > len(self.start) + len(added):  # a new row went, and later ones moved
            self._good = {index: self._good[index] for index in range(len(self.start))}
        self.errors, self.unfinished = [], []
        rows: Rows = []
        for index in range(len(self.start) + len(added)):
            row = self._good.setdefault(index, [math.nan] * len(self.columns))
            if index not in edits["deleted_rows"]:
                place = len(rows) + len(self.unfinished) + 1
                name = self.row_names[index] if self.row_names else f"Row {place}"
                self._fill(row, changes.get(index, {}), name)
                if any(map(math.isnan, row)):
                    self.unfinished.append(name)
                else:
                    rows.append(list(row))
        return rows

    def _fill(self, row: list[float], cells: Mapping[str, object], name: str) -> None:
        for at, column in enumerate(self.columns):
            if column in cells and (cells[column] or not math.isnan(row[at])):
                try:
                    parse = self.parsers.get(column, parse_number)
                    row[at] = parse(cells[column], f"{name}, {column}")
                except InputError as error:
                    kept = "" if math.isnan(row[at]) else f" It still counts as {row[at]:.12g}."
                    self.errors.append(f"{error}{kept}")


@dataclass
class _Editors:
    by_title: dict[str, Editor] = field(default_factory=dict)


def grid(
    state: State,
    title: str,
    rows: Sequence[Sequence[float]],
    columns: Sequence[str],
    apply: Callable[[Rows], None],
    row_names: Sequence[str] = (),
    parsers: Mapping[str, Parser] | None = None,
) -> None:
    """Without `row_names`, rows can be added and deleted. `apply` gets every complete row."""
    # The browser keeps its edits while the key stays the same, so a new editor is made only when
    # the numbers were changed from somewhere else.
    editors, numbers = state.own(_Editors).by_title, [list(map(float, row)) for row in rows]
    editor = editors.get(title, Editor())
    if (editor.shown, editor.columns) != (numbers, columns) or editor.key not in st.session_state:
        editor = editors[title] = Editor(numbers, columns, row_names, parsers or {})

    def receive() -> None:
        edited, before = editor.read(st.session_state[editor.key]), state.screen
        if edited != editor.shown:
            apply(edited)
            if state.screen is before:
                editor.errors, state.problems = editor.errors + state.problems, []
            else:
                editor.shown = edited

    texts = [[f"{value:.12g}" for value in row] for row in editor.start]
    st.caption(title)
    st.data_editor(
        pd.DataFrame(texts, list(row_names) or None, list(columns), dtype="str"),
        key=editor.key,
        on_change=controls.callback(state, receive),
        num_rows="fixed" if row_names else "dynamic",
        alt=title,
    )
    for error in editor.errors[:3]:
        failures.show(error)
    for name in editor.unfinished[:1]:
        st.caption(f"{name} will count once it has a number in every cell.")

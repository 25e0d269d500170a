"""Editable tables of numbers. A bad cell gets a message, and the other edits stay."""

import math
import re
from collections.abc import Callable, Sequence

import streamlit as st

from nnlib.errors import InputError
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.wording import number

Rows = list[list[float]]
LARGEST = 1_000_000


def parse_number(text: object, place: str, largest: float = LARGEST) -> float:
    """As people type it: with a decimal comma, or a true minus sign."""
    typed = "" if text is None else str(text).strip()
    if not typed:
        raise InputError(f"{place} is empty.")
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", typed):
        raise InputError(f"{place}: “{typed}” is ambiguous. Leave out the comma, or use a point.")
    try:
        value = float(typed.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise InputError(f"{place}: “{typed[:30]}” is not a number.") from None
    if not math.isfinite(value) or abs(value) > largest:
        raise InputError(f"{place} must be a finite number, at most {number(largest)} in size.")
    return value


def grid(
    state: State,
    title: str,
    rows: Sequence[Sequence[float]],
    columns: Sequence[str],
    apply: Callable[[Rows], None],
    row_names: Sequence[str] = (),
) -> None:
    """Without `row_names`, rows can be added and deleted. `apply` gets every complete row."""
    import pandas as pd

    # The editor keeps its edits while its starting table stays the same, so that table is replaced
    # only when the numbers were changed from somewhere else.
    memory = state.private.setdefault(f"grid {title}", {"version": 0})
    numbers = [list(map(float, row)) for row in rows]
    key = state.key(f"grid_{title}_{memory['version']}")
    if memory.get("shown") != (numbers, columns) or key not in st.session_state:
        memory.update(
            start=numbers, shown=(numbers, columns), version=memory["version"] + 1, errors=[]
        )
        key = state.key(f"grid_{title}_{memory['version']}")

    def receive() -> None:
        edited, memory["errors"] = edited_rows(
            memory["start"], st.session_state[key], columns, row_names
        )
        before = state.screen
        apply(edited)
        memory["errors"] += state.problems
        if state.screen is not before:
            memory["shown"] = edited, columns

    texts = [[f"{value:.12g}" for value in row] for row in memory["start"]]
    table = pd.DataFrame(texts, list(row_names) or None, list(columns), dtype="str")
    st.caption(title)
    st.data_editor(
        table, key=key, on_change=receive, num_rows="fixed" if row_names else "dynamic", alt=title
    )
    for error in memory["errors"][:3]:
        st.error(escaped(error))


def edited_rows(
    start: Rows, edits: dict, columns: Sequence[str], row_names: Sequence[str]
) -> tuple[Rows, list[str]]:
    """A bad cell keeps its starting value; a new row counts once all its cells are good."""
    added = [dict.fromkeys(columns) | cells for cells in edits["added_rows"]]
    changes = {int(index): cells for index, cells in edits["edited_rows"].items()} | dict(
        enumerate(added, len(start))
    )
    rows = [*map(list, start), *([math.nan] * len(columns) for _ in added)]
    errors = []
    for index, cells in changes.items():
        name = row_names[index] if row_names else f"Row {index + 1}"
        for at, column in enumerate(columns):
            if column in cells and index not in edits["deleted_rows"]:
                try:
                    rows[index][at] = parse_number(cells[column], f"{name}, {column}")
                except InputError as error:
                    errors.append(str(error))
    kept = (row for index, row in enumerate(rows) if index not in edits["deleted_rows"])
    return [row for row in kept if not any(map(math.isnan, row))], errors

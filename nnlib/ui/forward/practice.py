"""Practice mode: the student types each node's value and is told which are right."""

import streamlit as st

from nnlib import forward
from nnlib.errors import InputError
from nnlib.ui.grids import parse_number
from nnlib.ui.state import State
from nnlib.ui.text import escaped


def exercise(state: State, trace: forward.Trace, identity: str) -> int:
    """Returns how many answers are right. A new `identity` starts with empty boxes."""
    answers: dict[str, float] = {}
    notes = {}
    for layer in trace.layers:
        for row in range(0, len(layer.names), 2):
            for name, column in zip(
                layer.names[row : row + 2], st.columns(2, wrap=False), strict=False
            ):
                typed = column.text_input(
                    name, key=state.key(f"answer_{name}_{identity}"), persist_state="session"
                )
                notes[name] = column.empty()
                try:
                    answers |= (
                        {name: parse_number(typed, name, largest=1e300)} if typed.strip() else {}
                    )
                except InputError as error:
                    notes[name].caption(f":red[{escaped(str(error))}]")
    marks = forward.mark(trace, answers)
    for name, mark in marks.items():
        notes[name].caption(
            ":green[**Right**]" if mark.right else f":red[**Not yet.**] {mark.hint}"
        )
    st.button("New exercise", on_click=_next_exercise, args=[state])
    return sum(mark.right for mark in marks.values())


def _next_exercise(state: State) -> None:
    seed = state.screen.next_seed
    state.update(seed=seed, **forward.exercise(state.screen, seed))

"""Practice mode: the student types each node's value and is told which are right."""

from functools import partial

import streamlit as st

from nnlib import forward
from nnlib.errors import InputError
from nnlib.forward.view.screen import Screen
from nnlib.settings import Control
from nnlib.ui import controls
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.ui.typed import parse_number

_LONGEST_ANSWER = 40


def exercise(state: State[Screen], trace: forward.Trace) -> None:
    score = st.empty()
    names = [name for layer in trace.layers for name in layer.names]
    answers: dict[str, float] = {}
    notes = {}
    for layer in trace.layers:
        for row in range(0, len(layer.names), 2):
            pair = layer.names[row : row + 2]
            for name, column in zip(pair, st.columns(2, wrap=False), strict=False):
                typed = _typed(state.screen, names)[name]
                with column:
                    apply = partial(_answer, state, names, name)
                    controls.widget(state, f"answer_{name}", Control(name), typed, apply)
                    notes[name] = st.empty()
                try:
                    if typed.strip():
                        answers[name] = parse_number(typed, name, largest=1e300)
                except InputError as error:
                    notes[name].caption(f":red[{escaped(str(error))}]")
    marks = forward.mark(trace, answers)
    for name, mark in marks.items():
        notes[name].caption(
            ":green[**Right**]" if mark.right else f":red[**Not yet.**] {mark.hint}"
        )
    controls.button(state, "New exercise", lambda: _next_exercise(state))
    score.metric("Right so far", f"{sum(mark.right for mark in marks.values())} of {len(names)}")


def _typed(screen: Screen, names: list[str]) -> dict[str, str]:
    return dict.fromkeys(names, "") | dict(zip(names, screen.answers.split(";"), strict=False))


def _answer(state: State[Screen], names: list[str], name: str, text: str) -> None:
    if len(text) > _LONGEST_ANSWER:
        raise InputError(f"An answer can have at most {_LONGEST_ANSWER} characters.")
    typed = _typed(state.screen, names) | {name: text.replace(";", ":")}
    state.update(answers=";".join(typed.values()).rstrip(";"))


def _next_exercise(state: State[Screen]) -> None:
    seed = state.screen.next_seed
    state.replace(seed=seed, **forward.exercise(state.screen, seed))

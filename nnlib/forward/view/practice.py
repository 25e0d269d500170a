"""Practice mode: the student types each answer and is told which are right."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from nnlib import forward
from nnlib.errors import InputError
from nnlib.forward import backward_practice
from nnlib.forward.practice import Mark
from nnlib.forward.view.screen import Screen
from nnlib.settings import Control
from nnlib.stage.arithmetic import listed
from nnlib.ui import controls
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.ui.typed import parse_number
from nnlib.wording import numeral

_LONGEST_ANSWER = 40
_ROWS_IN_VIEW, _HEIGHT = 5, 400  # more rows scroll, so that the picture stays beside them


def task(screen: Screen, trace: forward.Trace) -> str:
    if screen.view == "forward":
        return f"Work out each node: multiply, and add the bias. {forward.instructions(trace)}"
    loss = "half the summed squares" if screen.loss == "half" else "the summed squares"
    return (
        f"Work out each gradient and new weight, to {backward_practice.DIGITS} significant digits. "
        f"The loss is {loss} of the errors, {listed('target', np.array(screen.targets), 12)} "
        f"and the learning rate is {numeral(screen.learning_rate, 12)}."
    )


def node_values(state: State[Screen], trace: forward.Trace) -> None:
    names = [layer.names for layer in trace.layers]
    rows = [layer[at : at + 2] for layer in names for at in range(0, len(layer), 2)]
    _sheet(state, "answers", rows, partial(forward.mark, trace), forward.exercise)


def first_step(state: State[Screen]) -> None:
    settings = state.screen.part(forward.Settings)
    rows = [[each.gradient, each.weight] for each in backward_practice.questions(settings)]
    mark = partial(forward.mark_step, settings)
    _sheet(state, "backward_answers", rows, mark, backward_practice.exercise)


def _sheet(
    state: State[Screen],
    setting: str,
    rows: list[list[str]],
    mark: Callable[[Mapping[str, float]], Mapping[str, Mark]],
    exercise: Callable[[forward.Settings, int], dict[str, Any]],
) -> None:
    """A box for each name in `rows`. The screen's `setting` holds what is typed."""
    score = st.empty()
    names = [name for row in rows for name in row]
    answers: dict[str, float] = {}
    notes, typed = {}, _typed(state.screen, setting, names)
    height: Any = _HEIGHT if len(rows) > _ROWS_IN_VIEW else "content"
    with st.container(height=height, border=False, gap="xxsmall"):
        for row in rows:
            columns = st.columns(2, wrap=False)
            for name, column in zip(row, columns, strict=False):
                with column:
                    apply = partial(_answer, state, setting, names, name)
                    controls.widget(state, f"answer_{name}", Control(name), typed[name], apply)
                    notes[name] = st.empty()
                try:
                    if typed[name].strip():
                        answers[name] = parse_number(typed[name], name, largest=1e300)
                except InputError as error:
                    notes[name].caption(f":red[{escaped(str(error))}]")
    marks = mark(answers)
    for name, (right, hint) in marks.items():
        notes[name].caption(":green[**Right**]" if right else f":red[**Not yet.**] {hint}")
    controls.button(state, "New exercise", lambda: _next_exercise(state, exercise))
    score.metric("Right so far", f"{sum(each.right for each in marks.values())} of {len(names)}")


def _typed(screen: Screen, setting: str, names: list[str]) -> dict[str, str]:
    texts = getattr(screen, setting).split(";")
    return dict.fromkeys(names, "") | dict(zip(names, texts, strict=False))


def _answer(state: State[Screen], setting: str, names: list[str], name: str, text: str) -> None:
    if len(text) > _LONGEST_ANSWER:
        raise InputError(f"An answer can have at most {_LONGEST_ANSWER} characters.")
    typed = _typed(state.screen, setting, names) | {name: text.replace(";", ":")}
    state.update(**{setting: ";".join(typed.values()).rstrip(";")})


def _next_exercise(state: State[Screen], exercise: Callable[..., dict[str, Any]]) -> None:
    seed = state.screen.next_seed
    state.replace(seed=seed, **exercise(state.screen, seed))

"""Widgets made from settings' declarations. They only show the page's state, and change it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import streamlit as st

from nnlib.data.drawing import is_cleared
from nnlib.settings import Control, even_stops
from nnlib.ui import failures, session
from nnlib.ui.reports import Report
from nnlib.ui.state import State
from nnlib.wording import number

_OWN = "own"  # the choice that stands for the viewer's own work


def callback(state: State, act: Callable[[], object]) -> Callable[[], None]:
    """`act`, with any error turned into a sentence on the page."""

    def run() -> None:
        viewer = session.current()
        viewer.made, viewer.behind = None, True
        with failures.explained(state.refuse):
            act()

    return run


def catch_up(act: Callable[[], None]) -> None:
    """Do what the viewer asked of a widget that an earlier session made."""
    act()
    st.rerun()


def button(
    state: State,
    label: str,
    act: Callable[[], object],
    name: str = "",
    make: Callable[..., bool] = st.button,
    **options: Any,
) -> None:
    """A button whose label changes needs a `name`, or it would lose the focus."""
    key, run = state.key(name or label), callback(state, act)
    missed = session.current().may_have_missed(key)
    if make(label, key=key, on_click=run, **options) and missed:
        catch_up(run)


def menu(
    state: State, label: str, items: Sequence[str], act: Callable[[str], None], **options: Any
) -> None:
    key = state.key(label)
    run = callback(state, lambda: act(st.session_state[key]))
    missed = session.current().may_have_missed(key)
    if st.menu_button(label, items, key=key, on_click=run, **options) and missed:
        catch_up(run)


def form(state: State, numbers: Mapping[str, int], actions: Mapping[str, Callable]) -> None:
    """Whole numbers, and buttons for them. In a form, a tap takes what has just been typed."""
    with (
        st.form(state.key(f"form_{[*numbers]}"), border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        for label, first in numbers.items():
            st.number_input(label, value=first, key=state.key(label), width=140)
        for label, act in actions.items():
            button(state, label, act, make=st.form_submit_button)


def tabs(state: State, labels: Sequence[str]) -> Sequence[Any]:
    names = {label: label.lower().replace(" ", "_") for label in labels} | {labels[0]: ""}
    shown = next((label for label in labels if names[label] == state.screen.tab), labels[0])
    key = state.key("tabs")
    run = callback(state, lambda: state.update(tab=names[st.session_state[key]]))
    missed = session.current().may_have_missed(key) and shown == labels[0]
    if not missed and st.session_state.get(key) != shown:
        st.session_state[key] = shown
    made = st.tabs(labels, key=key, on_change=run)
    if missed and st.session_state[key] != shown:
        catch_up(run)
    return made


def setting(state: State, *names: str) -> None:
    """The widget for each named setting."""
    for name in names:
        control, value = state.screen.control(name), getattr(state.screen, name)
        if all(high - low == 1 for low, high in pairwise(control.stops)):  # nothing lies between
            widget(state, name, control, value, _setter(state, name))
            continue
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            widget(state, name, control, value, _setter(state, name))
            _box(state, name)


def _box(state: State, name: str) -> None:
    """For a value between a slider's stops."""

    def apply(text: str) -> None:
        if text.strip():
            state.receive(Report(name="set", setting=name, typed=text[:100]))

    label = Control(f"Type a value: {state.screen.control(name).label}")
    hidden = {"placeholder": "type", "label_visibility": "collapsed", "width": 70}
    widget(state, f"{name}_typed", label, "", apply, **hidden)


def _setter(state: State, name: str) -> Callable[[Any], None]:
    return lambda value: state.update(**{name: value})


def widget(
    state: State,
    name: str,
    control: Control,
    value: Any,
    apply: Callable[[Any], object],
    **options: Any,
) -> None:
    """Show `value` in the widget that suits it, and `apply` the viewer's change."""
    key, shown = state.key(name), list(value) if isinstance(value, tuple) else value
    run = callback(state, lambda: apply(st.session_state[key]))
    missed = session.current().may_have_missed(key)
    if not missed and st.session_state.get(key) != shown:
        st.session_state[key] = shown
    make = _widget_for(control, value)
    chosen = make(control.label, key=key, help=control.help or None, on_change=run, **options)
    if missed and chosen != shown:
        catch_up(run)


def _widget_for(control: Control, value: Any) -> Callable[..., Any]:
    listed: dict[str, Any] = {"options": list(control.choices), "format_func": control.describe}
    if isinstance(value, bool):
        return partial(st.toggle, value=value)
    if isinstance(value, tuple):
        return partial(st.pills, default=list(value), selection_mode="multi", **listed)
    if control.choices:
        index = listed["options"].index(value)
        return partial(st.selectbox, index=index, filter_mode=None, **listed)
    if isinstance(value, str):
        return partial(st.text_input, value=value)
    if not control.stops:
        low, high = map(type(value), control.limits or (0, 0))
        style = "%d" if isinstance(value, int) else "%g"
        return partial(st.number_input, min_value=low, max_value=high, value=value, format=style)
    stops = sorted({*control.stops, value})  # a link may hold a value between two stops
    return partial(
        st.select_slider,
        options=stops,
        value=value,
        format_func=lambda stop: control.words.get(stop) or number(stop, 12),
    )


def presets(
    state: State, label: str, options: Mapping[str, Mapping[str, Any]], keep: tuple[str, ...] = ()
) -> str:
    """Choose among named sets of changes; returns the one on screen, if any.

    Settings named in `keep` stay as they are, unless a set has its own value for them.
    """
    screen, keep = state.screen, (*keep, "pin")
    current = next(
        (
            name
            for name, changes in options.items()
            if not screen.differences(screen.replace(**state.restarting(changes, keep)))
        ),
        "",
    )
    choices = {name: name for name in options} | ({} if current else {_OWN: "Your own"})

    def choose(name: str) -> None:
        if name != _OWN:
            state.restart(options[name], keep)

    widget(state, "preset", Control(label, choices=choices), current or _OWN, choose)
    return current


def ground(state: State, name: str, *made_on_it: str) -> None:
    """Choose a dataset or map. With the viewer's work on it, choosing it again takes that off."""
    screen = state.screen
    control, chosen = screen.control(name), screen.shown(name)
    made = {work: getattr(screen, work) for work in made_on_it if getattr(screen, work)}
    if made:
        all_own = any(isinstance(work, tuple) or is_cleared(work) for work in made.values())
        label = "Your own" if all_own else f"{control.describe(chosen)}, drawn on"
        control, chosen = replace(control, choices={**control.choices, _OWN: label}), _OWN

    def choose(choice: str) -> None:
        if choice != _OWN:
            state.replace(
                **{**screen.defaults(*made_on_it), **state.screen.setting_to(name, choice)}
            )

    widget(state, name, control, chosen, choose)


def hidden_layers(state: State, fewest: int, most: int) -> None:
    """The depth, and each layer's own width."""

    def deepen(depth: int) -> None:
        last = state.screen.hidden[-1:] or type(state.screen)().hidden
        state.update(hidden=(state.screen.hidden + last * depth)[:depth])

    depths = Control("Hidden layers", stops=even_stops(fewest, most))
    widget(state, "depth", depths, len(state.screen.hidden), deepen)
    widths = even_stops(1, state.screen.control("hidden").stops[-1])
    for layer in range(len(state.screen.hidden)):
        item(state, "hidden", layer, Control(f"Layer {layer + 1}", stops=widths))


def item(state: State, name: str, at: int, control: Control) -> None:
    """The widget for one number in a tuple setting."""

    def apply(value: float) -> None:
        values = list(getattr(state.screen, name))
        values[at : at + 1] = [value]
        state.update(**{name: values})

    widget(state, f"{name}_{at}", control, getattr(state.screen, name)[at], apply)

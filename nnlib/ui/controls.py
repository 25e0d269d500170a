"""Widgets made from settings' declarations."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from nnlib.settings import Control, even_stops
from nnlib.ui.state import State
from nnlib.wording import number


def setting(state: State, *names: str) -> None:
    """The widget for each named setting."""
    for name in names:
        value = getattr(state.screen, name)
        widget(state.key(name), state.screen.control(name), value, _setter(state, name))


def _setter(state: State, name: str) -> Callable[[Any], None]:
    return lambda value: state.update(**{name: value})


def widget(
    key: str, control: Control, value: Any, apply: Callable[[Any], None], **options: Any
) -> None:
    """Show `value` in the widget that suits it, and `apply` the viewer's change."""
    shown = list(value) if isinstance(value, tuple) else value
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    options |= {
        "key": key,
        "help": control.help or None,
        "on_change": lambda: apply(st.session_state[key]),
    }

    if isinstance(value, bool):
        st.toggle(control.label, **options)
    elif isinstance(value, tuple):
        st.pills(
            control.label,
            control.choices,
            selection_mode="multi",
            format_func=control.describe,
            **options,
        )
    elif control.choices:
        st.selectbox(
            control.label,
            control.choices,
            format_func=control.describe,
            filter_mode=None,
            **options,
        )
    elif control.stops:
        stops = sorted({*control.stops, value})  # a link may hold a value between two stops
        st.select_slider(control.label, stops, format_func=lambda stop: number(stop, 12), **options)
    else:
        low, high = map(type(value), control.limits or (0, 0))
        st.number_input(
            control.label, low, high, format="%d" if isinstance(value, int) else "%g", **options
        )


def presets(
    state: State, label: str, options: Mapping[str, Mapping[str, Any]], keep: tuple[str, ...] = ()
) -> str:
    """Choose among named sets of changes; returns the one on screen, if any.

    Settings named in `keep` stay as they are, unless a set has its own value for them.
    """
    kept = {name: getattr(state.screen, name) for name in (*keep, "pin")}
    current = next(
        (name for name, changes in options.items() if state.shows({**kept, **changes})), ""
    )
    choices = {name: name for name in options} | ({} if current else {"": "Your own"})
    widget(
        state.key("preset"),
        Control(label, choices=choices),
        current,
        lambda name: state.restart({**kept, **options[name]}) if name else None,
    )
    return current


def hidden_size(state: State) -> None:
    """One width for every hidden layer."""
    hidden = state.screen.hidden
    widget(
        state.key("hidden"),
        state.screen.control("hidden"),
        max(hidden, default=1),
        lambda size: state.update(hidden=(size,) * max(1, len(state.screen.hidden))),
    )


def hidden_layers(state: State, fewest: int, most: int) -> None:
    """The depth, and each layer's own width."""
    hidden, widths = state.screen.hidden, state.screen.control("hidden")

    def deepen(depth: int) -> None:
        last = state.screen.hidden[-1:] or type(state.screen)().hidden
        state.update(hidden=(state.screen.hidden + last * depth)[:depth])

    def resizer(layer: int) -> Callable[[int], None]:
        return lambda size: state.update(hidden=(*hidden[:layer], size, *hidden[layer + 1 :]))

    widget(
        state.key("depth"),
        Control("Hidden layers", stops=even_stops(fewest, most)),
        len(hidden),
        deepen,
    )
    for layer, size in enumerate(hidden):
        control = Control(f"Layer {layer + 1}", stops=even_stops(1, widths.stops[-1]))
        widget(state.key(f"layer_{layer}"), control, size, resizer(layer))

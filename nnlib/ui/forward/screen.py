"""What the forward propagation page shows, and its controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import streamlit as st

from nnlib import forward
from nnlib.settings import Control
from nnlib.stage import forward as stage
from nnlib.stage.packing import pack
from nnlib.ui import controls
from nnlib.ui.state import State, Talk


class Screen(forward.Settings, Talk):
    practice: Annotated[bool, Control("Practice", "Hide the values, and work them out.")] = False

    @property
    def is_random(self) -> bool:
        """Whether the seed fills in any weights."""
        pairs = zip(self.layers, self.replace(seed=self.seed ^ 1).layers, strict=True)
        return any((ours.weights != other.weights).any() for ours, other in pairs)


def preview() -> bytes:
    return pack(stage.scene(traced(forward.Settings(depth=1))), still=True)


def traced(settings: forward.Settings) -> forward.Trace:
    return forward.trace(forward.model(settings), settings.inputs)


def item_widgets(state: State[Screen], name: str, noun: str) -> None:
    """A widget for each number in a tuple setting."""
    declared = state.screen.control(name)

    def setter(at: int) -> Callable[[float], None]:
        def apply(value: float) -> None:
            values = getattr(state.screen, name)
            state.update(**{name: (*values[:at], value, *values[at + 1 :])})

        return apply

    for at, value in enumerate(getattr(state.screen, name)):
        control = replace(declared, label=f"{noun} {at}", help="")
        controls.widget(state.key(f"{name}_{at}"), control, value, setter(at))


def network_controls(state: State[Screen]) -> None:
    examples = {example.label: example for example in forward.EXAMPLES.values()}
    changes = {label: example.changes for label, example in examples.items()}
    if shown := controls.presets(state, "Example", changes, keep=("practice",)):
        st.caption(examples[shown].credit)
    controls.setting(state, "activation", "output_activation")

"""What the forward propagation page shows, and its controls."""

from dataclasses import replace
from typing import Annotated, ClassVar

import streamlit as st
from pydantic import Field

from nnlib import forward
from nnlib.forward.view.scene import scene
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.ui import controls
from nnlib.ui.screen import BaseScreen, Work
from nnlib.ui.state import State

_NETWORK = "inputs", "width", "depth", "weights", "activation", "output_activation", "seed"


class Screen(forward.Settings, BaseScreen):
    WORK: ClassVar = {
        "weights": Work("weights"),
        "rows": Work("rows"),
        "answers": Work("answers", rests_on=_NETWORK),
    }
    VIEWING: ClassVar = (*BaseScreen.VIEWING, "practice")

    practice: Annotated[bool, Control("Practice", "Hide the values, and work them out.")] = False
    answers: Annotated[  # as typed, node by node, between semicolons
        str, Field(max_length=2_000), Control("Practice answers")
    ] = ""

    @property
    def own_work(self) -> list[str]:
        ready_made = [example.changes for example in forward.EXAMPLES.values()]
        ready_made.append(forward.exercise(self, self.seed))
        return [
            name
            for name in super().own_work
            if all(getattr(self, name) != changes.get(name) for changes in ready_made)
        ]

    @property
    def is_random(self) -> bool:
        """Whether the seed fills in any weights."""
        pairs = zip(self.layers, self.replace(seed=self.seed ^ 1).layers, strict=True)
        return any((ours.weights != other.weights).any() for ours, other in pairs)


def preview() -> bytes:
    return pack(scene(traced(forward.Settings(depth=1))), still=True)


def traced(settings: forward.Settings) -> forward.Trace:
    return forward.trace(forward.model(settings), settings.inputs)


def item_widgets(state: State[Screen], name: str, noun: str) -> None:
    """A widget for each number in a tuple setting."""
    for at in range(len(getattr(state.screen, name))):
        control = replace(state.screen.control(name), label=f"{noun} {at}", help="")
        controls.item(state, name, at, control)


def network_controls(state: State[Screen]) -> None:
    examples = {example.label: example for example in forward.EXAMPLES.values()}
    changes = {label: example.changes for label, example in examples.items()}
    if shown := controls.presets(state, "Example", changes):
        st.caption(examples[shown].credit)
    controls.setting(state, "activation", "output_activation")

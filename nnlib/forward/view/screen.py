"""What the forward propagation page shows, and its controls."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

import numpy as np
import streamlit as st
from pydantic import Field

from nnlib import forward
from nnlib.engine.blueprint import Layer
from nnlib.forward.settings import MAX_WIDTH
from nnlib.forward.view.scene import scene
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.ui import controls
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen, Work
from nnlib.ui.staging import Button
from nnlib.ui.state import State
from nnlib.ui.typed import parse_number

_ENDS = {"inputs": "input", "targets": "output"}  # the settings whose lengths size the network
_NETWORK = "inputs", "width", "depth", "weights", "activation", "output_activation", "seed"
_STEP = "targets", "learning_rate", "loss", "train_biases"
_Answers = Annotated[  # as typed, box by box, between semicolons
    str, Field(max_length=2_000), Control("Practice answers")
]


class Screen(forward.Settings, BaseScreen):
    CAN_PIN: ClassVar = False
    WORK: ClassVar = {
        "weights": Work("weights"),
        "rows": Work("rows"),
        "inputs": Work("inputs", slid=True),
        "answers": Work("answers", rests_on=_NETWORK),
        "backward_answers": Work("answers", rests_on=(*_NETWORK, *_STEP)),
    }
    VIEWING: ClassVar = (*BaseScreen.VIEWING, "practice")

    UNLISTED: ClassVar = (*_STEP, "steps", "view")  # of use only on the backward stage

    view: Annotated[
        str, Control("View", choices={"forward": "Forward", "backward": "Backward"})
    ] = "forward"
    practice: Annotated[bool, Control("Practice")] = False
    answers: _Answers = ""
    backward_answers: _Answers = ""

    @property
    def unlisted(self) -> tuple[str, ...]:
        return ("view",) if self.view == "backward" and not self.practice else self.UNLISTED

    @property
    def own_work(self) -> list[str]:
        if not (changed := super().own_work):  # every run asks, and an exercise is dear to make
            return []
        ready_made = [example.changes for example in forward.EXAMPLES.values()]
        ready_made.append(forward.exercise(self, self.seed))
        if set(self.inputs) <= set(self.control("inputs").stops):
            ready_made.append({"inputs": self.inputs})
        return [
            name
            for name in changed
            if all(getattr(self, name) != changes.get(name) for changes in ready_made)
        ]

    @property
    def is_random(self) -> bool:
        """Whether the seed fills in any weights."""
        pairs = zip(self.layers, self.replace(seed=self.seed ^ 1).layers, strict=True)
        return any((ours.weights != other.weights).any() for ours, other in pairs)

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        match report.name, report.ids:
            case "input", (at,):
                return self.setting_to(f"inputs.{at}", _number_in(report, "The input"))
            case "weight", (index, node, place):
                layers = self.layers
                table = np.column_stack(layers[index][::-1])
                table[node, place] = _number_in(report, "The weight" if place else "The bias")
                layers[index] = Layer(table[:, 1:], table[:, 0])
                return {"weights": self.with_layers(layers)}
            case "add", () if report.setting in _ENDS:
                return {report.setting: (*getattr(self, report.setting), 1)}
            case "remove", () if report.setting in _ENDS:
                return {report.setting: getattr(self, report.setting)[:-1]}
        return super().changes_for(report)


def _number_in(report: Report, name: str) -> float:
    return parse_number(report.value if report.typed is None else report.typed, name)


def other_view(screen: Screen) -> Button:
    report = {"name": "set", "setting": "view"}
    if screen.view == "backward":
        return Button("Forward only", report | {"value": "forward"}, "Edit and resize the network.")
    return Button(
        "Backpropagate", report | {"value": "backward"}, "Send the error back, and learn."
    )


def buttons(screen: Screen) -> Iterator[Button]:
    yield other_view(screen)
    for setting, noun in _ENDS.items():
        size = len(getattr(screen, setting))
        for sign, name, possible in ("+", "add", size < MAX_WIDTH), ("−", "remove", size > 1):
            report = {"name": name, "setting": setting} if possible else None
            yield Button(f"{sign} {noun}", report, f"{name.capitalize()} an {noun}.")


def preview() -> bytes:
    return pack(scene(forward.trace(forward.Settings(depth=1))), still=True)


def network_controls(state: State[Screen]) -> None:
    examples = {example.label: example for example in forward.EXAMPLES.values()}
    changes = {label: example.changes for label, example in examples.items()}
    if shown := controls.presets(state, "Example", changes, keep=("view",)):
        st.caption(examples[shown].credit)
    controls.setting(state, "activation", "output_activation")

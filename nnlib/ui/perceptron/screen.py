"""What the perceptron page shows, and its controls."""

from typing import Any

import streamlit as st

from nnlib import perceptron
from nnlib.data import Dataset
from nnlib.settings import Control
from nnlib.stage import perceptron as stage
from nnlib.stage.packing import pack
from nnlib.ui import controls, own_data, uploads
from nnlib.ui.state import State, Talk


class Screen(perceptron.Settings, Talk):
    @property
    def is_random(self) -> bool:
        return self.order == "shuffled" or (self.dataset in ("clouds", "many") and not self.points)


def preview() -> bytes:
    return pack(stage.scene(perceptron.train()), still=True)


def request(state: State, screen: Screen) -> tuple[perceptron.Settings, Dataset | None, Any]:
    """The arguments of `train`. Start weights made for other data wait until it is back."""
    settings, table = screen.part(perceptron.Settings), own_data.dataset(state)
    if len(settings.start) != 1 + (settings.width if table is None else table.points.shape[1]):
        settings = settings.replace(start=())
    positive = state.private.get("positive")
    return settings, table, positive if table is not None and positive in table.classes else None


def data_controls(state: State[Screen]) -> None:
    screen = state.screen
    uploads.switch(state, "table", "Use your table")
    if own_data.dataset(state) is None:
        controls.widget(
            state.key("dataset"),
            screen.control("dataset"),
            screen.dataset,
            lambda name: state.update(dataset=name, points=(), drawing=""),
        )
        if screen.points:
            st.button(
                "Drop your edits to the points",
                on_click=lambda: state.update(points=(), drawing=""),
            )
        elif screen.dataset in ("clouds", "many"):
            controls.setting(state, "gap", *["coordinates"] * (screen.dataset == "many"))
    controls.setting(state, "order")
    st.button("Start from zero weights", on_click=lambda: _start_from_zero(state))


def positive_class(state: State[Screen]) -> None:
    if (table := own_data.dataset(state)) is not None:
        names = {str(name): name for name in table.classes}
        chosen = request(state, state.screen)[2]
        controls.widget(
            state.key("positive"),
            Control("Positive class", choices={name: name for name in names}),
            str(table.classes[-1] if chosen is None else chosen),
            lambda name: state.private.update(positive=names[name]),
        )


def _start_from_zero(state: State[Screen]) -> None:
    table = own_data.dataset(state)
    state.update(
        start=(0,) * (1 + (state.screen.width if table is None else table.points.shape[1]))
    )

"""What the classifier page shows, and its controls."""

from typing import Annotated

import streamlit as st
from pydantic import Field

from nnlib import classifier
from nnlib.classifier import export
from nnlib.classifier.editing import Neuron, WeightEdit
from nnlib.classifier.experiments import PRESETS
from nnlib.classifier.settings import MAX_DEPTH
from nnlib.settings import Control
from nnlib.stage import classifier as stage
from nnlib.stage.packing import pack
from nnlib.ui import controls, own_data, uploads
from nnlib.ui.page import Page
from nnlib.ui.state import State, Talk
from nnlib.ui.work import Done

EDITED = (-1_000_000, 1_000_000)


class Screen(classifier.Settings, Talk):
    hard: Annotated[bool, Control("Hard boundary")] = False
    show_test: Annotated[bool, Control("Show test points")] = True
    edits: Annotated[
        tuple[WeightEdit, ...], Field(max_length=200), Control("Edited weights", limits=EDITED)
    ] = ()
    off: Annotated[
        tuple[Neuron, ...], Field(max_length=400), Control("Neurons off", limits=(0, 1_000))
    ] = ()


def preview() -> bytes:
    return pack(stage.scene(classifier.train()), still=True)


def loaded_file(state: State, screen: Screen) -> Done[bytes] | None:
    """A loaded model stands in for training until a setting or the data changes."""
    file, settings, dataset = uploads.current(state, "model") or (None, None, None)
    return (
        file
        if settings == screen.part(classifier.Settings).changes()
        and dataset is own_data.dataset(state)
        else None
    )


def run_of(page: Page[Screen], screen: Screen) -> Done[classifier.Run]:
    request = screen.part(classifier.Settings), own_data.dataset(page.state)
    file = loaded_file(page.state, screen)
    run = (
        page.compute(export.load, file, *request)
        if file
        else page.compute(classifier.train, *request)
    )
    return (
        page.compute(classifier.edit, run, screen.edits, screen.off)
        if screen.edits or screen.off
        else run
    )


def data_controls(state: State[Screen]) -> None:
    uploads.switch(state, "table", "Use your table")
    if own_data.dataset(state) is None:
        controls.presets(state, "Preset", PRESETS)
        controls.setting(
            state,
            "dataset",
            *["classes"] * (state.screen.dataset == "many_clouds"),
            "noise",
            "points",
        )
    controls.setting(state, "train_share")
    st.button(
        "New sample", on_click=lambda: state.update(sample=(state.screen.sample + 1) % 1_000_000)
    )
    controls.setting(state, "show_test", "hard")


def network_controls(state: State[Screen]) -> None:
    table = own_data.dataset(state)
    if table is None or table.points.shape[1] == 2:
        controls.setting(state, "inputs")
    controls.setting(state, "activation", "start")
    controls.hidden_layers(state, 0, MAX_DEPTH)


def training_controls(state: State[Screen]) -> None:
    controls.setting(state, "optimizer", "loss", "batch_size", "l1", "l2", "decay")

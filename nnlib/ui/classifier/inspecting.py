"""Looking inside the trained network, and changing it by hand."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from nnlib import classifier, forward
from nnlib.engine.blueprint import sizes_of, to_module
from nnlib.stage import forward as stage
from nnlib.stage.packing import pack
from nnlib.ui import player, showing
from nnlib.ui.classifier.screen import EDITED, Screen
from nnlib.ui.state import State
from nnlib.wording import count, number, vector


def picks(state: State[Screen], run: classifier.Run) -> dict[str, Callable[..., None]]:
    """What a click on each kind of item on the stage does."""

    def open_point(row: int) -> None:
        state.private["point"] = row

    def open_edge(*edge: int) -> None:
        state.private["edge"] = edge

    return {"point": open_point, "edge": open_edge, "neuron": partial(_switch, state, run)}


def dialogs(state: State[Screen], run: classifier.Run) -> None:
    if (row := state.private.pop("point", None)) is not None and row < len(run.problem.dataset):
        _arithmetic(run, row)
    elif (edge := state.private.pop("edge", None)) and _has_edge(run, *edge):
        _edit_weight(state, run, edge)


def undo_button(state: State[Screen]) -> None:
    if edits := len(state.screen.edits) + len(state.screen.off):
        st.button(
            f"Undo {count(edits, 'edit')} to the network",
            on_click=lambda: state.update(edits=(), off=()),
        )


def fold(state: State[Screen], run: classifier.Run) -> None:
    """What clicks on the stage do, for the keyboard, and for neurons that the stage leaves out."""
    sizes = sizes_of(run.layers)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = st.number_input("Point", 1, max(1, len(run.problem.dataset)), width=140)
        st.button("Show its arithmetic", on_click=picks(state, run)["point"], args=[row - 1])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layer = st.number_input("Layer", 0, len(sizes) - 2, width=140) + 1
        at = st.number_input("Node", 0, sizes[layer] - 1, width=140)
        source = st.number_input("Its input", 0, sizes[layer - 1] - 1, width=140)
        st.button("Edit this weight", on_click=picks(state, run)["edge"], args=[layer, at, source])
        switch = f"Switch the node {'on' if (layer, at) in state.screen.off else 'off'}"
        st.button(
            switch, on_click=_switch, args=[state, run, layer, at], disabled=layer == len(sizes) - 1
        )


def _has_edge(run: classifier.Run, layer: int, at: int, source: int) -> bool:
    sizes = sizes_of(run.layers)
    return 0 < layer < len(sizes) and at < sizes[layer] and source < sizes[layer - 1]


def _switch(state: State[Screen], run: classifier.Run, layer: int, at: int) -> None:
    if layer < len(run.layers):
        state.update(off=sorted(set(state.screen.off) ^ {(layer, at)}))


@st.dialog("This point's arithmetic", width="large")
def _arithmetic(run: classifier.Run, row: int) -> None:
    problem, dataset = run.problem, run.problem.dataset
    inputs = problem.inputs(dataset.points[row : row + 1])[0]
    trace = forward.trace(to_module(run.layers, run.settings.activation).double(), inputs)
    if dataset.regression:
        verdict = f"has the value {number(dataset.labels[row])}"
    else:
        predicted = min(problem.predicted(run.outputs)[row], len(dataset.classes) - 1)
        rule = (
            "the highest output"
            if problem.outputs > 1
            else f"whether the output is above {problem.threshold}"
        )
        verdict = f"is {dataset.labels[row]}. Going by {rule}, "
        verdict += f"the network says {dataset.classes[predicted]}"
    scaled = " Its inputs are scaled first." * dataset.from_table
    st.text(f"Point {row + 1:,} at {vector(dataset.points[row])} {verdict}.{scaled}")
    player.show("arithmetic", pack(stage.scene(trace, input_names=problem.input_names)))
    showing.formulas(trace)


@st.dialog("Edit a trained weight")
def _edit_weight(state: State[Screen], run: classifier.Run, edge: tuple[int, int, int]) -> None:
    layer, at, source = edge
    weight = float(np.clip(run.layers[layer - 1].weights[at, source], *EDITED))
    with st.form("weight", border=False):
        low, high = map(float, EDITED)
        value = st.number_input("Weight", low, high, round(weight, 5), step=0.1, format="%g")
        if st.form_submit_button("Apply", type="primary"):
            others = [edit for edit in state.screen.edits if edit[:3] != edge]
            state.update(edits=[*others, (*edge, value)])
            st.rerun()

"""Looking inside the trained network, and changing it by hand."""

import numpy as np
import streamlit as st

from nnlib import classifier
from nnlib.classifier.view.screen import EDITED, Screen
from nnlib.engine import blocks, tracing
from nnlib.engine.blueprint import sizes_of
from nnlib.engine.fitting import snapshots
from nnlib.errors import InputError
from nnlib.stage import arithmetic
from nnlib.stage.packing import pack
from nnlib.ui import controls, failures, player, predicting, showing
from nnlib.ui.reports import Report
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.wording import factor, number, numeral, vector


def dialogs(state: State[Screen], run: classifier.Run) -> None:
    """Open what was clicked, as it was at the step on screen."""
    if click := state.dialog:
        frame = -1 if click.at < 0 else int(np.searchsorted(run.steps, click.at, "right")) - 1
        match click.name, click.ids:
            case "point", (row,) if row < len(run.problem.dataset):
                _arithmetic(state.screen, run, row, frame)
            case "edge", (layer, at, source) if _has_edge(run, layer, at, source):
                _edit_weight(state, run, (layer, at, source), frame)
        state.dialog = None


def fold(state: State[Screen], run: classifier.Run) -> None:
    """What clicks on the stage do, for the keyboard, and for neurons that the stage leaves out."""
    sizes, rows = sizes_of(run.layers), len(run.problem.dataset)

    def typed(label: str, first: int, amount: int) -> int:
        if not first <= (value := st.session_state[state.key(label)]) < first + amount:
            raise InputError(f"{label} must be between {first} and {first + amount - 1:,}.")
        return value - first

    def show_point() -> None:
        state.receive(Report(name="point", ids=(typed("Point", 1, rows),)))

    def edit_weight() -> None:
        layer = typed("Layer", 0, len(sizes) - 1) + 1
        ids = layer, typed("Node", 0, sizes[layer]), typed("Its input", 0, sizes[layer - 1])
        state.receive(Report(name="edge", ids=ids))

    def switch_node() -> None:
        layer = typed("Layer", 0, len(sizes) - 2) + 1
        state.receive(Report(name="neuron", ids=(layer, typed("Node", 0, sizes[layer]))))

    st.caption("These act on the network at the end of training.")
    if rows:
        controls.form(state, {"Point": 1}, {"Show its arithmetic": show_point})
    actions = {"Edit this weight": edit_weight}
    if len(sizes) > 2:
        actions["Switch the node off or on"] = switch_node
    controls.form(state, {"Layer": 0, "Node": 0, "Its input": 0}, actions)


def _has_edge(run: classifier.Run, layer: int, at: int, source: int) -> bool:
    sizes = sizes_of(run.layers)
    return 0 < layer < len(sizes) and at < sizes[layer] and source < sizes[layer - 1]


@st.dialog("This point's arithmetic", width="large")
@failures.explained()
def _arithmetic(screen: Screen, run: classifier.Run, row: int, frame: int) -> None:
    problem, dataset = run.problem, run.problem.dataset
    point = dataset.points[row : row + 1]
    layers = snapshots(run.history, frame)
    model = blocks.from_layers(layers, run.settings.activation)
    trace = tracing.trace(model, problem.inputs(point)[0])
    if run.steps[frame] == run.steps[-1]:
        trace = trace.switched_off([(layer - 1, at) for layer, at in screen.off])
    (answer,) = problem.answers(run.values(point, slice(frame, frame + 1 or None))[0])
    network = f"network at step {run.steps[frame]:,}"
    if dataset.regression:
        verdict = (
            f"has the value {number(dataset.labels[row])}. The {network} says {number(answer)}"
        )
    else:
        verdict = f"is {dataset.labels[row]}. Going by {problem.rule}, the {network} says {answer}"
    if dataset.regression and dataset.is_measured:
        (mean,), (spread,) = problem.target_scale
        verdict += f": its output × {numeral(spread)} + {factor(mean)}"
    scaled = " Its inputs are scaled first." if dataset.is_measured else ""
    st.text(f"Point {row + 1:,} at {vector(dataset.points[row])} {verdict}.{scaled}")
    player.show("arithmetic", pack(arithmetic.scene(trace, input_names=problem.input_names)))
    showing.formulas(trace)


def new_row(state: State[Screen], run: classifier.Run) -> None:
    problem, dataset = run.problem, run.problem.dataset
    point = predicting.typed_row(state, dataset, problem.train)[None]
    (answer,) = run.predict(point)
    if dataset.regression:
        predicting.announce(dataset, f"{number(answer)} {dataset.label_unit}".strip())
    else:
        predicting.announce(dataset, str(answer), f"That goes by {problem.rule}.")
    model = blocks.from_layers(run.raw_layers, run.settings.activation)
    trace = tracing.trace(model, problem.unscaled_inputs(point)[0])
    st.caption(f"The arithmetic, in the table's own units. Inputs: {escaped(_inputs(run, point))}.")
    showing.formulas(trace.switched_off([(layer - 1, at) for layer, at in state.screen.off]))


def _inputs(run: classifier.Run, point: np.ndarray) -> str:
    values = zip(run.problem.input_names, run.problem.unscaled_inputs(point)[0], strict=True)
    return "; ".join(f"{name}: {numeral(value)}" for name, value in values)


@st.dialog("Edit a trained weight")
@failures.explained()
def _edit_weight(
    state: State[Screen], run: classifier.Run, edge: tuple[int, int, int], frame: int
) -> None:
    layer, at, source = edge
    weights = run.history[layer - 1].weights[:, at, source]
    if run.steps[frame] < run.steps[-1]:
        st.text(
            f"At step {run.steps[frame]:,} this weight is {number(weights[frame])}. "
            f"At the last step it is {number(weights[-1])}, and an edit applies there."
        )
    with st.form("weight", border=False):
        low, high = map(float, EDITED)
        trained = round(float(np.clip(weights[-1], low, high)), 5)
        value = st.number_input("Weight after training", low, high, trained, step=0.1, format="%g")
        if st.form_submit_button("Apply", type="primary"):
            others = [edit for edit in state.screen.edits if edit[:3] != edge]
            state.update(edits=[*others, (*edge, value)])
            st.rerun()

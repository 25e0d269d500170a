"""The folds below forward propagation's stage."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from nnlib import forward
from nnlib.data.export import to_csv
from nnlib.engine.blueprint import Layer
from nnlib.forward import export
from nnlib.forward.view import charts
from nnlib.ui import grids, showing, uploads, work
from nnlib.ui.state import State
from nnlib.wording import number, numeral


def formulas(settings: forward.Settings, trace: forward.Trace) -> None:
    lines, picture = st.columns([3, 2])
    with lines:
        showing.formulas(trace)
    with picture:
        showing.chart(work.compute(charts.surface, settings).value, "surface")


def edit(state: State, trace: forward.Trace) -> None:
    def setter(index: int) -> Callable[[grids.Rows], None]:
        def apply(rows: grids.Rows) -> None:
            layers, table = state.screen.layers, np.array(rows)
            layers[index] = Layer(table[:, 1:], table[:, 0])
            state.update(weights=state.screen.with_layers(layers))

        return apply

    sources = state.screen.names[0]
    grids.grid(
        state,
        "Inputs",
        [state.screen.inputs],
        sources,
        lambda rows: state.update(inputs=rows[0]),
        ["value"],
    )
    for index, layer in enumerate(trace.layers):
        rows = np.column_stack([layer.biases, layer.weights]).tolist()
        title = "Output layer" if layer is trace.layers[-1] else f"Hidden layer {index}"
        grids.grid(state, title, rows, ["bias", *sources], setter(index), layer.names)
        sources = layer.names


def matrices(trace: forward.Trace) -> None:
    def matrix(values: np.ndarray) -> str:
        rows = (
            " & ".join(numeral(value) for value in row) for row in values.reshape(len(values), -1)
        )
        return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"

    for layer in trace.layers:
        sums = f"{matrix(layer.weights)} {matrix(layer.inputs)} + {matrix(layer.biases)}"
        sums += f" = {matrix(layer.sums)}"
        activated = rf" \xrightarrow{{\text{{{layer.activation}}}}} {matrix(layer.values)}"
        st.latex(sums + activated if layer.activation else sums)


def many_rows(state: State) -> None:
    screen = state.screen
    given, results = st.columns([1, 2])
    with given:
        rows = screen.all_rows[1:].tolist()
        grids.grid(
            state,
            "More input rows",
            rows,
            state.screen.names[0],
            lambda rows: state.update(rows=_with_hidden_inputs(rows, state.screen.rows)),
        )
    names, columns = zip(*export.row_columns(screen), strict=True)
    results.caption("Every node, for the sliders' row and then the others")
    showing.table(
        results, names, [[number(value, 6) for value in row] for row in np.transpose(columns)]
    )


def _with_hidden_inputs(rows: grids.Rows, before: tuple) -> grids.Rows:
    """An unchanged row keeps the numbers that the network has no inputs for just now."""
    whole = {row[: len(rows[0])]: list(row) for row in before} if rows else {}
    return [whole.get(tuple(row), row) for row in rows]


def take_home(state: State) -> None:
    settings = state.screen.part(forward.Settings)
    showing.downloads(
        {
            "rows.csv": lambda: to_csv(export.row_columns(settings)),
            "history.csv": lambda: export.history_csv(settings),
            "network.pth": lambda: export.model_bytes(settings),
            "network.py": lambda: export.script(settings),
        }
    )
    uploads.weights(
        state,
        "weights",
        "Load a saved network",
        lambda file: state.update(**export.changes_from(file.value, state.screen)),
    )


def code(settings: forward.Settings) -> None:
    st.code(export.script(settings, brief=True))

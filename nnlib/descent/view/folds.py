"""The folds below the descent's stage."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from nnlib import descent
from nnlib.charts import figures
from nnlib.data.export import dataset_csv
from nnlib.descent import explanation, export, line
from nnlib.descent.surface import MOST_ROWS, surface_of
from nnlib.descent.view import charts
from nnlib.engine.blueprint import ACTIVATION_LABELS, Layer
from nnlib.ui import own_data, showing, uploads, work
from nnlib.ui.state import State
from nnlib.wording import count, number


def results(runs: Sequence[descent.Run], pinned: Sequence[descent.Run] | None) -> None:
    run = runs[0]
    st.caption(_facts(run), help="The loss is the mean of the squared errors.")
    if run.following:
        showing.chart(figures.with_pinned(charts.losses, runs, pinned), "losses")
        # The surface is slow to draw, so it waits lower down until it is scrolled to.
        if surface := surface_of(run, runs[1:]):
            showing.chart(charts.landscape(surface, runs), "landscape")
    if not run.is_line:
        _neurons(run)


def _facts(run: descent.Run) -> str:
    problem, points = run.problem, count(len(run.problem.train), "point")
    if not len(problem.train):
        return "There are no points yet."
    if run.is_line:
        slope, intercept = line.best(problem)
        ((weights, biases),) = problem.for_own_units([Layer(np.array([[slope]]), intercept[None])])
        return (
            f"Least squares on the {points} gives "
            f"{explanation.equation(weights.item(), biases.item())}. "
            f"Full-batch SGD converges at rates below {number(line.highest_rate(problem), 3)}."
        )
    if not run.following:
        return f"The loss on {points} is {number(run.loss, 3)}."
    sampled = f" (the slice uses {MOST_ROWS})" if len(problem.train) > MOST_ROWS else ""
    return f"It learns from {points}{sampled}, with {len(problem.test):,} held out."


def _neurons(run: descent.Run) -> None:
    hidden, output = run.layers
    activation = ACTIVATION_LABELS[run.settings.activation]
    st.caption(
        f"The output is {number(output.biases[0])} plus each neuron's "
        f"height × {activation}(weight × x + bias). A neuron's place is where that sum is zero."
    )
    rows = [
        (at, *map(number, (-bias / weight if weight else np.nan, height, weight, bias)))
        for at, (weight, bias, height) in enumerate(
            zip(hidden.weights[:, 0], hidden.biases, output.weights[0], strict=True), 1
        )
    ]
    showing.table(st.container(), ["Neuron", "Place", "Height", "Weight", "Bias"], rows)


def take_home(state: State, run: descent.Run) -> None:
    def accept(file: work.Done[bytes]) -> None:
        loaded = export.load(
            file.value, state.screen.part(descent.Settings), own_data.dataset(state)
        )
        uploads.use(state, "model", file, file.key, by_hand=False, **dict(loaded.settings))

    files = {
        "data.csv": lambda: dataset_csv(run.problem.dataset, run.problem.test, run.problem.train),
        "history.csv": lambda: export.history_csv(run),
        "descent.pth": lambda: export.model_bytes(run),
    }
    has_points = len(run.problem.train) > 0
    showing.downloads(files | {"descent.py": lambda: export.script(run)} if has_points else files)
    uploads.weights(state, "model", "Load a saved curve", accept)


def code(run: descent.Run) -> None:
    st.code(export.script(run, brief=True))

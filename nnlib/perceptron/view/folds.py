"""The folds below the perceptron's stage."""

from functools import partial

import numpy as np
import streamlit as st

from nnlib import perceptron
from nnlib.charts import figures
from nnlib.data import Dataset
from nnlib.data.drawing import CLEARED
from nnlib.data.export import dataset_csv
from nnlib.errors import InputError
from nnlib.perceptron import export
from nnlib.perceptron.problem import pose
from nnlib.perceptron.settings import MAX_TYPED_POINTS
from nnlib.perceptron.view import charts
from nnlib.perceptron.view.screen import MOST_CLASSES, request
from nnlib.ui import controls, grids, own_data, predicting, showing, uploads, work
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.ui.typed import parse_number
from nnlib.wording import count, number, numeral, products, vector

_MOST_UPDATES, _MOST_TYPED_NUMBERS = 200, 1_000


def results(run: perceptron.Run, pinned: perceptron.Run | None, outcome: str) -> None:
    st.caption(f"{outcome} The best weights are {vector(run.weights)}.")
    picture, table = st.columns(2)
    with picture:
        showing.chart(charts.boundary(run), "boundary")
        showing.chart(figures.with_pinned(charts.mistakes, run, pinned), "mistakes")
    steps = perceptron.steps_of(run, np.flatnonzero(run.history.mistakes)[:_MOST_UPDATES] + 1)
    first = f"The first {len(steps)} of " if len(steps) < run.updates else ""
    table.caption(f"{first}{count(run.updates, 'update')}. Weights read bias first.")
    rows = [
        (
            step.number,
            vector(run.problem.dataset.points[step.row]),
            f"{step.label:+}",
            number(step.total),
            vector(run.problem.in_own_units(step.after)),
        )
        for step in steps
    ]
    showing.table(table, ["Step", "Point", "Label", "Sum", "New weights"], rows)


def orders(state: State) -> None:
    settings, table, positive = request(state, state.screen)
    settings = settings.replace(**state.screen.defaults("steps", "order"))  # which play no part
    try:
        tried = work.compute(perceptron.random_orders, settings, table, positive, status=st.empty())
    except InputError as reason:  # a fact about the points, and no mistake of the viewer's
        st.caption(str(reason))
        return
    updates, solved, limit = tried.value
    said = [
        f"The same points and start weights, shuffled anew for each pass, {len(updates)} times."
    ]
    if solved.any():
        fewest, middle, most = map(number, np.percentile(updates[solved], [0, 50, 100]))
        said.append(f"Updates needed: fewest {fewest}, median {middle}, most {most}.")
    if unsolved := int((~solved).sum()):
        said.append(f"Left out: {count(unsolved, 'order')} with no clean pass in {limit:,} steps.")
    st.caption(" ".join(said))
    if solved.any():
        showing.chart(charts.updates_needed(updates[solved]), "orders")


def edit(state: State, run: perceptron.Run) -> None:
    dataset = run.problem.dataset
    names = [f"w{at + 1}" for at in range(run.problem.coordinates)]
    weights, points = st.columns(2)
    with weights:
        grids.grid(
            state,
            "Start weights, for scaled points" if dataset.from_table else "Start weights",
            [run.history.start.tolist()],
            ["bias", *names],
            lambda rows: state.update(start=rows[0]),
            ["start"],
        )
    with points:
        if (
            dataset.from_table
            or len(dataset) > MAX_TYPED_POINTS
            or dataset.points.size > _MOST_TYPED_NUMBERS
        ):
            st.caption(
                "These points cannot be edited here. Download them, and bring them back as a table."
            )
            return
        grids.grid(
            state,
            "Points, in visiting order",
            np.column_stack([dataset.points, dataset.labels]).tolist(),
            [*dataset.feature_names, "label"],
            lambda rows: state.update(points=rows, drawing="" if rows else CLEARED),
            parsers={"label": _parse_label},
        )
        with st.container(horizontal=True):
            for label, change, possible in (
                ("Add a coordinate", 1, dataset.points.size + len(dataset) <= _MOST_TYPED_NUMBERS),
                ("Remove the last coordinate", -1, run.problem.coordinates > 1),
            ):
                act = partial(_change_coordinates, state, change)
                controls.button(state, label, act, disabled=not (possible and len(dataset)))


def _change_coordinates(state: State, change: int) -> None:
    state.update(**state.screen.with_coordinates(change))


def _parse_label(text: object, place: str) -> float:
    """Many textbooks write the negative class as 0."""
    label = parse_number(text, place)
    if label not in (-1, 0, 1):
        raise InputError(f"{place} must be 1 for one class, and -1 or 0 for the other.")
    return label or -1.0


def check_table(dataset: Dataset) -> None:
    pose(perceptron.Settings(), dataset)
    if len(dataset.classes) > MOST_CLASSES:
        raise InputError(
            f"The labels name {len(dataset.classes):,} classes; the limit is {MOST_CLASSES}."
        )


def new_row(state: State, run: perceptron.Run) -> None:
    dataset = run.problem.dataset
    if not predicting.is_wanted(state, dataset):
        return
    point = predicting.typed_row(state, dataset, run.problem.train)
    (answer,), inputs = run.predict(point[None]), np.append(1, point)
    rule = f"A sum above 0 means {escaped(run.problem.side_names[1])}."
    predicting.announce(dataset, answer, rule)
    terms = products(run.weights, inputs, most=len(inputs))
    st.code(f"{terms} = {numeral(run.weights @ inputs)}", language=None, wrap_lines=True)


def take_home(state: State, run: perceptron.Run) -> None:
    showing.downloads(
        {
            "data.csv": lambda: dataset_csv(
                run.problem.dataset, run.problem.test, run.problem.train
            ),
            **predicting.download(state, run.problem.dataset, run.problem.train, run.predict),
            "history.csv": lambda: export.history_csv(run),
            "perceptron.pth": lambda: export.model_bytes(run),
            "perceptron.py": lambda: export.script(run),
        }
    )

    def load(file: work.Done[bytes]) -> None:
        settings = state.screen.part(perceptron.Settings)
        data = own_data.dataset(state), own_data.table(state)
        work.compute(perceptron.load, file, settings, *data)  # or it is refused
        uploads.use(state, "model", file, file.key)

    uploads.weights(state, "model", "Load a saved perceptron", load)


def code(run: perceptron.Run) -> None:
    st.caption("Find the loop, the branch and the variables in `learn`.")
    st.code(export.script(run, brief=True))

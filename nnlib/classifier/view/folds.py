"""The folds below the classifier's stage."""

import streamlit as st

from nnlib import classifier
from nnlib.charts import figures
from nnlib.classifier import export, loading
from nnlib.classifier.problem import pose
from nnlib.classifier.scoring import measure_of
from nnlib.classifier.view import charts, inspecting
from nnlib.data import Dataset
from nnlib.data.export import dataset_csv
from nnlib.ui import own_data, predicting, showing, uploads, work
from nnlib.ui.state import State
from nnlib.wording import count, number


def results(
    state: State, trained: work.Done[classifier.Run], pinned: classifier.Run | None
) -> None:
    run, problem = trained.value, trained.value.problem
    if predicting.is_wanted(state, problem.dataset):
        inspecting.new_row(state, run)
    split = f"{count(len(problem.train), 'training point')}, and none left for a test."
    if len(problem.test):
        split = (
            f"{len(problem.train):,} training and {len(problem.test):,} test points. The test loss "
            f"was lowest, at {number(run.test.losses.min(), 3)}, at step {run.best_step:,}."
        )
    # Each render searches the tab for its first focusable element; this one's help is early.
    st.caption(split, help="The network learns from the training points alone.")
    if problem.dataset.is_measured and len(problem.dataset.columns) > 1:
        falls = work.compute(classifier.reliance, trained, status=st.empty()).value
        showing.chart(charts.reliance(falls, measure_of(problem)), "reliance")
    showing.chart(figures.with_pinned(charts.losses, run, pinned), "losses")
    picture, matrix = st.columns(2)
    with picture:
        showing.chart(charts.boundary(run), "boundary")
    with matrix:
        if problem.dataset.regression and len(problem.train):
            showing.chart(charts.against_true(run), "against_true")
        elif len(problem.test):
            showing.chart(charts.confusion(run), "confusion")


def check_table(dataset: Dataset) -> None:
    pose(classifier.Settings(), dataset)


def take_home(state: State, run: classifier.Run) -> None:
    def accept(file: work.Done[bytes]) -> None:
        settings = state.screen.part(classifier.Settings)
        data = loading.data_of(file.value)
        if own_data.dataset(state) is not None:
            data = {name: data[name] for name in loading.SPLIT if name in data}
        request = settings.replace(**data), own_data.dataset(state), own_data.table(state)
        loaded = work.compute(classifier.load, file, *request).value
        changes = {name: now for name, now in loaded.settings if now != getattr(settings, name)}
        uploads.use(state, "model", file, file.key, **data | changes)

    problem = run.problem
    files = {
        "data.csv": lambda: dataset_csv(problem.dataset, problem.test, problem.train),
        **predicting.download(state, problem.dataset, problem.train, run.predict),
        "history.csv": lambda: export.history_csv(run),
        "classifier.pth": lambda: export.model_bytes(run),
    }
    trained = run.steps[-1] > 0
    showing.downloads(files | {"classifier.py": lambda: export.script(run)} if trained else files)
    if trained:
        edited = state.screen.edits or state.screen.off
        st.caption(
            f"The script repeats the training{', without your edits' if edited else ''}. "
            "It rounds differently, so a long run can drift from this one."
        )
    uploads.weights(state, "model", "Load a saved classifier", accept)


def code(run: classifier.Run) -> None:
    st.code(export.script(run, brief=True))

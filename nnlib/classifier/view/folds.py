"""The folds below the classifier's stage."""

import streamlit as st

from nnlib import classifier
from nnlib.charts import figures
from nnlib.classifier import export
from nnlib.classifier.view import charts
from nnlib.data.export import dataset_csv
from nnlib.ui import own_data, showing, uploads, work
from nnlib.ui.state import State
from nnlib.wording import count, number


def results(run: classifier.Run, pinned: classifier.Run | None) -> None:
    problem = run.problem
    split = f"{count(len(problem.train), 'training point')}, and none left for a test."
    if len(problem.test):
        split = (
            f"{len(problem.train):,} training and {len(problem.test):,} test points. The test loss "
            f"was lowest, at {number(run.test.losses.min(), 3)}, at step {run.best_step:,}."
        )
    # Each render searches the tab for its first focusable element; this one's help is early.
    st.caption(split, help="The network learns from the training points alone.")
    showing.chart(figures.with_pinned(charts.losses, run, pinned), "losses")
    picture, matrix = st.columns(2)
    with picture:
        showing.chart(charts.boundary(run), "boundary")
    if len(problem.test) and not problem.dataset.regression:
        with matrix:
            showing.chart(charts.confusion(run), "confusion")


def take_home(state: State, run: classifier.Run) -> None:
    def accept(file: work.Done[bytes]) -> None:
        dataset = own_data.dataset(state)
        settings = export.load(file.value, state.screen.part(classifier.Settings), dataset).settings
        uploads.use(state, "model", file, file.key, **dict(settings))

    files = {
        "data.csv": lambda: dataset_csv(run.problem.dataset, run.problem.test, run.problem.train),
        "history.csv": lambda: export.history_csv(run),
        "classifier.pth": lambda: export.model_bytes(run),
    }
    trained = run.steps[-1] > 0
    showing.downloads(files | {"classifier.py": lambda: export.script(run)} if trained else files)
    if trained and (state.screen.edits or state.screen.off):
        st.caption("The script repeats the training, without your edits to the network.")
    uploads.weights(state, "model", "Load a saved classifier", accept)


def code(run: classifier.Run) -> None:
    st.caption("The compiled engine does the same, and its tests hold it to these lines.")
    st.code(export.script(run, brief=True))

"""The pages, in the order in which they are taught."""

from typing import NamedTuple

import streamlit as st

from nnlib.ui import memory, turns, warmup

_ROUTED = "routed"


class Lesson(NamedTuple):
    path: str  # its URL path, its file in pages/ and its package in nnlib
    title: str
    summary: str

    @property
    def file(self) -> str:
        return f"pages/{self.path}.py"


LESSONS = (
    Lesson("perceptron", "Perceptron", "One neuron finds a line by correcting its mistakes."),
    Lesson("forward", "Forward propagation", "Neurons in layers: follow every number by hand."),
    Lesson("classifier", "Classifier", "Gradient descent bends the line round a circle."),
    Lesson("car", "DQN car", "No labels, only rewards: a network learns to drive."),
)


def route() -> None:
    memory.keep_small()
    try:
        with turns.in_turn():
            page = _declare()
            st.session_state[_ROUTED] = True
            page.run()
    finally:
        warmup.start([lesson.path for lesson in LESSONS])


def ensure_routed() -> None:
    """A deep link to a new process runs its page without app.py, until pages have been declared."""
    if _ROUTED not in st.session_state:
        _declare()
        st.rerun()


def _declare() -> "st.Page":
    st.set_page_config(page_icon="🧠", layout="wide")
    lessons = (st.Page(each.file, title=each.title, url_path=each.path) for each in LESSONS)
    home = st.Page("pages/home.py", title="Neural Lab", default=True)
    return st.navigation([home, *lessons], position="top")

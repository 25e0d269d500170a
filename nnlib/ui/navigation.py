"""The pages, in the order in which they are taught."""

from typing import Any, NamedTuple

import streamlit as st

from nnlib.ui import failures, memory, session, turns, warmup

_HOME = "pages/home.py"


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
        with turns.in_turn(), failures.explained():
            page = _declare()
            session.current().routed = True
            page.run()
    finally:
        warmup.start([lesson.path for lesson in LESSONS])


def ensure_routed() -> None:
    """A deep link to a new process runs its page without app.py, until pages have been declared."""
    if not session.current().routed:
        _declare()
        st.rerun()


def bar() -> None:
    """Streamlit's own bar drops the query, and one put back later lands on the page just left."""
    with st.container(key="pages", horizontal=True, gap="xxsmall", vertical_alignment="center"):
        st.page_link(_HOME)
        for lesson in LESSONS:
            link(lesson)


def link(lesson: Lesson, **options: Any) -> None:
    """To the lesson as the viewer left it."""
    st.page_link(lesson.file, query_params=session.current().link_to(lesson.path), **options)


def _declare() -> "st.Page":
    st.set_page_config(page_icon="🧠", layout="wide")
    lessons = (st.Page(each.file, title=each.title, url_path=each.path) for each in LESSONS)
    home = st.Page(_HOME, title="Neural Lab", default=True)
    return st.navigation([home, *lessons], position="hidden")

"""The app's pages, and the links between them."""

from typing import Any

import streamlit as st

from nnlib.lessons import LESSONS, Lesson
from nnlib.ui import failures, session
from nnlib.ui.hosting import memory, turns, warmup

_HOME = "pages/home.py"


def route() -> None:
    memory.keep_small()
    try:
        with turns.in_turn(), failures.explained():
            page = _declare()
            session.current().routed = True
            page.run()
    finally:
        warmup.start()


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

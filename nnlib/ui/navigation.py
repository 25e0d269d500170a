"""The app's pages, and the links between them."""

from copy import copy
from functools import cache
from typing import Any

import streamlit as st

from nnlib import talks
from nnlib.lessons import LESSONS, Lesson
from nnlib.ui import courier, failures, session, work
from nnlib.ui.hosting import crowd, tidying, tuning, turns, warmup

_ONWARD: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}


def route() -> None:
    warmup.prepare()
    tuning.apply()
    tidying.start(work.forget, session.end)
    crowd.here.note(session.current().token)
    try:
        with turns.in_turn(), failures.explained():
            page = _declare()
            session.current().routed = True
            courier.rerun_on_reconnection()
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
        st.page_link(_pages()[""])
        for lesson in LESSONS:
            link(lesson)
        st.page_link(_pages()[talks.PATH], query_params=session.current().link_to(talks.PATH))


def link(lesson: Lesson, **options: Any) -> None:
    """To the lesson as the viewer left it."""
    query = session.current().link_to(lesson.path)
    st.page_link(_pages()[lesson.path], query_params=query, **options)


def onward(lesson: Lesson) -> None:
    """The way from the end of a lesson to the next."""
    if later := LESSONS[LESSONS.index(lesson) + 1 :]:
        link(later[0], label=f"Next: {later[0].title}", **_ONWARD)
    else:
        to_talk("challenges", "Next: challenges from every lesson")


def to_talk(name: str, label: str) -> None:
    query = {"talk": name, "screen": "1"}
    st.page_link(_pages()[talks.PATH], label=label, query_params=query, **_ONWARD)


def _declare() -> "st.Page":
    st.set_page_config(page_icon="🧠", layout="wide")
    # Streamlit marks the page that is to run, so each run needs its own.
    return st.navigation([copy(page) for page in _pages().values()], position="hidden")


@cache
def _pages() -> dict[str, "st.Page"]:
    """By path. Making one, or linking to one by its file, asks the disk each time."""
    lessons = (st.Page(each.file, title=each.title, url_path=each.path) for each in LESSONS)
    home = st.Page("pages/home.py", title="Neural Lab", default=True)
    talk = st.Page("pages/talk.py", title="Talks", url_path=talks.PATH)
    return {page.url_path: page for page in (home, *lessons, talk)}

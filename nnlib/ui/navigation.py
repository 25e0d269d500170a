"""The app's pages, and the links between them."""

from typing import Any

import streamlit as st

from nnlib import talks
from nnlib.lessons import LESSONS, Lesson
from nnlib.ui import courier, failures, session, work
from nnlib.ui.hosting import crowd, tidying, turns, warmup

_HOME, _TALK = "pages/home.py", "pages/talk.py"
_ONWARD: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}


def route() -> None:
    warmup.prepare()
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
        st.page_link(_HOME)
        for lesson in LESSONS:
            link(lesson)
        st.page_link(_TALK, query_params=session.current().link_to(talks.PATH))


def link(lesson: Lesson, **options: Any) -> None:
    """To the lesson as the viewer left it."""
    st.page_link(lesson.file, query_params=session.current().link_to(lesson.path), **options)


def onward(lesson: Lesson) -> None:
    """The way from the end of a lesson to the next."""
    if later := LESSONS[LESSONS.index(lesson) + 1 :]:
        link(later[0], label=f"Next: {later[0].title}", **_ONWARD)
    else:
        to_talk("challenges", "Next: challenges from every lesson")


def to_talk(name: str, label: str) -> None:
    st.page_link(_TALK, label=label, query_params={"talk": name, "screen": "1"}, **_ONWARD)


def _declare() -> "st.Page":
    st.set_page_config(page_icon="🧠", layout="wide")
    lessons = (st.Page(each.file, title=each.title, url_path=each.path) for each in LESSONS)
    home = st.Page(_HOME, title="Neural Lab", default=True)
    talk = st.Page(_TALK, title="Talks", url_path=talks.PATH)
    return st.navigation([home, *lessons, talk], position="hidden")

"""The page's line to the browser. `components/courier.js` is its other end."""

from datetime import timedelta
from typing import Any

import streamlit as st
from pydantic import ValidationError

from nnlib.lessons import LESSONS
from nnlib.ui import components
from nnlib.ui import session as sessions
from nnlib.ui.reports import Report

_KEY = "courier"


def send() -> None:
    """Tell the browser what has arrived and what to keep, before any work can delay that."""
    session = sessions.current()
    state, own = session.states.get(session.page or ""), session.own_talk
    session.runs, session.behind = session.runs + 1, False
    run = {
        "release": components.release(),
        "session": session.token,
        "number": session.runs,
        "acknowledged": session.acknowledged,
        "page": session.page,
        "fragments": next(lesson.path for lesson in LESSONS if lesson.opens_fragments),
        "own_talk": {"edits": own.edits, "link": own.link if own.edits else ""},
        "at": state.screen.at if state else -1,
        "kept": state and state.to_keep().model_dump(),
    }
    components.named(_KEY)(key=_KEY, data=run, on_reports_change=_receive)


def _receive() -> None:
    # Reports that come with a page switch are gone by now, and the next page is sent them again.
    sent = st.session_state.get(_KEY, {}).get("reports") or ()
    sessions.current().take(list(map(_checked, sent)))


def _checked(sent: dict[str, Any]) -> Report:
    try:
        return Report.model_validate(sent)
    except ValidationError:  # such as damaged storage; unacknowledged, it would come for ever
        return Report(number=sent["number"], name="resume")


@st.fragment(run_every=timedelta(days=20))
def rerun_on_reconnection() -> None:
    """The browser asks for a run as soon as it reconnects, but only if the page has a timer."""

"""The ends of runs that a viewer may be about to ask for, sent while they hover or drag."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import streamlit as st
from pydantic import ValidationError

from nnlib.stage.packing import with_options
from nnlib.ui import components, failures, session
from nnlib.ui.reports import Report, Wishes

_PARCEL_SECONDS = 0.06  # of work between two parcels, since each costs the browser a render
_TURN_SECONDS = 0.5  # after this the browser asks again, from wherever the thumb now is


def offer(basis: str, render: Callable[[Report], bytes]) -> None:
    """`render` gives the end of the run after a report. `basis` names the screen that it changes.

    A fragment answers, so the page is left alone, and any run of the whole page stops it.
    """

    @st.fragment
    def answer() -> None:
        if session.current().behind:  # Streamlit has merged an action into this request
            st.rerun()
        parcel = components.named("parcel")
        line = {"kind": "line", "run": session.current().run}
        if asked := parcel(key="line", data=line, on_wishes_change=lambda: None).wishes:
            for number, data in enumerate(_parcels(asked, basis, render)):
                parcel(key=f"previews_{number}", data=data)

    answer()


def _parcels(asked: object, basis: str, render: Callable[[Report], bytes]) -> Iterator[bytes]:
    try:
        request = Wishes.model_validate(asked)
    except ValidationError:
        request = Wishes()
    began = sent = time.monotonic()
    if request.basis != basis or not request.wishes:
        yield with_options(b"", previews=[], finished=True, outdated=True, sent=sent)
        return
    previews: list[dict[str, Any]] = []
    scenes = b""
    for wish in request.wishes:
        scene, refusals = b"", list[str]()
        with failures.explained(refusals.append):
            scene = render(wish.report)
        previews.append({"key": wish.key, "size": len(scene), "refusal": "".join(refusals)})
        scenes += scene
        now = time.monotonic()
        finished = wish is request.wishes[-1] or now - began > _TURN_SECONDS
        if finished or sent == began or now - sent > _PARCEL_SECONDS:
            yield with_options(scenes, previews=previews, finished=finished, sent=now)
            previews, scenes, sent = [], b"", now
        if finished:
            return

"""The ends of runs that a viewer may be about to ask for, sent while they hover or drag."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import streamlit as st
from pydantic import ValidationError

from nnlib.stage.packing import with_options
from nnlib.ui import components, failures, session, work
from nnlib.ui.hosting import crowd, turns
from nnlib.ui.hosting.prefetching import Check, Prefetcher, Unwanted
from nnlib.ui.reports import Report, Wishes

_LOOK_SECONDS = 0.03
_PARCEL_SECONDS = 0.06  # between two parcels, since each costs the browser a render
_TURN_SECONDS = 0.25  # after this the browser asks again, from wherever the thumb now is
_REST_SECONDS, _CROWDED_SECONDS = 3, 20  # without asking, or until a run finds the crowd gone


class _Preview(NamedTuple):
    scene: bytes
    refusal: str
    seconds: float


def offer(basis: str, render: Callable[[Report], bytes]) -> None:
    """`render` gives the end of the run after a report. `basis` names the screen that it changes.

    A fragment answers, so the page is left alone. `render` runs in another thread, without `st`.
    """
    viewer = session.current()
    run, crowded = viewer.run, crowd.here.is_large and not viewer.presenting
    prefetcher = Prefetcher[_Preview](outdated=lambda: viewer.behind or viewer.run != run)

    @st.fragment
    def answer() -> None:
        if viewer.behind:  # Streamlit has merged an action into this request
            st.rerun()
        parcel = components.named("parcel")
        line = {"kind": "line", "run": run, "crowded": crowded}
        if asked := parcel(key="line", data=line, on_wishes_change=lambda: None).wishes:
            turns.step_aside()
            request = _checked(asked)
            wishes = {each.key: each.report for each in request.wishes if request.basis == basis}
            if not wishes:
                parcels: Iterable[bytes] = [_wrap({}, ends=request.number, outdated=True)]
            elif viewer.presenting or crowd.here.seats(viewer.token):
                prefetcher.want({key: partial(_make, render, each) for key, each in wishes.items()})
                parcels = _parcels(prefetcher, request.number)
            else:
                found = _cached(render, wishes)
                rest = _CROWDED_SECONDS if crowd.here.is_large and not found else _REST_SECONDS
                parcels = [_wrap(found, ends=request.number, rest=rest)]
            for number, data in enumerate(parcels):
                parcel(key=f"previews_{number}", data=data)

    answer()


def _checked(asked: object) -> Wishes:
    try:
        return Wishes.model_validate(asked)
    except ValidationError:
        return Wishes()


def _make(render: Callable[[Report], bytes], report: Report, check: Check) -> _Preview:
    began, scene, refusals = time.monotonic(), b"", list[str]()
    with work.as_spare(check), failures.explained(refusals.append):
        scene = render(report)
    return _Preview(scene, "".join(refusals), time.monotonic() - began)


def _cached(render: Callable[[Report], bytes], wishes: Mapping[str, Report]) -> dict[str, _Preview]:
    """Up to the first that would need work. A room that follows one link shares them all."""

    def refuse() -> None:
        raise Unwanted

    found = {}
    with contextlib.suppress(Unwanted):
        for key, report in wishes.items():
            found[key] = _make(render, report, refuse)
    return found


def _parcels(prefetcher: Prefetcher[_Preview], request: int) -> Iterator[bytes]:
    due = began = time.monotonic()
    ready: dict[str, _Preview] = {}
    while True:
        made, finished = prefetcher.collect(_LOOK_SECONDS)
        ready |= made
        now = time.monotonic()
        if finished or now - began > _TURN_SECONDS:
            yield _wrap(ready, ends=request)
            return
        if ready and now >= due:
            yield _wrap(ready)
            ready, due = {}, now + _PARCEL_SECONDS


def _wrap(previews: Mapping[str, _Preview], **flags: int) -> bytes:
    """The time makes each parcel new, so that Streamlit hands it over."""
    contents = [
        {"key": key, "size": len(scene), "refusal": refusal, "seconds": seconds}
        for key, (scene, refusal, seconds) in previews.items()
    ]
    scenes = b"".join(preview.scene for preview in previews.values())
    return with_options(scenes, previews=contents, sent=time.monotonic(), **flags)

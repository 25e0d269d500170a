"""A screen or a whole talk as one HTML file, with a stored preview for each slider's stops."""

import contextlib
from collections.abc import Iterable
from typing import Any

import streamlit as st

from nnlib.errors import InputError
from nnlib.stage import standalone
from nnlib.ui import failures, showing
from nnlib.ui.desk import Showing
from nnlib.ui.reports import Report

MOST_BYTES = 25 * 10**6
MOST_COSTLY = 3  # a slider whose higher stops take longer goes up to this many times its value


@st.dialog("Offline page")
@failures.explained()
def dialog(title: str, name: str, screens: Iterable[Showing], count: int) -> None:
    st.text(
        "One file that needs no server and no network. It plays, rewinds and follows the clicker, "
        "and its sliders work one at a time."
    )
    progress, stored = st.progress(0.0, "Training each slider's stops…"), []
    for each in _within_limit(map(store, screens)):
        stored.append(each)
        progress.progress(len(stored) / count, f"{len(stored)} of {count} screens are ready…")
    progress.empty()
    page = standalone.page(title, stored, large=True)
    showing.downloads({f"{name}.html": lambda: page})


def store(shown: Showing, sliders: bool = True) -> dict[str, Any]:
    """The screen as the player can open it later. With `sliders`, it is for use with no server."""
    desk, staged, own = shown
    if sliders:  # the summary then names what the other dials were set to
        staged = staged._replace(dials=[dial for dial in staged.dials if dial.slides], buttons=())
    options = desk.options(staged) | dict(own)
    if sliders:
        options["controls"] = [_with_previews(shown, spec) for spec in options["controls"]]
    return standalone.screen(desk.packed(staged), **options)


def _with_previews(shown: Showing, spec: dict[str, Any]) -> dict[str, Any]:
    chosen, kept = spec["stops"][spec["stop"]], []
    for value, text in zip(spec["stops"], spec["texts"], strict=True):
        if spec["costly"] and value > max(MOST_COSTLY * chosen, 30):
            continue
        report = Report(name="set", setting=spec["name"], value=value)
        with contextlib.suppress(InputError):  # a stop that the page would refuse is left out
            scene = b"" if value == chosen else shown.desk.preview(shown.staged, report)
            kept.append((value, text, standalone.as_text(scene)))
    stops, texts, stored = zip(*kept, strict=True)
    return spec | {"stops": stops, "texts": texts, "stored": stored, "stop": stops.index(chosen)}


def _within_limit(screens: Iterable[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    size = 0
    for screen in screens:
        previews = (text for spec in screen["options"]["controls"] for text in spec["stored"])
        if (size := size + len(screen["scene"]) + sum(map(len, previews))) > MOST_BYTES:
            raise InputError(
                f"The file would pass {MOST_BYTES // 10**6} MB. "
                "Split the talk, or give its screens fewer controls."
            )
        yield screen

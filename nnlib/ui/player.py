"""Put the stage on a page, and act on what it reports."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from nnlib.data import drawing
from nnlib.stage.packing import player, with_options
from nnlib.ui.state import State

Event = dict[str, Any]


@cache
def _component() -> Callable[..., Any]:
    sources = player()
    return st.components.v2.component(
        "stage", html=sources["html"], css=sources["css"], js=sources["js"]
    )


def show(key: str, packed: bytes) -> None:
    """A stage that only plays."""
    _component()(key=key, data=with_options(packed, at=-1, large=False))


def perform(
    state: State, packed: bytes, draws_on: str, picks: Mapping[str, Callable[..., None]]
) -> None:
    """The page's own stage. Strokes go to the setting `draws_on`; `picks` act on clicked items."""
    key, screen = state.key("stage"), state.screen

    def receive() -> None:
        for event in st.session_state[key]["events"] or ():
            if event["time"] <= state.private.get("last_event", 0):
                continue
            state.private["last_event"] = event["time"]
            if event["name"] == "share":
                state.private["sharing"] = int(event["at"])
            elif event["name"] in picks:
                picks[event["name"]](*map(int, event["ids"]))
            elif draws_on:
                state.update(**{draws_on: _redrawn(getattr(state.screen, draws_on), event)})

    can_undo = bool(draws_on and getattr(screen, draws_on))
    data = with_options(packed, at=screen.at, large=screen.present, shares=True, canUndo=can_undo)
    _component()(key=key, data=data, on_events_change=receive)


def _redrawn(text: str, event: Event) -> str:
    strokes = drawing.decode(text)
    if event["name"] == "undo":
        return drawing.encode(strokes[:-1])
    tool = drawing.CLEAR if event["name"] == "clear" else int(event["tool"])
    path = np.array(event.get("path", ()), float).reshape(-1, 2)
    return drawing.encode([*strokes, drawing.Stroke(tool, path)])

"""Put the stage on a page."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st

from nnlib.stage.packing import identity, player, with_options
from nnlib.ui import components, session
from nnlib.ui.state import State


@cache
def _carrier() -> Callable[..., Any]:
    carrier = st.components.v2.component("player", js=player()["link"])
    return partial(carrier, data=zlib.compress(player()["sources"].encode()))


def _component() -> Callable[..., Any]:
    return components.named("stage", player()["html"], player()["css"])


def bring() -> None:
    """The player's code, for every stage on the page. Being constant, it is sent only once."""
    _carrier()(key="player")


def show(key: str, packed: bytes) -> None:
    """A stage that only plays."""
    _component()(key=key, data=with_options(packed, id=identity(packed), at=-1))


def perform(state: State, packed: bytes, **options: Any) -> None:
    """The page's own stage. What the viewer does on it comes back through the courier."""
    shared = {
        "id": identity(packed),
        "at": state.screen.at,
        "large": state.screen.present,
        "leads": True,
        "undo": state.undo_label,
        "acknowledged": session.current().acknowledged,  # so that a refused stroke is wiped too
    }
    _component()(key=state.key("stage"), data=with_options(packed, **shared | options))

"""Put the stage on a page."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from nnlib.stage.packing import identity, player, with_options
from nnlib.ui import session
from nnlib.ui.state import State


@cache
def _component() -> Callable[..., Any]:
    sources = player()
    return st.components.v2.component(
        "stage", html=sources["html"], css=sources["css"], js=sources["js"]
    )


def show(key: str, packed: bytes) -> None:
    """A stage that only plays."""
    _component()(key=key, data=with_options(packed, id=identity(packed), at=-1))


def perform(state: State, packed: bytes, **options: Any) -> None:
    """The page's own stage. What the viewer does on it comes back through the courier."""
    options |= {
        "id": identity(packed),
        "at": state.screen.at,
        "large": state.screen.present,
        "leads": True,
        "undo": state.undo_label,
        "acknowledged": session.current().acknowledged,  # so that a refused stroke is wiped too
    }
    _component()(key=state.key("stage"), data=with_options(packed, **options))

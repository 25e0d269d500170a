"""Files that a viewer brings. They stay in that viewer's session, and a bad one changes nothing."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from nnlib.engine.weights_file import MAX_BYTES
from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.ui import controls, work
from nnlib.ui.state import State
from nnlib.ui.text import escaped


def current(state: State, kind: str) -> Any:
    """The viewer's upload of this kind, unless they have set it aside."""
    return state.private[kind] if kind in state.private.get("in_use", ()) else None


def keep(state: State, kind: str, upload: Any) -> None:
    state.private[kind] = upload
    use(state, kind, True)


def use(state: State, kind: str, wanted: bool) -> None:
    in_use = state.private.setdefault("in_use", set())
    (in_use.add if wanted else in_use.discard)(kind)


def switch(state: State, kind: str, label: str) -> None:
    """Set an upload aside, or take it up again. Two on one page need different labels."""
    if kind in state.private:
        in_use = current(state, kind) is not None
        controls.widget(state.key(label), Control(label), in_use, lambda on: use(state, kind, on))


def weights(state: State, label: str, accept: Callable[[work.Done[bytes]], None]) -> None:
    """An uploader for PyTorch files. `accept` takes the file's bytes, or raises `InputError`."""
    key = state.key("weights_file")

    def receive() -> None:
        state.private.pop("weights_error", None)
        if file := st.session_state[key]:
            try:
                accept(work.given(file.getvalue()))
            except InputError as error:
                state.private["weights_error"] = f"{error} Nothing was changed."

    st.file_uploader(label, key=key, on_change=receive, max_upload_size=MAX_BYTES // 10**6)
    if st.session_state[key] and "weights_error" in state.private:
        st.error(escaped(state.private["weights_error"]))

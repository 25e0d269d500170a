"""Files that a viewer brings. They stay in the session, and the screen holds only their names."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nnlib.engine.weights_file import MAX_BYTES
from nnlib.settings import Control
from nnlib.ui import controls, failures, session, work
from nnlib.ui.hosting.scheduler import size_of
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import State
from nnlib.ui.text import escaped

_RECENT, _UNDO_BYTES = 2, 8 * 2**20  # Undo has the last two uploads of a kind, and more that fit


@dataclass
class Shelf:
    """A viewer's uploads of one kind, oldest first."""

    by_name: dict[str, Any] = field(default_factory=dict)
    refusal: str = ""  # of the file now in the uploader
    emptied: str = ""  # a new value empties the uploader
    taken: int = 0  # so does taking a file out of it
    file_names: dict[str, str] = field(default_factory=dict)  # by `name_of` the file's key


def current(state: State, kind: str, screen: BaseScreen | None = None) -> Any:
    """The upload that the screen uses as its setting `kind`, if this session has it."""
    return state.own(Shelf, kind).by_name.get(getattr(screen or state.screen, kind))


def name_of(identity: object) -> str:
    """The same for the same contents, so that a file brought again fits its link."""
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:12]


def use(state: State, kind: str, upload: Any, identity: object, **changes: Any) -> None:
    shelf, name = state.own(Shelf, kind), name_of(identity)
    shelf.by_name.pop(name, None)
    shelf.by_name[name] = upload
    shown = [getattr(screen, kind) for screen in _screens(state)]
    room = _UNDO_BYTES
    for old in reversed(list(shelf.by_name)[:-_RECENT]):
        if (room := room - size_of(shelf.by_name[old])) < 0 and old not in shown:
            del shelf.by_name[old]
    state.update(**changes, **{kind: name})


def switch(
    state: State, kind: str, label: str, brings: Callable[[Any], Mapping[str, Any]] = lambda _: {}
) -> None:
    """Set the latest upload aside, or take it up again with the changes that it `brings`."""
    if by_name := state.own(Shelf, kind).by_name:
        name, upload = [*by_name.items()][-1]
        controls.widget(
            state,
            label,
            Control(label),
            current(state, kind) is not None,
            lambda on: state.update(**({**brings(upload), kind: name} if on else {kind: ""})),
        )


def in_use(state: State) -> list[str]:
    """The kinds of upload that the screen or its pinned run names."""
    return [kind for kind in _kinds(state) if any(getattr(each, kind) for each in _screens(state))]


def lost(state: State) -> list[str]:
    """The kinds of upload that a link names, but that this session does not have."""
    return [kind for kind in _kinds(state) if any(_lacks(state, kind, s) for s in _screens(state))]


def forget_lost(state: State) -> None:
    def without(screen: BaseScreen) -> dict[str, str]:
        return {kind: "" for kind in _kinds(state) if _lacks(state, kind, screen)}

    pinned = state.screen.pinned
    pin = pinned.after(without(pinned)).as_pin if pinned else ""
    state.replace(**without(state.screen), pin=pin)


def uploader(
    state: State, kind: str, label: str, accept: Callable[[work.Done[bytes]], None], **options: Any
) -> None:
    """`accept` takes the file's bytes, or raises `InputError`, and then nothing changes."""
    shelf = state.own(Shelf, kind)
    if kind in lost(state):  # the browser would go on showing the lost file's name
        shelf.emptied = session.current().token
    key = state.key(f"{kind}_file{shelf.emptied}{shelf.taken or ''}")

    def receive() -> None:
        shelf.refusal = ""
        if file := st.session_state[key]:
            with failures.explained(lambda message: setattr(shelf, "refusal", message)):
                accept(given := work.given(file.getvalue()))
                # The uploader's own x looks the same as replacing the file, so `remover` has it.
                if kind in _kinds(state):
                    shelf.file_names[name_of(given.key)] = file.name
                    shelf.taken += 1

    run, missed = controls.callback(state, receive), session.current().may_have_missed(key)
    if st.file_uploader(label, key=key, on_change=run, **options):
        if missed:
            controls.catch_up(run)
        if shelf.refusal:
            failures.show(f"{shelf.refusal} Nothing was changed.")


def remover(state: State, kind: str, name: str, remove: Callable[[], object]) -> None:
    """The name of the uploaded file whose key has this `name_of`, with its x."""
    if file_name := state.own(Shelf, kind).file_names.get(name):
        label = f"Remove {escaped(file_name)}"
        controls.button(state, label, remove, f"{kind}_remove", icon=":material/close:")


def weights(state: State, kind: str, label: str, accept: Callable[[work.Done], None]) -> None:
    """An uploader for PyTorch files."""
    uploader(state, kind, label, accept, max_upload_size=MAX_BYTES // 10**6)
    if kind in _kinds(state):
        remover(state, kind, getattr(state.screen, kind), lambda: state.update(**{kind: ""}))


def _kinds(state: State) -> list[str]:
    return [name for name, work in state.screen.WORK.items() if work.uploaded_in]


def _screens(state: State) -> list[BaseScreen]:
    return [screen for screen in (state.screen, state.screen.pinned) if screen]


def _lacks(state: State, kind: str, screen: BaseScreen) -> bool:
    return bool(getattr(screen, kind)) and current(state, kind, screen) is None

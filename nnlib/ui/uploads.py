"""Files that a viewer brings. They stay in the session, and the screen holds only their names."""

import hashlib
import io
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from weakref import ref

import streamlit as st

from nnlib.engine.weights_file import MAX_BYTES
from nnlib.settings import Control
from nnlib.ui import controls, failures, internals, session, work
from nnlib.ui.hosting import room
from nnlib.ui.hosting.scheduler import size_of
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import State
from nnlib.ui.text import escaped

_RECENT, _UNDO_BYTES = 2, 8 * 2**20  # Undo has the last two uploads of a kind, and more that fit


class _Entry(NamedTuple):
    upload: Any
    held: Sequence[room.Held]
    since: float


@dataclass(eq=False)
class Shelf:
    """A viewer's uploads of one kind, oldest first. Other threads take spare ones off it."""

    by_name: dict[str, _Entry] = field(default_factory=dict)
    shown: Callable[[], list[str]] = list  # the names of those on screen
    refusal: tuple[str, BaseScreen] | None = None  # of the last file, and the screen that it left
    emptied: str = ""  # a new value empties the uploader
    taken: int = 0  # so does taking a file out of it
    file_names: dict[str, str] = field(default_factory=dict)  # by `name_of` the file's key

    def keeps(self) -> list[room.Keep]:
        shown = self.shown()
        return [
            room.Keep(
                entry.since,
                [each.key for each in entry.held],
                None if name in shown else partial(self.give_up, name),
            )
            for name, entry in self.by_name.copy().items()
        ]

    def give_up(self, name: str) -> None:
        if name not in self.shown():
            self.by_name.pop(name, None)


def current(state: State, kind: str, screen: BaseScreen | None = None) -> Any:
    """The upload that the screen uses as its setting `kind`, if this session has it."""
    entry = state.own(Shelf, kind).by_name.get(getattr(screen or state.screen, kind))
    return entry and entry.upload


def name_of(identity: object) -> str:
    """The same for the same contents, so that a file brought again fits its link."""
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:12]


def use(state: State, kind: str, upload: work.Done, identity: object, **changes: Any) -> None:
    """Put a weights file on screen, if there is room for it."""
    held = room.shared.hold(upload, (kind, identity), size_of(upload.value))
    keep(state, kind, held.value, identity, [held], changes)


def keep(
    state: State,
    kind: str,
    upload: Any,
    identity: object,
    held: Sequence[room.Held],
    changes: Mapping[str, Any],
) -> None:
    """Put on screen an upload that already has its room."""
    shelf, name = state.own(Shelf, kind), name_of(identity)
    shelf.shown = partial(_shown, ref(state), kind)
    room.shared.watch(shelf)
    state.update(**changes, **{kind: name})
    shelf.by_name.pop(name, None)
    shelf.by_name[name] = _Entry(upload, held, time.monotonic())
    left = _UNDO_BYTES
    for old, entry in reversed([*shelf.by_name.copy().items()][:-_RECENT]):
        if (left := left - sum(each.size for each in entry.held)) < 0:
            shelf.give_up(old)


def switch(
    state: State, kind: str, label: str, brings: Callable[[Any], Mapping[str, Any]] = lambda _: {}
) -> None:
    """Set the latest upload aside, or take it up again with the changes that it `brings`."""
    shelf = state.own(Shelf, kind)

    def turn(on: bool) -> None:
        if not on:
            state.update(**{kind: ""})
        elif entries := shelf.by_name.copy():
            name, latest = entries.popitem()
            state.update(**brings(latest.upload), **{kind: name})

    if shelf.by_name:
        controls.widget(state, label, Control(label), current(state, kind) is not None, turn)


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

    def refuse(message: str) -> None:
        shelf.refusal = message, state.screen

    def receive() -> None:
        # A quick second run names the same file, which the first has taken.
        if isinstance(file := st.session_state[key], io.BytesIO):
            # Streamlit's copy is in no budget. Its x would also look like replacing the file.
            shelf.refusal, shelf.taken = None, shelf.taken + 1
            with failures.explained(refuse):
                accept(given := work.given(internals.taken_from_streamlit(file)))
                shelf.file_names[name_of(given.key)] = file.name

    run, missed = controls.callback(state, receive), session.current().may_have_missed(key)
    if st.file_uploader(label, key=key, on_change=run, **options) and missed:
        controls.catch_up(run)
    if shelf.refusal and shelf.refusal[1] == state.screen:
        failures.show(f"{shelf.refusal[0]} Nothing was changed.")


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


def _shown(page: ref[State], kind: str) -> list[str]:
    state = page()
    return [getattr(screen, kind) for screen in _screens(state)] if state else []


def _lacks(state: State, kind: str, screen: BaseScreen) -> bool:
    return bool(getattr(screen, kind)) and current(state, kind, screen) is None

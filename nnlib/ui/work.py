"""Call the library from a page: cached for everyone, with progress, and stopped if superseded."""

import contextlib
import hashlib
import inspect
import time
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.data import Dataset
from nnlib.progress import Progress
from nnlib.settings import BaseSettings
from nnlib.ui.hosting import turns, warmup
from nnlib.ui.hosting.scheduler import Scheduler

Result = TypeVar("Result")
_SHOW_PROGRESS_AFTER, _PROGRESS_EVERY = 0.6, 0.2  # seconds

_scheduler = Scheduler()
_spare_check = ContextVar[Callable[[], None] | None]("spare_check", default=None)


@dataclass(frozen=True)
class Done(Generic[Result]):
    """A result with the request that made it, which can then stand for it in further requests."""

    value: Result
    key: Hashable


def compute(
    function: Callable[..., Result],
    *arguments: Any,
    status: DeltaGenerator | None = None,
    slow: bool = False,
) -> Done[Result]:
    """`function(*arguments)`, which must be pure. Results are shared, so never change one.

    `slow` work is known to be long.
    """
    key = _digest(_key_of((function, *arguments)))
    values = _value_of(arguments)
    show_at, shown = time.monotonic() + _SHOW_PROGRESS_AFTER, False

    def watch(share_done: float) -> None:
        nonlocal show_at, shown
        turns.step_aside()
        st.session_state.get("session")  # Streamlit raises here once the viewer has moved on
        if status and time.monotonic() > show_at:
            show_at, shown = time.monotonic() + _PROGRESS_EVERY, True
            status.progress(share_done, "Working…")

    def work(progress: Progress) -> Result:
        return function(*values, progress=progress) if _reports(function) else function(*values)

    if check := _spare_check.get():
        return Done(_scheduler.compute(key, work, lambda _: check(), spare=True), key)
    with contextlib.ExitStack() as waiting:
        if status and not warmup.finished.is_set():
            waiting.enter_context(status)
            waiting.enter_context(st.spinner("Waking up: compiling the engine…", show_time=True))
        result = _scheduler.compute(key, work, watch, slow)
    if status and shown:
        status.empty()
    return Done(result, key)


@contextlib.contextmanager
def as_spare(check: Callable[[], None]) -> Iterator[None]:
    """Work in this block gives way to any that a viewer waits for, and stops if `check` raises."""
    before = _spare_check.set(check)
    try:
        yield
    finally:
        _spare_check.reset(before)


def is_known(function: Callable, *arguments: Any) -> bool:
    """Whether `compute` would answer at once."""
    return _digest(_key_of((function, *arguments))) in _scheduler.cache


def given(raw: bytes) -> Done[bytes]:
    """A user's file, hashed once. Only someone with the same bytes can reach what is made of it."""
    return Done(raw, hashlib.sha256(raw).digest())


@cache
def _reports(function: Callable) -> bool:
    return "progress" in inspect.signature(function).parameters


def _digest(request: tuple) -> bytes:
    return hashlib.sha256(repr(request).encode(errors="backslashreplace")).digest()


def _value_of(argument: Any) -> Any:
    if type(argument) is tuple:
        return tuple(map(_value_of, argument))
    return argument.value if isinstance(argument, Done) else argument


def _is_known_by_name(function: Callable) -> bool:
    """A closure, a lambda or a page's own function shares its name with others."""
    return "<" not in function.__qualname__ and function.__module__ != "__main__"


def _key_of(argument: Any) -> Any:
    if isinstance(argument, Done):
        return argument.key
    if isinstance(argument, Dataset):
        return argument.fingerprint
    if isinstance(argument, BaseSettings):
        return argument.model_dump_json()
    if isinstance(argument, list | tuple):
        return tuple(map(_key_of, argument))
    if inspect.isfunction(argument) and _is_known_by_name(argument):
        return argument.__module__, argument.__qualname__
    if argument is None or isinstance(argument, str | int | float):
        return argument
    raise TypeError(f"{argument!r:.80} cannot be part of a cache key")

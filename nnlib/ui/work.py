"""Call the library from a page: cached for everyone, with progress, and stopped if superseded."""

import contextlib
import hashlib
import inspect
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.data import Dataset
from nnlib.progress import Progress, portion
from nnlib.settings import BaseSettings
from nnlib.ui.hosting import memory, turns, warmup
from nnlib.ui.hosting.scheduler import Bulk, Scheduler

Result = TypeVar("Result")
_SHOW_PROGRESS_AFTER, _PROGRESS_EVERY = 0.6, 0.2  # seconds
_LARGE_VALUES = 600_000  # work on a dataset takes about 16 bytes for each
_HEAD_START = 86_400  # seconds, in a queue, for whoever a whole room is watching

_scheduler = Scheduler()
_spare_check = ContextVar[Callable[[], None] | None]("spare_check", default=None)


@dataclass(frozen=True)
class Done(Generic[Result]):
    """A result with the request that made it, which can then stand for it in further requests."""

    value: Result
    key: Hashable
    bulk: Bulk = Bulk.SMALL  # also of any work on it


def compute(
    function: Callable[..., Result],
    *arguments: Any,
    status: DeltaGenerator | None = None,
) -> Done[Result]:
    """`function(*arguments)`, which must be pure. Results are shared, so never change one.

    Work on a bulky argument needs much memory, and waits until no other such work is running.
    """
    key, bulk = key_for(function, *arguments), bulk_of(arguments)
    return Done(_scheduled(key, partial(_call, function, arguments), status, bulk), key, bulk)


def part(function: Callable[..., Result], *arguments: Any, progress: Progress) -> Result:
    """The same from inside a job, which already has its turn."""
    key = key_for(function, *arguments)
    return _scheduler.part(key, partial(_call, function, arguments, progress))


def unseen(work: Callable[[], object], bulk: Bulk) -> None:
    """Do `work` in its turn, from a thread that has no page."""
    _scheduler.compute(object(), lambda _: work(), lambda *_: None, bulk)


def bulk_of(argument: Any) -> Bulk:
    if isinstance(argument, list | tuple):
        return max(map(bulk_of, argument), default=Bulk.SMALL)
    if isinstance(argument, Dataset) and argument.points.size > _LARGE_VALUES:
        return Bulk.LARGE
    return argument.bulk if isinstance(argument, Done) else Bulk.SMALL


def key_for(function: Callable, *arguments: Any) -> bytes:
    return _digest(_key_of((function, *arguments)))


def compute_each(function: Callable[..., Result], requests: Sequence[tuple]) -> list[Result]:
    """`function` on each set of arguments, as one job. Interrupted, it goes on where it was."""
    keys = tuple(key_for(function, *arguments) for arguments in requests)

    def work(progress: Progress) -> list[Result]:
        results = []
        for done, (key, arguments) in enumerate(zip(keys, requests, strict=True)):
            share = portion(progress, done / len(keys), (done + 1) / len(keys))
            results.append(_scheduler.part(key, partial(_call, function, arguments, share)))
        return results

    return _scheduled(_digest(keys), work, st.empty(), bulk_of(requests))


def _scheduled(
    key: bytes,
    work: Callable[[Progress], Result],
    status: DeltaGenerator | None,
    bulk: Bulk,
) -> Result:
    if check := _spare_check.get():
        return _scheduler.compute(key, work, lambda *_: check(), bulk, spare=True)
    show_at, shown = time.monotonic() + _SHOW_PROGRESS_AFTER, None

    def watch(share_done: float, ahead: int) -> None:
        nonlocal show_at, shown
        st.session_state.get("session")  # Streamlit raises here once the viewer has moved on
        if status and time.monotonic() > show_at and shown != (share_done, ahead):
            show_at, shown = time.monotonic() + _PROGRESS_EVERY, (share_done, ahead)
            waiting = f"Waiting for the server: you are number {ahead} in the queue."
            status.progress(share_done, waiting if ahead else "Working…")

    with contextlib.ExitStack() as waking:
        if status and not warmup.finished.is_set():
            waking.enter_context(status)
            waking.enter_context(st.spinner("Waking up: compiling the engine…", show_time=True))
        result = _scheduler.compute(key, work, watch, bulk, since=_asked_at())
    turns.step_back()
    if status and shown:
        status.empty()
    return result


def _asked_at() -> float:
    """A page with two long jobs queues once, and a lecturer goes first."""
    presenting = getattr(st.session_state.get("session"), "presenting", False)
    return turns.began() - _HEAD_START * presenting


def _call(function: Callable[..., Result], arguments: tuple, progress: Progress) -> Result:
    if bulk_of(arguments):
        memory.give_back()  # its large buffers cannot use the holes that the last job left
    values = _value_of(arguments)
    return function(*values, progress=progress) if _reports(function) else function(*values)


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
    return key_for(function, *arguments) in _scheduler.cache


def forget() -> None:
    """Empty the shared cache."""
    _scheduler.forget()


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

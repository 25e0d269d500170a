"""Page scripts take turns, since those that share the interpreter all finish late."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 0.5  # seconds; after that a script goes ahead anyway, so none can hold up the rest

_turn, _own = threading.Lock(), threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    _own.turn = _turn.acquire(timeout=PATIENCE)
    try:
        yield
    finally:
        step_aside()


def step_aside() -> None:
    """End this thread's turn early, because it is about to train or wait."""
    if getattr(_own, "turn", False):
        _own.turn = False
        _turn.release()

"""Compile the kernels and do slow imports in the background, so that only a first viewer waits."""

import threading
from functools import cache
from importlib import import_module

from threadpoolctl import threadpool_limits

from nnlib.engine import apart
from nnlib.lessons import LESSONS
from nnlib.ui.hosting import memory, open_files

_SLOW_IMPORTS = "scipy.optimize", "scipy.ndimage", "nnlib.data.tables", "segno"

finished = threading.Event()
_started = threading.Lock()


@cache
def prepare() -> None:
    """Before a new server does anything else."""
    memory.keep_small()
    open_files.allow_many()
    apart.here.wanted = True


def start() -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm, name="warm-up", daemon=True).start()


def preview(lesson: str) -> bytes:
    """A lesson's opening picture. Making it runs everything that the lesson needs."""
    return import_module(f"nnlib.{lesson}.view.screen").preview()


def _warm() -> None:
    try:
        for lesson in LESSONS:
            preview(lesson.path)
        for module in _SLOW_IMPORTS:
            import_module(module)
        # After a product, BLAS's other threads would spin on a core that viewers need.
        threadpool_limits(1, "blas")
        memory.collect()
        memory.give_back()
    finally:
        finished.set()
        apart.here.finish()

"""Compile the kernels and do slow imports in the background, so that only a first viewer waits."""

import pkgutil
import threading
from functools import cache
from importlib import import_module

from threadpoolctl import threadpool_limits

from nnlib import data
from nnlib.engine import apart
from nnlib.lessons import LESSONS
from nnlib.ui.hosting import allocator, memory, open_files

_SLOW_IMPORTS = "scipy.optimize", "scipy.ndimage", "plotly.offline", "openpyxl", "segno"
_TABLE = b"x,kind,label\n0.5,a,0\n1.5,b,1\n2.5,a,0\n3.5,b,1\n"

finished = threading.Event()
_started = threading.Lock()


@cache
def prepare() -> None:
    """Before a new server does anything else."""
    allocator.keep_small()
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
        _load_the_rest()
        # After a product, BLAS's other threads would spin on a core that viewers need.
        threadpool_limits(1, "blas")
        memory.collect()
        memory.give_back()
    finally:
        finished.set()
        apart.here.finish()


def _load_the_rest() -> None:
    """Loaded during a class, it would lie scattered, and keep several times its size for good."""
    for module in _SLOW_IMPORTS:
        import_module(module)
    _import_all("nnlib.ui")
    for lesson in LESSONS:
        _import_all(f"nnlib.{lesson.path}.view")
        import_module(f"nnlib.{lesson.path}.experiments")
    data.read_table(_TABLE)
    memory.empty_caches()


def _import_all(package: str) -> None:
    for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        import_module(found.name)

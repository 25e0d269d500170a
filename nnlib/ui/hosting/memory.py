"""Measure the process's memory, and give back what is no longer needed."""

import gc
import sys
from functools import cache

import psutil

from nnlib.ui.hosting.allocator import glibc, keeping_nothing_spare

_Cached = type(cache(id))


def resident() -> int:
    return psutil.Process().memory_info().rss


def settle() -> None:
    """Hide all that is alive from Python's own collections, which then stay brief."""
    gc.collect()
    gc.freeze()


def collect() -> None:
    """Free every dead cycle, such as an ended session, even one that had settled."""
    gc.unfreeze()
    with keeping_nothing_spare():
        settle()


def empty_caches() -> None:
    """Python's own, chardet's 24 MB of models, and those of ours that viewers fill."""
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()  # renamed in 3.13
    for name, module in list(sys.modules.items()):
        if (package := name.partition(".")[0]) not in ("chardet", "nnlib"):
            continue
        for each in list(vars(module).values()):
            if isinstance(each, _Cached) and (package == "chardet" or each.cache_info().maxsize):
                each.cache_clear()


def give_back() -> None:
    """Return the heaps' free pages."""
    if library := glibc():
        library.malloc_trim(0)

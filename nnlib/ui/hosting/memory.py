"""Make freed memory go back to the system, since a small host stops an app that keeps it."""

import ctypes
import gc
import platform
from functools import cache

import psutil

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


def keep_small() -> None:
    import pyarrow

    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # its own keeps what tables free
    if glibc := _glibc():
        # Each rerun is a new thread, and threads would get up to eight half-empty heaps a core.
        glibc.mallopt(_M_ARENA_MAX, 2)
        # Large buffers stay out of the heap, where cached results would pin the holes they leave.
        glibc.mallopt(_M_MMAP_THRESHOLD, 2**17)


def resident() -> int:
    return psutil.Process().memory_info().rss


def settle() -> None:
    """Hide all that is alive from Python's own collections, which then stay brief."""
    gc.collect()
    gc.freeze()


def collect() -> None:
    """Free every dead cycle, such as an ended session, even one that had settled."""
    gc.unfreeze()
    settle()


def give_back() -> None:
    """Return the heap's free pages."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

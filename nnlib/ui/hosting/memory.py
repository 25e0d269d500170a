"""Make freed memory go back to the system, since a small host stops an app that keeps it."""

import ctypes
import os
import platform
from functools import cache

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


@cache
def keep_small() -> None:
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # its own keeps what tables free
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        # Each rerun is a new thread, and threads would get up to eight half-empty heaps a core.
        mallopt(_M_ARENA_MAX, 2)
        # Large buffers stay out of the heap, where cached results would pin the holes they leave.
        mallopt(_M_MMAP_THRESHOLD, 2**17)

"""Have memory handed out so that it can go back, since a small host stops an app that keeps it."""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_M_MXFAST, _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = 1, -1, -3, -8  # from malloc.h
_PR_SET_THP_DISABLE = 41  # from prctl.h
_RAW_DOMAIN, _SMALL_DOMAINS = 0, (1, 2)  # from pymem.h
_SPARE_BYTES = 2**22  # that a heap keeps at its end, for the next arrays


class _PyMemAllocator(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("ctx", "malloc", "calloc", "realloc", "free")]


@cache
def glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_small() -> None:
    # Arrow's own pool keeps what tables free. A deep link loads it before this is called.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if "pyarrow" in sys.modules:
        import pyarrow

        pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if not (library := glibc()):
        return
    # Each rerun is a new thread, and threads would get up to eight half-empty heaps a core.
    library.mallopt(_M_ARENA_MAX, 2)
    # Large buffers stay out of the heap, where cached results would pin the holes they leave.
    # Smaller ones are used again, since fresh pages take longer than the arithmetic on them.
    library.mallopt(_M_MMAP_THRESHOLD, 2**21)
    library.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)
    library.mallopt(_M_MXFAST, 0)  # a heap cannot shrink past a small block that is set aside
    # NumPy asks for pages of 2 MB, and one byte in use then keeps a whole one.
    library.prctl(*map(ctypes.c_ulong, (_PR_SET_THP_DISABLE, 1, 0, 0, 0)))
    _make_objects_by_malloc()


@contextmanager
def keeping_nothing_spare() -> Iterator[None]:
    """A thread's heap shrinks only as something in it is freed, so free things in this block."""
    if library := glibc():
        library.mallopt(_M_TRIM_THRESHOLD, 0)
    try:
        yield
    finally:
        if library:
            library.mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)


def _make_objects_by_malloc() -> None:
    """As `PYTHONMALLOC=malloc` would, but a host starts Python itself.

    Python's own allocator keeps a megabyte for as long as one object in it lives, where malloc
    keeps a page. It goes on freeing the objects that it made, and hands any other to malloc.
    """
    python = ctypes.pythonapi
    if not (name_in_use := getattr(python, "_PyMem_GetCurrentAllocatorName", None)):
        return
    name_in_use.restype = ctypes.c_char_p
    if name_in_use() != b"pymalloc":  # no other is known to hand them on
        return
    raw, small = _PyMemAllocator(), _PyMemAllocator()
    python.PyMem_GetAllocator(_RAW_DOMAIN, ctypes.byref(raw))
    for domain in _SMALL_DOMAINS:
        python.PyMem_GetAllocator(domain, ctypes.byref(small))
        small.malloc, small.calloc = raw.malloc, raw.calloc
        python.PyMem_SetAllocator(domain, ctypes.byref(small))

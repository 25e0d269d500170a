"""The one place where Numba's flags and disk cache are chosen."""

import contextlib
import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache

from nnlib.engine import apart

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: it would drop NaN checks and let the order of sums vary between machines.
# No runtime (_nrt): compiled code cannot allocate, and so never counts references.
_FLAGS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(**_FLAGS)(function)
    with contextlib.suppress(RuntimeError):  # no writable folder: compile in each process
        dispatcher._cache = _SourceKeyedCache(function)
    return dispatcher


def routine(function: Function) -> Function:
    """Compile a function that only compiled code calls. Having no wrapper, it compiles sooner."""
    return numba.extending.register_jitable(**_FLAGS)(function)


class _SourceKeyedCache(FunctionCache):
    """Numba watches only a kernel's own file. This also watches its folder and the engine."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.function = function
        self.folders = Path(__file__).parent, Path(inspect.getfile(function)).parent

    def key(self, signature: Any) -> tuple:
        return signature, *map(_digest, self.folders)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if found := super().load_overload(self.key(signature), context):
            return found
        apart.here.compile(self.function, signature)
        return super().load_overload(self.key(signature), context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk only costs the next start its compile
            super().save_overload(self.key(signature), compiled)


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(
        path.read_bytes() for path in sorted(folder.rglob("*.py")) if path.parent.name != "view"
    )
    return hashlib.sha256(sources).hexdigest()

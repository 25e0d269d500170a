"""Fill the kernels' disk cache from a second process, since compiling keeps 65 MB for good."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from typing import Any

_CHILD = f"from {__name__} import serve; serve()"


class Apart:
    """Whatever it fails to compile is simply compiled by the process that asked."""

    def __init__(self) -> None:
        self.wanted, self._lock = False, threading.Lock()
        self._child: subprocess.Popen | None = None

    def compile(self, function: Callable[..., Any], signature: Any) -> None:
        with self._lock, contextlib.suppress(OSError):
            if not self.wanted:
                return
            self._child = child = self._child or subprocess.Popen(
                [sys.executable, "-c", _CHILD],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            )
            assert child.stdin and child.stdout
            child.stdin.write(pickle.dumps((function.__module__, function.__name__, signature)))
            child.stdout.readline()

    def finish(self) -> None:
        with self._lock:
            child, self._child, self.wanted = self._child, None, False
        if child:
            child.communicate()


def serve() -> None:
    from nnlib.engine.compiler import kernel

    while True:  # until the pipe is closed
        module, name, signature = pickle.load(sys.stdin.buffer)
        function = getattr(import_module(module), name)
        kernel(getattr(function, "py_func", function)).compile(signature)
        print(flush=True)


here = Apart()

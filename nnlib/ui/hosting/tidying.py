"""Give memory back once its viewers have gone. Streamlit does so only when another one leaves."""

import threading
from collections.abc import Callable
from typing import Any

from streamlit import runtime

from nnlib.ui.hosting import crowd, memory

EVERY, QUIET = 20, 200  # seconds; after QUIET with no request, the class is over

_started = threading.Lock()


def start(forget_results: Callable[[], None]) -> None:
    if _started.acquire(blocking=False) and runtime.exists():
        server = runtime.get_instance()
        loop = server._get_async_objs().eventloop  # sessions may be touched only from there

        def again() -> None:
            loop.call_later(EVERY, again)
            tidy(server, forget_results)

        loop.call_soon_threadsafe(loop.call_later, EVERY, again)


def tidy(server: Any, forget_results: Callable[[], None]) -> None:
    if crowd.here.is_large:  # a collection would hold everyone up
        return
    expired = bool(server._session_mgr._session_storage._cache.expire())
    over = QUIET <= crowd.here.quiet_seconds < QUIET + 2 * EVERY
    if over:
        forget_results()
    if expired or over:
        memory.collect()
        server.media_file_mgr.remove_orphaned_files()
        memory.give_back()

"""Give memory back once its viewers have gone, without holding up those who stay."""

import threading
from collections.abc import Callable
from typing import Any

from streamlit import runtime

from nnlib.ui.hosting import allocator, crowd, memory, turns

EVERY, LULL, QUIET = 1, 20, 200  # seconds; after QUIET with no request, the class is over
ARRIVALS, DEPARTURES = 30, 500  # sessions, of about 100 KB each
TIGHT_BYTES, GROWTH_BYTES = 580 * 10**6, 25 * 10**6  # resident; above the first, growth is not left
FULL_BYTES = 625 * 10**6  # below it, growth is worth a collection only if sessions have ended

_started = threading.Lock()


def start(forget_results: Callable[[], None], end: Callable[[Any], None]) -> None:
    if _started.acquire(blocking=False) and runtime.exists():
        tidier = Tidier(server := runtime.get_instance(), forget_results, end)
        loop = server._get_async_objs().eventloop  # sessions may be touched only from there

        def again() -> None:
            loop.call_later(EVERY, again)
            tidier.tidy()

        loop.call_soon_threadsafe(loop.call_later, EVERY, again)


class Tidier:
    """Collecting among a thousand sessions stalls them all for half a second, so it is rare."""

    def __init__(
        self, server: Any, forget_results: Callable[[], None], end: Callable[[Any], None]
    ) -> None:
        self._server, self._forget_results, self._end = server, forget_results, end
        self._sessions: dict[str, Any] = {}  # by id, as last seen
        self._arrivals, self._departures, self._forgotten = 0, 0, False
        self._tidied_at = 0  # bytes resident

    def tidy(self) -> None:
        self._count_sessions()
        quiet = crowd.here.quiet_seconds
        over, self._forgotten = quiet >= QUIET and not self._forgotten, quiet >= QUIET
        if over:
            with allocator.keeping_nothing_spare():
                self._forget_results()
                memory.empty_caches()
        if over or self._has_grown() or self._departures >= (1 if quiet >= LULL else DEPARTURES):
            memory.collect()
            self._server.media_file_mgr.remove_orphaned_files()
            memory.give_back()
            self._arrivals, self._departures, self._tidied_at = 0, 0, memory.resident()
        elif self._arrivals >= ARRIVALS or (crowd.here.is_large and not turns.running):
            # A script that is running would be hidden too, with all the results that it holds.
            memory.settle()
            self._arrivals = 0

    def _has_grown(self) -> bool:
        most = max(TIGHT_BYTES, self._tidied_at + GROWTH_BYTES)
        if memory.resident() <= most:
            return False
        memory.empty_caches()  # these two are brief, and often enough
        memory.give_back()
        if not self._departures and memory.resident() <= FULL_BYTES:
            self._tidied_at = memory.resident()
            return False
        return memory.resident() > most

    def _count_sessions(self) -> None:
        manager = self._server._session_mgr
        manager._session_storage._cache.expire()  # Streamlit waits until another viewer leaves
        before, self._sessions = (
            self._sessions,
            {each.session.id: each.session for each in manager.list_sessions()},
        )
        self._arrivals += len(self._sessions.keys() - before.keys())
        for ended in before.keys() - self._sessions.keys():
            self._end(before[ended].session_state)  # Streamlit holds on to the last that it served
            self._departures += 1

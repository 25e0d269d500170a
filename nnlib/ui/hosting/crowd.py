"""How many viewers are busy just now. A crowd goes without what nobody has asked for."""

import threading
import time
from collections.abc import Callable

from cachetools import TTLCache

LARGE, SECONDS = 16, 2  # more viewers than this, in that time, leave two cores no room to spare
SEATS, SEAT_SECONDS = 4, 1  # for those who are sent previews, since each request costs a run


class Crowd:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock, self._last_seen = clock, threading.Lock(), clock()
        self._busy: TTLCache = TTLCache(LARGE + 1, SECONDS, clock)
        self._seated: TTLCache = TTLCache(SEATS, SEAT_SECONDS, clock)

    def note(self, viewer: str) -> None:
        """This viewer has asked for a page."""
        with self._lock:
            self._busy[viewer] = self._last_seen = self._clock()

    @property
    def is_large(self) -> bool:
        with self._lock:
            return len(self._busy) > LARGE

    @property
    def quiet_seconds(self) -> float:
        return self._clock() - self._last_seen

    def seats(self, viewer: str) -> bool:
        """Whether previews can be made for this viewer, who keeps the seat by asking again."""
        if self.is_large:
            return False
        with self._lock:
            if viewer not in self._seated and len(self._seated) == SEATS:
                return False
            self._seated[viewer] = True
            return True


here = Crowd()

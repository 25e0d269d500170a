"""A queue with a few slots at its head."""

import bisect
import threading
import time
from dataclasses import dataclass, field


@dataclass(eq=False)
class Ticket:
    rank: float = field(default_factory=time.monotonic)  # the lowest that waits goes next
    called: threading.Event = field(default_factory=threading.Event)  # its holder may work


class Lane:
    def __init__(self, slots: int) -> None:
        self._slots, self._lock = slots, threading.Lock()
        self._queue: list[Ticket] = []
        self.empty = threading.Event()
        self.empty.set()

    def join(self, ticket: Ticket) -> Ticket:
        """Whatever its rank, it takes no slot from work that has begun."""
        with self._lock:
            working = min(self._slots, len(self._queue))
            bisect.insort(self._queue, ticket, lo=working, key=lambda each: each.rank)
            self.empty.clear()
            if working < self._slots:
                ticket.called.set()
        return ticket

    def leave(self, ticket: Ticket) -> None:
        with self._lock:
            if ticket not in self._queue:
                return
            self._queue.remove(ticket)
            if not self._queue:
                self.empty.set()
            if len(self._queue) >= self._slots:
                self._queue[self._slots - 1].called.set()

    @property
    def first(self) -> Ticket | None:
        return next(iter(self._queue[:1]), None)

    def ahead_of(self, ticket: Ticket) -> int:
        with self._lock:
            return self._queue.index(ticket)

    def is_wanted_before(self, ticket: Ticket) -> bool:
        """Whether one of a lower rank is waiting."""
        with self._lock:
            return len(self._queue) > self._slots and self._queue[self._slots].rank < ticket.rank

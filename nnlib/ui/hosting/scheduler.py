"""Shares a small server between viewers: one cache, one computation for each request, fair turns.

Work runs in the thread that asked for it, and in its page's turn until it first reports progress.
Once that shows how long it will take, it moves to the lane for that length, so short work never
waits for long. In a slow lane jobs finish one after another, and one that must wait is stopped
and begun again, so a queue holds no memory.
Previews have a spare lane, which stands still while any page or quick job runs. A viewer who
asks for what a preview has begun takes that work over.
"""

import contextlib
import math
import pickle
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeVar

from cachetools import LRUCache, TTLCache

from nnlib.progress import Progress
from nnlib.ui.hosting import turns
from nnlib.ui.hosting.lanes import Lane, Ticket

Result = TypeVar("Result")
# Called often, with the share done and how many are ahead in a queue. It raises to give up.
Watch = Callable[[float, int], None]

CACHE_BYTES = 40 * 2**20
QUICK_SLOTS, SPARE_SLOTS = 2, 2
BRIEF_SECONDS, QUICK_SECONDS, LONG_SECONDS = 0.03, 0.4, 2.0  # of processor time still to come
_SAMPLE_SECONDS = 0.02  # of work, before its pace means anything
_POLL_SECONDS = 0.1
_PLACE_SECONDS = 60  # for which a place in a queue is kept, since any click runs the page anew


class Bulk(IntEnum):
    """How much memory a job needs. Above the least, jobs of one bulk go one by one."""

    SMALL, MEDIUM, LARGE = range(3)


def size_of(value: Any) -> int:
    """Roughly its bytes in memory. Arrays are counted without being copied."""
    if isinstance(value, bytes):
        return len(value) + 500
    buffers: list[pickle.PickleBuffer] = []
    outline = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return 2 * len(outline) + sum(memoryview(buffer).nbytes + 200 for buffer in buffers) + 2_000


class _MustWait(BaseException):
    """Unwinds work that has to queue."""


@dataclass
class _Job:
    bulk: Bulk
    since: float  # when it was first asked for
    seconds: float  # the most that it was ever forecast to need
    viewers: int = 0  # who wait for it; with none, it is spare
    share_done: float = 0
    ahead: int = 0
    ended: threading.Event = field(default_factory=threading.Event)
    results: list = field(default_factory=list)  # empty if it failed or was stopped


class Scheduler:
    def __init__(
        self, cache_bytes: int = CACHE_BYTES, clock: Callable[[], float] = time.thread_time
    ) -> None:
        self.cache: LRUCache = LRUCache(cache_bytes, getsizeof=lambda entry: entry[1])
        self._clock, self._lock = clock, threading.Lock()
        self._jobs: dict[Hashable, _Job] = {}
        self._places: TTLCache = TTLCache(1_000, _PLACE_SECONDS)
        self._quick = {BRIEF_SECONDS: Lane(QUICK_SLOTS), QUICK_SECONDS: Lane(QUICK_SLOTS)}
        self._in_page = Lane(QUICK_SLOTS)  # two, since a page can lose its turn by being slow
        self._slow = {LONG_SECONDS: Lane(1), math.inf: Lane(1)}
        self._bulky = {Bulk.MEDIUM: Lane(1), Bulk.LARGE: Lane(1)}
        self._spare = Lane(SPARE_SLOTS)

    def compute(
        self,
        key: Hashable,
        work: Callable[[Progress], Result],
        watch: Watch,
        bulk: Bulk = Bulk.SMALL,
        spare: bool = False,
        since: float = math.inf,
    ) -> Result:
        """`work`'s result, cached under `key`. In a queue it counts as asked for at `since`."""
        while True:
            with self._lock:
                if key in self.cache:
                    return self.cache[key][0]
                if ours := key not in self._jobs:
                    kept, seconds = self._places.pop(key, (time.monotonic(), 0))
                    self._jobs[key] = _Job(bulk, min(since, kept), seconds)
                job = self._jobs[key]
                job.viewers += not spare

            def look(job: _Job = job) -> None:
                if not (spare and job.viewers):  # a preview that was taken over goes on
                    watch(job.share_done, job.ahead)

            try:
                if ours:
                    return self._run(key, job, work, look)
                turns.step_aside()
                while not job.ended.is_set():
                    look()
                    job.ended.wait(_POLL_SECONDS)
            finally:
                with self._lock:
                    job.viewers -= not spare
            if job.results:  # otherwise its viewer moved on, and the work falls to us
                return job.results[0]

    def part(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """Cache one part of a job that is running, so that the job can go on from there."""
        with self._lock:
            if key in self.cache:
                return self.cache[key][0]
        return self._keep(key, work())

    def forget(self) -> None:
        with self._lock:
            self.cache.clear()
            self._places.expire()

    def _keep(self, key: Hashable, result: Result) -> Result:
        if (size := size_of(result)) <= self.cache.maxsize:
            with self._lock:
                self.cache[key] = result, size
        return result

    def _run(
        self, key: Hashable, job: _Job, work: Callable[[Progress], Result], look: Callable[[], None]
    ) -> Result:
        try:
            job.results.append(self._in_turn(job, work, look))
            return self._keep(key, job.results[0])
        finally:
            with self._lock:
                del self._jobs[key]
                if not job.results:
                    self._places[key] = job.since, job.seconds
            job.ended.set()

    def _place_for(self, job: _Job) -> tuple[Lane, float]:
        """Its lane and its rank there. Long previews come after all others."""
        if job.bulk:
            return self._bulky[job.bulk], job.since if job.viewers else math.inf
        if not job.viewers:
            return self._spare, job.since if job.seconds <= QUICK_SECONDS else math.inf
        if turns.is_taken() and not job.seconds:
            return self._in_page, job.since
        lanes = self._quick | self._slow
        return lanes[min(most for most in lanes if job.seconds <= most)], job.since

    def _in_turn(
        self, job: _Job, work: Callable[[Progress], Result], look: Callable[[], None]
    ) -> Result:
        lane, rank = self._place_for(job)
        ticket, began = lane.join(Ticket(rank)), 0.0
        quick = [self._in_page, *self._quick.values()]

        def take_place() -> None:
            nonlocal lane, ticket
            due, rank = self._place_for(job)
            if due is lane and ticket.called.is_set():
                ticket.rank = rank
                moves = rank == math.inf and lane.is_wanted_before(ticket)
            else:
                moves = due is not lane or rank != ticket.rank
            if moves:
                lane.leave(ticket)
                lane, ticket = due, due.join(Ticket(rank))

        def queues() -> bool:
            """Whether it must wait for long. A wait for quick work is not worth starting again."""
            return not ticket.called.is_set() and lane not in quick

        def may_go_on() -> bool:
            if lane is not self._spare:
                return ticket.called.wait(_POLL_SECONDS)
            others = [turns.lane, *quick]
            others += self._slow.values() if lane.ahead_of(ticket) else ()
            busy = next((other for other in others if not other.empty.is_set()), None)
            if busy:
                busy.empty.wait(_POLL_SECONDS)
            return not busy

        def progress(share_done: float) -> None:
            turns.step_aside()  # work that reports is compiled, and needs no interpreter
            if lane is self._in_page:
                take_place()
                if not ticket.called.is_set():  # or a whole room could wait with its arrays made
                    raise _MustWait
            go_on(share_done)

        def go_on(share_done: float) -> None:
            nonlocal began
            job.share_done, spent = share_done, self._clock() - began
            if not share_done:  # what comes before, such as compiling, says nothing of the pace
                began = self._clock()
            elif spent > _SAMPLE_SECONDS:
                job.seconds = max(job.seconds, spent * (1 - share_done) / share_done)
            while True:
                look()
                take_place()
                if queues():
                    raise _MustWait
                if may_go_on():
                    return

        try:
            if lane is not self._in_page or not ticket.called.is_set():
                turns.step_aside()
            while True:
                job.share_done = 0
                while queues():
                    job.ahead = 0 if lane is self._spare else lane.ahead_of(ticket)
                    look()
                    take_place()
                    ticket.called.wait(_POLL_SECONDS)
                job.ahead = 0
                with contextlib.suppress(_MustWait):
                    go_on(0)
                    return work(progress)
        finally:
            lane.leave(ticket)

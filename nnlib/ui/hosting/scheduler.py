"""Shares a small server between viewers: one cache, one computation for each request, fair turns.

Work runs in the thread that asked for it. It starts in one of the quick lane's slots; if it runs
long it moves to the slow lane, whose single slot goes round, so long work never takes every core.
Previews have a spare lane, which stands still while the quick lane has any work. A viewer who asks
for what a preview has begun takes that work over.
"""

import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cachetools import LRUCache

from nnlib.errors import InputError
from nnlib.progress import Progress

Result = TypeVar("Result")

CACHE_BYTES = 40 * 2**20  # enough for a table at the size limit, and a run on it
QUICK_SLOTS, QUICK_SECONDS, SPARE_SLOTS = 2, 0.3, 2
MOST_SLOW_JOBS = 12  # each holds its memory while it waits its turn
_POLL_SECONDS = 0.1


def size_of(value: Any) -> int:
    """Roughly its bytes in memory. Arrays are counted without being copied."""
    if isinstance(value, bytes):
        return len(value) + 500
    buffers: list[pickle.PickleBuffer] = []
    outline = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return 2 * len(outline) + sum(memoryview(buffer).nbytes + 200 for buffer in buffers) + 2_000


class _Lane:
    """Slots, handed out first come, first served."""

    def __init__(self, slots: int) -> None:
        self._slots, self._lock = slots, threading.Lock()
        self._queue: deque[threading.Event] = deque()
        self.empty = threading.Event()
        self.empty.set()

    def __len__(self) -> int:
        return len(self._queue)

    def is_first(self, ticket: threading.Event) -> bool:
        return self._queue[0] is ticket

    def join(self) -> threading.Event:
        """A ticket, which is set when its holder may work."""
        ticket = threading.Event()
        with self._lock:
            self._queue.append(ticket)
            self.empty.clear()
            if len(self._queue) <= self._slots:
                ticket.set()
        return ticket

    def leave(self, ticket: threading.Event) -> None:
        with self._lock:
            self._queue.remove(ticket)
            if not self._queue:
                self.empty.set()
            if len(self._queue) >= self._slots:
                self._queue[self._slots - 1].set()


@dataclass
class _Job:
    slow: bool
    viewers: int = 0  # who wait for it; with none, it is spare
    share_done: float = 0
    ended: threading.Event = field(default_factory=threading.Event)
    results: list = field(default_factory=list)  # empty if it failed or was stopped


class Scheduler:
    def __init__(self, cache_bytes: int = CACHE_BYTES) -> None:
        self.cache: LRUCache = LRUCache(cache_bytes, getsizeof=lambda entry: entry[1])
        self._lock = threading.Lock()
        self._jobs: dict[Hashable, _Job] = {}
        self._quick, self._slow, self._spare = _Lane(QUICK_SLOTS), _Lane(1), _Lane(SPARE_SLOTS)

    def compute(
        self,
        key: Hashable,
        work: Callable[[Progress], Result],
        watch: Progress,
        slow: bool = False,
        spare: bool = False,
    ) -> Result:
        """`work`'s result, cached under `key`. `watch` is called often, and raises to give up."""
        while True:
            with self._lock:
                if key in self.cache:
                    return self.cache[key][0]
                ours = key not in self._jobs
                job = self._jobs.setdefault(key, _Job(slow))
                job.viewers += not spare

            def watch_unless_taken_over(share_done: float, job: _Job = job) -> None:
                if not (spare and job.viewers):
                    watch(share_done)

            try:
                if ours:
                    return self._run(key, job, work, watch_unless_taken_over)
                while not job.ended.is_set():
                    watch(job.share_done)
                    job.ended.wait(_POLL_SECONDS)
            finally:
                with self._lock:
                    job.viewers -= not spare
            if job.results:  # otherwise its viewer moved on, and the work falls to us
                return job.results[0]

    def _run(
        self,
        key: Hashable,
        job: _Job,
        work: Callable[[Progress], Result],
        watch: Progress,
    ) -> Result:
        try:
            with self._turns(job, watch) as progress:
                result = work(progress)
            job.results.append(result)
            if (size := size_of(result)) <= self.cache.maxsize:
                with self._lock:
                    self.cache[key] = result, size
            return result
        finally:
            with self._lock:
                del self._jobs[key]
            job.ended.set()

    @contextmanager
    def _turns(self, job: _Job, watch: Progress) -> Iterator[Progress]:
        lane = self._quick if job.viewers else self._spare
        ticket, started = lane.join(), time.thread_time()

        def take_place(long: bool) -> None:
            nonlocal lane, ticket
            due = (self._slow if long else self._quick) if job.viewers else self._spare
            if due is self._slow and lane is not due and len(due) >= MOST_SLOW_JOBS:
                raise InputError("The server is busy with long runs. Try fewer steps, or wait.")
            if long or due is not lane:
                lane.leave(ticket)
                lane, ticket = due, due.join()

        def may_go_on() -> bool:
            if not ticket.wait(_POLL_SECONDS):
                return False
            if lane is not self._spare:
                return True
            others = [self._quick] if lane.is_first(ticket) else [self._quick, self._slow]
            return all(other.empty.wait(_POLL_SECONDS) for other in others)

        def progress(share_done: float) -> None:
            job.share_done, long = share_done, time.thread_time() - started > QUICK_SECONDS
            watch(share_done)
            take_place(job.slow or long)
            while not may_go_on():
                watch(share_done)
                if lane is self._spare and job.viewers:
                    take_place(long)

        try:
            progress(0)
            yield progress
        finally:
            lane.leave(ticket)

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nnlib.progress import unwatched
from nnlib.ui.hosting.scheduler import QUICK_SLOTS, Scheduler

PATIENCE = 30  # seconds; only a deadlock waits this long


def test_identical_requests_compute_once():
    scheduler, calls, waiting, release = Scheduler(), [], threading.Semaphore(0), threading.Event()

    def work(progress):
        calls.append(release.wait(PATIENCE))
        return "result"

    with ThreadPoolExecutor(6) as pool:
        asked = [
            pool.submit(scheduler.compute, "key", work, lambda _: waiting.release())
            for _ in range(6)
        ]
        for _ in range(6):
            waiting.acquire(timeout=PATIENCE)
        release.set()
    assert [each.result() for each in asked] == ["result"] * 6 and calls == [True]


def test_the_cache_is_bounded_in_bytes():
    scheduler = Scheduler(cache_bytes=100_000)
    for key in range(20):
        scheduler.compute(key, lambda _: [np.zeros(4_000)[::2], np.zeros(2_000)], unwatched)
    assert 0 < len(scheduler.cache) <= 3 and 19 in scheduler.cache
    assert len(scheduler.compute("huge", lambda _: bytes(200_000), unwatched)) == 200_000


def test_work_stops_with_its_viewer_and_passes_to_one_who_still_waits():
    scheduler, started, left = Scheduler(), threading.Event(), threading.Event()

    def endless(progress):
        started.set()
        while True:
            progress(0.5)

    def first_viewer(share_done):
        if left.is_set():
            raise InterruptedError

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(scheduler.compute, "key", endless, first_viewer)
        started.wait(PATIENCE)
        assert scheduler.compute("key", lambda _: "second", lambda _: left.set()) == "second"
    with pytest.raises(InterruptedError):
        first.result()


@pytest.mark.parametrize(("slow", "most"), [(False, QUICK_SLOTS), (True, 1)])
def test_work_at_once_is_bounded(slow, most):
    scheduler, running, seen = Scheduler(), [], []

    def work(progress):
        for _ in range(3):
            running.append(1)
            threading.Event().wait(0.01)
            seen.append(len(running))
            running.pop()
            progress(0.5)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: scheduler.compute(key, work, unwatched, slow), range(8)))
    assert len(seen) == 24 and max(seen) <= most


def test_slow_work_does_not_hold_up_quick_work():
    scheduler, started, release = Scheduler(), threading.Event(), threading.Event()

    def work(progress):
        started.set()
        return release.wait(PATIENCE)

    with ThreadPoolExecutor(3) as pool:
        slow = [pool.submit(scheduler.compute, key, work, unwatched, True) for key in range(3)]
        started.wait(PATIENCE)
        scheduler.compute("quick", lambda _: release.set(), unwatched)
    assert all(each.result() for each in slow)


def test_a_preview_stands_still_while_a_viewer_waits_for_other_work():
    scheduler, order = Scheduler(), []
    working, held_back = threading.Event(), threading.Semaphore(0)

    def asked_for(progress):
        working.set()
        for _ in range(2):  # the second look is from the preview's wait
            held_back.acquire(timeout=PATIENCE)
        order.append("asked for")

    with ThreadPoolExecutor(1) as pool:
        pool.submit(scheduler.compute, "real", asked_for, unwatched)
        working.wait(PATIENCE)
        scheduler.compute(
            "preview", lambda _: order.append("preview"), lambda _: held_back.release(), spare=True
        )
    assert order == ["asked for", "preview"]


def test_a_viewer_takes_over_the_preview_of_what_they_ask_for():
    scheduler, begun, asked = Scheduler(), threading.Event(), threading.Event()

    def preview(progress):
        begun.set()
        asked.wait(PATIENCE)
        progress(0.5)
        return "begun as a preview"

    def unwanted_by_now(share_done):
        if share_done:
            raise InterruptedError

    with ThreadPoolExecutor(1) as pool:
        pool.submit(scheduler.compute, "key", preview, unwanted_by_now, spare=True)
        begun.wait(PATIENCE)
        result = scheduler.compute("key", lambda _: "begun again", lambda _: asked.set())
    assert result == "begun as a preview"

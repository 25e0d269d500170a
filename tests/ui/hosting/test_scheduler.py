import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from nnlib.ui.hosting import turns
from nnlib.ui.hosting.scheduler import QUICK_SLOTS, Bulk, Scheduler

PATIENCE = 30  # seconds; only a deadlock waits this long


def unwatched(share_done, ahead):
    pass


def test_identical_requests_compute_once():
    scheduler, calls, waiting, release = Scheduler(), [], threading.Semaphore(0), threading.Event()

    def work(progress):
        calls.append(release.wait(PATIENCE))
        return "result"

    with ThreadPoolExecutor(6) as pool:
        asked = [
            pool.submit(scheduler.compute, "key", work, lambda *_: waiting.release())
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

    def first_viewer(share_done, ahead):
        if left.is_set():
            raise InterruptedError

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(scheduler.compute, "key", endless, first_viewer)
        started.wait(PATIENCE)
        assert scheduler.compute("key", lambda _: "second", lambda *_: left.set()) == "second"
    with pytest.raises(InterruptedError):
        first.result()


@pytest.mark.parametrize(
    ("bulk", "most"), [(Bulk.SMALL, QUICK_SLOTS), (Bulk.MEDIUM, 1), (Bulk.LARGE, 1)]
)
def test_work_at_once_is_bounded(bulk, most):
    scheduler, running, seen = Scheduler(), [], []

    def work(progress):
        for _ in range(3):
            running.append(1)
            threading.Event().wait(0.01)
            seen.append(len(running))
            running.pop()
            progress(0.5)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: scheduler.compute(key, work, unwatched, bulk), range(8)))
    assert len(seen) == 24 and max(seen) <= most


@pytest.mark.parametrize("smaller", [Bulk.SMALL, Bulk.MEDIUM])
def test_work_on_a_large_table_does_not_hold_up_smaller_work(smaller):
    scheduler, started, release = Scheduler(), threading.Event(), threading.Event()

    def work(progress):
        started.set()
        return release.wait(PATIENCE)

    with ThreadPoolExecutor(3) as pool:
        slow = [
            pool.submit(scheduler.compute, key, work, unwatched, Bulk.LARGE) for key in range(3)
        ]
        started.wait(PATIENCE)
        scheduler.compute("quick", lambda _: release.set(), unwatched, smaller)
    assert all(each.result() for each in slow)


def test_work_keeps_its_pages_turn_until_it_reports_progress():
    def work(progress):
        before = turns.is_taken()
        progress(0)
        return before, turns.is_taken()

    with turns.in_turn():
        assert Scheduler().compute("key", work, unwatched) == (True, False)


def test_a_pages_work_that_finds_no_slot_holds_nothing_while_it_waits():
    scheduler, begun, release, steps = Scheduler(), threading.Semaphore(0), threading.Event(), []

    def occupy(progress):
        begun.release()
        release.wait(PATIENCE)

    def work(progress):
        steps.append("made")
        try:
            progress(0)
        finally:
            steps.append("freed")
            release.set()

    with ThreadPoolExecutor(QUICK_SLOTS) as pool:
        for key in range(QUICK_SLOTS):
            pool.submit(scheduler.compute, key, occupy, unwatched)
            begun.acquire(timeout=PATIENCE)
        with turns.in_turn():
            scheduler.compute("key", work, unwatched)
    assert steps == ["made", "freed"] * 2


def test_a_page_that_waits_for_anothers_work_gives_up_its_turn():
    scheduler, begun, asked, turn = Scheduler(), threading.Event(), threading.Event(), []

    def watch(share_done, ahead):
        turn.append(turns.is_taken())
        asked.set()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(
            scheduler.compute, "key", lambda _: begun.set() or asked.wait(PATIENCE), unwatched
        )
        begun.wait(PATIENCE)
        with turns.in_turn():
            assert scheduler.compute("key", list, watch) is True
    assert turn and not any(turn)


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
            "preview", lambda _: order.append("preview"), lambda *_: held_back.release(), spare=True
        )
    assert order == ["asked for", "preview"]


def test_a_viewer_takes_over_the_preview_of_what_they_ask_for():
    scheduler, begun, asked = Scheduler(), threading.Event(), threading.Event()

    def preview(progress):
        begun.set()
        asked.wait(PATIENCE)
        progress(0.5)
        return "begun as a preview"

    def unwanted_by_now(share_done, ahead):
        if share_done:
            raise InterruptedError

    with ThreadPoolExecutor(1) as pool:
        pool.submit(scheduler.compute, "key", preview, unwanted_by_now, spare=True)
        begun.wait(PATIENCE)
        result = scheduler.compute("key", lambda _: "begun again", lambda *_: asked.set())
    assert result == "begun as a preview"


class Room:
    """Viewers whose jobs say that they will take so many seconds, and end when they are let go."""

    def __init__(self):
        self.own, self.changed = threading.local(), threading.Condition()
        self.scheduler = Scheduler(clock=lambda: getattr(self.own, "seconds", 0))
        self.pool, self.places, self.holding, self.working = ThreadPoolExecutor(40), {}, set(), []
        self.released, self.gone = set(), set()

    def until(self, condition):
        with self.changed:
            assert self.changed.wait_for(condition, PATIENCE)

    def change(self, change, *arguments):
        with self.changed:
            change(*arguments)
            self.changed.notify_all()

    def ask(self, name, seconds, **options):
        def work(progress):
            self.change(self.holding.add, name)
            try:
                self.own.seconds = getattr(self.own, "seconds", 0) + 0.05
                progress(0.05 / seconds)
                self.change(self.working.append, name)
                while name not in self.released:
                    progress(0.5)
                return name
            finally:
                self.change(self.holding.remove, name)

        def watch(share_done, ahead):
            self.change(self.places.update, {name: ahead})
            if name in self.gone:
                raise InterruptedError

        self.places.pop(name, None)
        asked = self.pool.submit(self.scheduler.compute, name, work, watch, **options)
        self.until(lambda: self.places.get(name) or name in self.working)
        return asked


@pytest.fixture
def room():
    room = Room()
    yield room
    room.gone |= set(room.places)
    room.pool.shutdown()


def test_thirty_long_jobs_queue_in_order_see_their_place_and_hold_nothing(room):
    asked = [room.ask(seat, 10) for seat in range(30)]
    assert room.places == {seat: seat for seat in range(30)} and room.holding == {0}
    room.released.add(0)
    room.until(lambda: room.places[29] == 28)
    room.released |= set(range(30))
    assert [each.result() for each in asked] == room.working == list(range(30))


def test_shorter_work_passes_the_queue(room):
    for seat in range(4):
        room.ask(seat, 10)
    room.released |= {"a second", "a moment"}
    assert room.ask("a second", 1).result() and room.ask("a moment", 0.1).result()
    assert room.working == [0, "a second", "a moment"]


def test_work_that_was_asked_for_earlier_goes_next_and_stops_nobody(room):
    for seat in range(4):
        room.ask(seat, 10)
    room.ask("earlier", 10, since=0)
    room.until(lambda: room.places[3] == 4)
    assert room.places["earlier"] == 1 and room.holding == {0}


def test_a_viewer_whose_page_runs_again_keeps_their_place(room):
    asked = [room.ask(seat, 10) for seat in range(4)]
    room.gone.add(1)
    with pytest.raises(InterruptedError):
        asked[1].result()
    room.gone.clear()
    room.ask(1, 10)
    assert room.places[1] == 1


def test_long_previews_give_way_to_a_short_one(room):
    for seat in range(2):
        room.ask(seat, 10, spare=True)
    room.released.add("short")
    assert room.ask("short", 0.1, spare=True).result() == "short"


def test_an_interrupted_job_goes_on_from_its_last_part():
    scheduler, made = Scheduler(), []

    def work(progress):
        for part in range(3):
            scheduler.part(part, lambda part=part: made.append(part))
            progress((part + 1) / 3)

    def leaves_half_way(share_done, ahead):
        if share_done > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        scheduler.compute("all", work, leaves_half_way)
    scheduler.compute("all", work, unwatched)
    assert made == [0, 1, 2]

import threading

from nnlib.ui.hosting.prefetching import HANDOVER, PATIENCE, Prefetcher, Unwanted

DEADLOCK = 30  # seconds


class Viewer:
    """Holds the clock, and whether they have moved on."""

    def __init__(self):
        self.now, self.moved_on = 0.0, False
        self.prefetcher = Prefetcher(lambda: self.moved_on, lambda: self.now)

    def gather(self):
        results, finished = {}, False
        while not finished:
            made, finished = self.prefetcher.collect(DEADLOCK)
            results |= made
        return results


class Long:
    """A preview that goes on until it is released, and lends its check to the test."""

    def __init__(self):
        self.begun, self.release = threading.Event(), threading.Event()

    def __call__(self, check):
        self.check = check
        self.begun.set()
        return self.release.wait(DEADLOCK)

    @property
    def wanted(self):
        assert self.begun.wait(DEADLOCK)
        try:
            self.check()
        except Unwanted:
            return False
        return True


def named(*keys):
    return {key: lambda check, key=key: key.upper() for key in keys}


def test_wishes_are_made_in_order_and_one_that_crossed_its_answer_only_once():
    viewer = Viewer()
    viewer.prefetcher.want(named("c", "a", "b"))
    assert list(viewer.gather().items()) == [("c", "C"), ("a", "A"), ("b", "B")]
    viewer.prefetcher.want(named("a", "d"))
    assert viewer.gather() == {"d": "D"}
    viewer.prefetcher.want(named("a"))  # asked for once more, so the answer was lost
    assert viewer.gather() == {"a": "A"}


def test_a_long_preview_does_not_hold_up_the_rest():
    viewer, long = Viewer(), Long()
    viewer.prefetcher.want({"long": long, **named("a")})
    assert long.wanted
    made, _ = viewer.prefetcher.collect(0)
    assert made | viewer.prefetcher.collect(0 if made else DEADLOCK)[0] == {"a": "A"}
    long.release.set()
    assert viewer.gather() == {"long": True}


def test_a_long_preview_stops_when_the_thumb_is_far_away_or_nobody_asks():
    viewer, long = Viewer(), Long()
    viewer.prefetcher.want({"long": long})
    assert long.wanted
    viewer.now += PATIENCE
    assert not long.wanted
    viewer.prefetcher.want({**named(*"abc"), "long": long})
    assert long.wanted
    viewer.prefetcher.want({**named(*"abcd"), "long": long})
    assert not long.wanted
    long.release.set()


def test_after_a_release_only_the_preview_under_the_thumb_waits_to_be_taken_over():
    viewer, first, second = Viewer(), Long(), Long()
    viewer.prefetcher.want({"first": first, "second": second})
    viewer.prefetcher.collect(0)
    assert first.wanted and second.wanted
    viewer.moved_on = True
    assert first.wanted and not second.wanted
    viewer.now += HANDOVER
    assert not first.wanted
    first.release.set(), second.release.set()

"""Makes one viewer's previews in the background, so that work goes on between their requests."""

import contextlib
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from nnlib.ui.hosting.scheduler import QUICK_SECONDS, SPARE_SLOTS

Result = TypeVar("Result")
Check = Callable[[], None]  # raises once the work is unwanted

PATIENCE = 0.8  # seconds without a request, after which the viewer has lost interest
HANDOVER = 0.25  # seconds for a release to take over the preview that was under the thumb
_WORTH_FINISHING = 4  # a long preview gives way once this many others are wanted more


class Unwanted(BaseException):
    """Not an `Exception`, so that it is never explained to the viewer."""


class Prefetcher(Generic[Result]):
    def __init__(
        self, outdated: Callable[[], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        """`outdated` says whether the viewer has gone on to another screen."""
        self._outdated, self._clock = outdated, clock
        self._changed = threading.Condition()
        self._wishes: dict[str, Callable[[Check], Result]] = {}  # most wanted first
        self._begun: set[str] = set()
        self._made: dict[str, Result] = {}
        self._collected: set[str] = set()  # since the last request
        self._workers, self._until = 0, 0.0

    def want(self, wishes: Mapping[str, Callable[[Check], Result]]) -> None:
        """Replace the wishes. Those just collected may have crossed this request on their way."""
        with self._changed:
            known = self._collected | self._made.keys()
            self._wishes = {key: make for key, make in wishes.items() if key not in known}
            self._collected, self._until = set(), self._clock() + PATIENCE
            self._hire(1)

    def collect(self, seconds: float) -> tuple[dict[str, Result], bool]:
        """What is ready, waiting at most `seconds` for the first, and whether that is all."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._made or not self._wishes, seconds):
                self._hire(SPARE_SLOTS)  # quick previews are mostly Python, which cannot share
            made, self._made = self._made, {}
            self._collected |= made.keys()
            if not self._outdated():
                self._until = self._clock() + PATIENCE
            return made, not self._wishes

    def _hire(self, workers: int) -> None:
        while self._workers < min(workers, len(self._wishes)):
            self._workers += 1
            threading.Thread(target=self._work, name="previews", daemon=True).start()

    def _work(self) -> None:
        while wish := self._take():
            (key, make), made = wish, {}
            with contextlib.suppress(Unwanted):
                made[key] = make(partial(self._check, key, self._clock()))
            with self._changed:
                self._begun.remove(key)
                if made:
                    self._wishes.pop(key, None)
                    self._made |= made
                    self._changed.notify_all()

    def _take(self) -> tuple[str, Callable[[Check], Result]] | None:
        with self._changed:
            if not self._outdated() and self._clock() < self._until:
                for key, make in self._wishes.items():
                    if key not in self._begun:
                        self._begun.add(key)
                        return key, make
            self._workers -= 1
            return None

    def _check(self, key: str, began: float) -> None:
        with self._changed:
            now, order = self._clock(), list(self._wishes)
            if self._outdated():
                self._until = min(self._until, now + HANDOVER)
                wanted = key in order[:1]
            else:
                wanted = key in order[:_WORTH_FINISHING] or now - began < QUICK_SECONDS
            if not wanted or now >= self._until:
                raise Unwanted

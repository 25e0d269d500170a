"""The memory that all viewers' uploads share. What nobody refers to any longer takes no room."""

import threading
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar
from weakref import WeakSet, WeakValueDictionary

from nnlib.errors import InputError
from nnlib.ui.hosting import memory

Value = TypeVar("Value")

ROOM_BYTES = 70 * 10**6
BUSY_BYTES = 540 * 10**6  # resident; work on a large table must still fit under 690 MB
_SMALL, _KEPT_FOR_SMALL = 1 / 400, 1 / 16  # shares of it, so that large files shut nobody out


class Full(InputError):
    """It may be worth asking again later."""


@dataclass(frozen=True, eq=False)
class Held(Generic[Value]):
    """Takes its room for as long as anything refers to it."""

    value: Value
    key: Hashable
    size: int


class Keep(NamedTuple):
    """Why a viewer has some things held."""

    since: float
    keys: Collection[Hashable]
    give_up: Callable[[], object] | None  # None if they are on screen


class Keeper(Protocol):
    def keeps(self) -> list[Keep]: ...


class Room:
    def __init__(
        self, size: int = ROOM_BYTES, resident: Callable[[], int] = memory.resident
    ) -> None:
        self.size, self.resident, self._lock = size, resident, threading.Lock()
        self._held = WeakValueDictionary[Hashable, Held]()
        self._keepers = WeakSet[Keeper]()

    def find(self, key: Hashable) -> Held | None:
        return self._held.get(key)

    def hold(self, value: Value, key: Hashable, size: int) -> Held[Value]:
        """Viewers who bring the same thing share it. Raises `Full` if it does not fit."""
        with self._lock:
            if found := self._held.get(key):
                return found
            kept_back = self.size * _KEPT_FOR_SMALL if size > self.size * _SMALL else 0
            if not self._bring_down_to(self.size - kept_back - size):
                raise Full("The server is full of other uploads. Try again in a few minutes.")
            self._held[key] = held = Held(value, key, size)
            return held

    def make_way(self, forget_results: Callable[[], None]) -> None:
        """For a large file. Viewers take memory too, so this looks at the whole process."""
        with self._lock:
            for free in memory.collect, forget_results:
                if self.resident() > BUSY_BYTES:
                    free()
                    memory.give_back()
            if not self._bring_down_to(self._taken() + BUSY_BYTES - self.resident()):
                raise Full(
                    "The server is full, and has no room for a file this large. "
                    "Try a smaller one, or again when fewer people are here."
                )

    def watch(self, keeper: Keeper) -> None:
        """What it does not have on screen gives way to new uploads, the oldest first."""
        with self._lock:
            self._keepers.add(keeper)

    def _taken(self, without: Collection[Hashable] = ()) -> int:
        return sum(held.size for held in self._held.values() if held.key not in without)

    def _bring_down_to(self, most: float) -> bool:
        if self._taken() <= most:
            return True
        memory.collect()
        keeps = [keep for keeper in self._keepers for keep in keeper.keeps()]
        shown = {key for keep in keeps if not keep.give_up for key in keep.keys}
        if self._taken(without={key for keep in keeps for key in keep.keys} - shown) > most:
            return False  # so nobody loses anything in vain
        for keep in sorted(keeps, key=lambda keep: keep.since):
            if keep.give_up and self._taken() > most:
                keep.give_up()
        return self._taken() <= most


shared = Room()

"""A table's file as a session keeps it: compressed, and read only inside a job."""

import zlib
from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from nnlib import data
from nnlib.data.survey import Choices, Survey, survey
from nnlib.progress import Progress, portion, unwatched
from nnlib.ui import work
from nnlib.ui.hosting import memory, room
from nnlib.ui.hosting.room import Held
from nnlib.ui.hosting.scheduler import Bulk, size_of

if TYPE_CHECKING:
    from nnlib.data.tables import Table

# Unpacked. Reading takes about ten times as much, even while it waits.
_MEDIUM_BYTES, _LARGE_BYTES = 100_000, 2 * 10**6


class File(NamedTuple):
    compressed: bytes
    digest: Hashable
    bulk: Bulk

    def raw(self) -> bytes:
        return zlib.decompress(self.compressed)

    @property
    def done(self) -> work.Done["File"]:
        return work.Done(self, self.digest, self.bulk)


class Unopened(NamedTuple):
    """Stands in for a table, in work that may never need its cells."""

    file: File
    hints: tuple
    names: list[str]

    def opened(self, progress: Progress = unwatched) -> "Table":
        return work.part(_open, self.file.done, *self.hints, progress=progress)


def stored(given: work.Done[bytes]) -> Held[File]:
    from nnlib.data.cells import unpacked_size

    if found := room.shared.find(given.key):
        return found
    size = unpacked_size(given.value)
    if (bulk := Bulk((size > _MEDIUM_BYTES) + (size > _LARGE_BYTES))) == Bulk.LARGE:
        room.shared.make_way(work.forget)
    raw = room.shared.hold(given.value, object(), len(given.value))  # or it is refused at once
    file = File(zlib.compress(raw.value, 1), given.key, bulk)
    del raw
    return room.shared.hold(file, given.key, len(file.compressed))


def surveyed(file: File, choices: Choices, curve: bool, status: Any = None) -> Held[Survey]:
    request = file.done, choices, curve
    if found := room.shared.find(work.key_for(_survey, *request)):
        return found
    done = work.compute(_survey, *request, status=status)
    memory.give_back()  # the cells leave holes between things that stay
    return room.shared.hold(done.value, done.key, size_of(done.value))


def _survey(file: File, choices: Choices, curve: bool, *, progress: Progress) -> Survey:
    table, opening = Unopened(file, choices.hints, []), portion(progress, 0, 0.5)
    found = survey(file.raw, lambda: table.opened(opening), choices, curve)
    if found.account:  # it keeps these once they are asked for, so they count towards its size
        dataset = found.account.dataset
        _ = dataset.fingerprint, dataset.regression or dataset.class_index
    return found


def _open(file: File, *hints: Any, progress: Progress) -> "Table":
    table = data.open_table(file.raw(), *hints, progress=progress)
    return replace(table, packs=True)

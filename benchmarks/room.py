"""A class on loopback: one server, from an empty compile cache until after everyone has left."""

import asyncio
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks import driver, hall, phones, queues, uploads
from benchmarks.report import figure
from benchmarks.viewer import Viewer
from nnlib.ui.hosting import open_files

DISTINCT_RUNS, EMPTY_SECONDS = 2_000, 300


def main() -> None:
    open_files.allow_many()  # for the clients
    with (
        tempfile.TemporaryDirectory() as empty,
        driver.serve(environment={"NUMBA_CACHE_DIR": empty}) as server,
    ):
        asyncio.run(_measure(server))
    with driver.serve(driver.NEURAL_LAB) as server:
        asyncio.run(_phones(server))


async def _measure(server: driver.Server) -> None:
    with peak(server, "compiling"):
        await wake(server)
    idle = _megabytes(server)
    figure("Memory when idle", idle, unit="MB")
    with peak(server, "uploads"):
        await uploads.measure(server)
    with peak(server, "200 phones"):
        await phones.crowd(server)
    with peak(server, "a thousand viewers"):
        lone = await hall.lone_drags(server)
        room = await hall.fill(server)
        await hall.drag(room, lone)
    with peak(server, "queues as well"):
        await queues.measure(server)
    with peak(server, "the largest uploads as well"):
        await uploads.largest(server)
    with peak(server, f"{DISTINCT_RUNS:,} distinct runs"):
        await _distinct_runs(server, room[:4])

    for viewer in room:
        await (await viewer.socket.ping())  # one who was dropped would raise here
        await viewer.socket.close()
    await asyncio.sleep(EMPTY_SECONDS)
    left = _megabytes(server) - idle
    figure("Memory over idle, five minutes after all have left", left, most=30, unit="MB")


async def _phones(server: driver.Server) -> None:
    await wake(server)
    with peak(server, "200 phones under neural-lab"):
        await phones.crowd(server)


async def wake(server: driver.Server) -> None:
    first = Viewer(server.url, "")
    await first.arrive()
    await first.socket.close()
    process = psutil.Process(server.pid)
    while process.cpu_percent(1) > 5 or process.children():  # until it has warmed up
        pass


@contextmanager
def peak(server: driver.Server, name: str) -> Iterator[None]:
    levels, ended = [_megabytes(server)], threading.Event()

    def watch() -> None:
        while not ended.wait(0.05):
            levels.append(_megabytes(server))

    threading.Thread(target=watch, daemon=True).start()
    yield
    ended.set()
    figure(f"Peak memory with {name}", max(levels), most=690, unit="MB")


def _megabytes(server: driver.Server) -> float:
    process, total = psutil.Process(server.pid), 0
    for each in process, *process.children():
        with suppress(psutil.NoSuchProcess):
            total += each.memory_info().rss
    return total / 1e6


async def _distinct_runs(server: driver.Server, viewers: list[Viewer]) -> None:
    levels = []
    for _ in range(4):
        await hall.each(viewers, Viewer.new_run, 0, DISTINCT_RUNS // 4 // len(viewers))
        levels.append(_megabytes(server))
    detail = ", ".join(f"{level:.0f}" for level in levels) + " MB"
    name = f"Memory after {DISTINCT_RUNS:,} distinct runs, over after 500"
    figure(name, levels[-1] / levels[0], most=1.03, detail=detail)

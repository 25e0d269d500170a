"""A lecture hall on loopback: real websocket sessions, bounded in number and in time."""

import asyncio
import math
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable

import numpy as np
import psutil

from benchmarks import driver
from benchmarks.report import figure
from benchmarks.viewer import Viewer, Wait, dice, seeds

VIEWERS, ARRIVING_SECONDS = 200, 10
ACTIVE, ACTIVE_SECONDS, PAUSE = 50, 120, 5
DISTINCT_RUNS = 2_000
_HEAVIEST = "hidden=64,64,64,64,64,64&steps=200000&activation=tanh"
_HEAVIEST_SWEEP = "hidden=1,1,1,1,1,1&steps=100000&activation=tanh"

Waits = dict[str, list[Wait]]


def main() -> None:
    # A new deployment compiles its kernels, and keeps some of the memory that this takes.
    with (
        tempfile.TemporaryDirectory() as empty,
        driver.serve(environment={"NUMBA_CACHE_DIR": empty}) as server,
    ):
        asyncio.run(_measure(server))


async def _measure(server: driver.Server) -> None:
    process, memory = psutil.Process(server.pid), []

    async def watch_memory() -> None:
        while True:
            memory.append(process.memory_info().rss / 1e6)
            await asyncio.sleep(0.2)

    watcher = asyncio.create_task(watch_memory())
    await Viewer(server.url, "").arrive()
    alone = [Viewer(server.url, lesson) for lesson in driver.LESSONS]
    for viewer in alone:
        await viewer.arrive()
    await asyncio.sleep(3)

    lone_arrivals, lone_slides = defaultdict(list), defaultdict(list)
    for viewer in alone * 15:
        newcomer = Viewer(server.url, viewer.lesson)
        lone_arrivals[viewer.lesson].append(await newcomer.arrive())
        await newcomer.socket.close()
        await viewer.new_run()
        lone_slides[viewer.lesson].append(await viewer.slide())

    room = [
        Viewer(server.url, driver.LESSONS[seat % len(driver.LESSONS)]) for seat in range(VIEWERS)
    ]
    psutil.cpu_times_percent()
    _compare("arriving", await _each(room, Viewer.arrive, ARRIVING_SECONDS), lone_arrivals)
    stolen = getattr(psutil.cpu_times_percent(), "steal", 0)
    figure("Processor time lost to other tenants meanwhile", stolen, unit="%")
    await _each(room[:ACTIVE], Viewer.new_run, PAUSE)  # their own seeds, so they share no runs
    slides = await _each(room[:ACTIVE], Viewer.slide, PAUSE, ACTIVE_SECONDS // PAUSE)
    _compare("sliding", slides, lone_slides)
    # A viewer who was dropped would raise here.
    await _each(room, lambda viewer: viewer.rerun(viewer.query), ARRIVING_SECONDS)
    figure("Peak memory with the room", max(memory), most=690, unit="MB")

    await _beside_three(server, alone[2], "runs", _heavy_run)
    await _beside_three(server, alone[2], "sweeps", _heavy_sweep)
    levels = []
    for _ in range(4):
        await _each(room[:8], Viewer.new_run, 0, math.ceil(DISTINCT_RUNS / 4 / 8))
        levels.append(memory[-1])
    detail = ", ".join(f"{level:.0f}" for level in levels) + " MB"
    figure(
        f"Memory after {DISTINCT_RUNS:,} distinct runs, over after 500",
        levels[-1] / levels[0],
        most=1.03,
        detail=detail,
    )
    figure("Peak memory throughout", max(memory), most=690, unit="MB")
    watcher.cancel()


async def _each(
    viewers: Iterable[Viewer],
    act: Callable[[Viewer], Awaitable[Wait]],
    period: float,
    times: int = 1,
) -> Waits:
    """Each viewer acts once in each period, from a random moment in the first."""
    waits: Waits = defaultdict(list)

    async def run(viewer: Viewer) -> None:
        first = time.monotonic() + dice.uniform(0, period)
        for turn in range(times):
            await asyncio.sleep(first + turn * period - time.monotonic())
            waits[viewer.lesson].append(await act(viewer))

    await asyncio.gather(*map(run, viewers))
    return waits


def _compare(name: str, crowded: Waits, alone: Waits) -> None:
    for lesson in driver.LESSONS:
        worst = Wait(*1000 * np.percentile(crowded[lesson], 95, axis=0))
        usual = Wait(*1000 * np.median(alone[lesson], axis=0))
        figure(
            f"{lesson}: 95th percentile wait, {name}",
            worst.page / usual.page,
            most=5,
            detail=f"{worst.page:.0f} against {usual.page:.0f} ms; "
            f"the stage alone {worst.stage:.0f} against {usual.stage:.0f}",
        )


async def _heavy_run(viewer: Viewer) -> None:
    await viewer.arrive(f"{_HEAVIEST}&seed={next(seeds)}")


async def _heavy_sweep(viewer: Viewer) -> None:
    await viewer.arrive(f"{_HEAVIEST_SWEEP}&seed={next(seeds)}")
    await viewer.sweep()


async def _beside_three(
    server: driver.Server, viewer: Viewer, name: str, burden: Callable[[Viewer], Awaitable[None]]
) -> None:
    usual = np.median([(await viewer.new_run()).stage for _ in range(20)])
    heavy = [Viewer(server.url, "classifier") for _ in range(3)]
    working = [asyncio.ensure_future(burden(each)) for each in heavy]
    await asyncio.sleep(2)
    slowed = np.median([(await viewer.new_run()).stage for _ in range(20)])
    if any(task.done() for task in working):
        raise RuntimeError("A heavy run ended early, so this measured nothing.")
    figure(f"A default run beside three of the heaviest {name}", float(slowed / usual), most=3)

    for task, each in zip(working, heavy, strict=True):
        task.cancel()
        await each.socket.close()
    await asyncio.sleep(1)
    figure(
        "Processor use a second after they leave",
        psutil.Process(server.pid).cpu_percent(1),
        most=10,
        unit="%",
    )

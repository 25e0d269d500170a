"""A thousand viewers arrive, and a hundred of them go on to drag a slider."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks import driver
from benchmarks.report import figure
from benchmarks.viewer import Viewer, Wait, dice
from nnlib.ui.hosting import memory

VIEWERS, ARRIVING_SECONDS = 1_000, 60
ACTIVE, ACTIVE_SECONDS, PAUSE = 100, 60, 5
_LONE_ROUNDS = 9
_SETTLING_SECONDS = 0.15  # between a lone viewer's actions, or these would be a crowd themselves
_LINKS = {**dict.fromkeys(driver.LESSONS, ""), "talk": "talk=lecture&screen=13"}

Waits = dict[str, list[Wait]]


class Lone(NamedTuple):
    drags: Waits  # a preview has done the training before the release
    without_previews: Waits  # as in a crowd


async def fill(server: driver.Server) -> list[Viewer]:
    """Returns the room, still connected."""
    pages = list(_LINKS)
    lone: Waits = defaultdict(list)
    for page in pages * (_LONE_ROUNDS + 1):
        newcomer = Viewer(server.url, page)
        lone[page].append(await _arrive(newcomer))
        await newcomer.socket.close()
        await asyncio.sleep(_SETTLING_SECONDS)

    room = [Viewer(server.url, pages[seat % len(pages)]) for seat in range(VIEWERS)]
    memory.settle()  # or the clients' own collections would count as waits
    psutil.cpu_times_percent()
    _compare("arriving", await each(room, _arrive, ARRIVING_SECONDS), lone)
    stolen = getattr(psutil.cpu_times_percent(), "steal", 0)
    figure("Processor time lost to other tenants meanwhile", stolen, unit="%")
    return room


async def lone_drags(server: driver.Server) -> Lone:
    """On an empty server, and each on a new seed."""
    lone = Lone(defaultdict(list), defaultdict(list))
    for lesson in driver.LESSONS:
        viewer = Viewer(server.url, lesson)
        await viewer.arrive()
        for _ in range(_LONE_ROUNDS):
            await viewer.new_run()
            lone.drags[lesson].append(await viewer.drag())
            await viewer.new_run()
            await asyncio.sleep(_SETTLING_SECONDS)
            lone.without_previews[lesson].append(await viewer.slide())
        await viewer.socket.close()
    return lone


async def drag(room: list[Viewer], lone: Lone, count: int = ACTIVE) -> None:
    active = [viewer for viewer in room if viewer.lesson in driver.LESSONS][:count]
    await each(active, Viewer.new_run, 3 * PAUSE)  # their own seeds, so they share no runs
    memory.settle()
    waits = await each(active, Viewer.drag, PAUSE, ACTIVE_SECONDS // PAUSE)
    _compare(f"{count} dragging", waits, lone.drags)
    _compare("the same over a lone viewer with no previews", waits, lone.without_previews, 0)


async def each(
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


async def _arrive(viewer: Viewer) -> Wait:
    return await viewer.arrive(_LINKS[viewer.lesson])


def _compare(name: str, crowded: Waits, alone: Waits, most: int = 5) -> None:
    for page in alone:
        worst = Wait(*1000 * np.percentile(crowded[page], 95, axis=0))
        usual = Wait(*1000 * np.median(alone[page], axis=0))
        figure(
            f"{page}: 95th percentile wait, {name}",
            worst.page / usual.page,
            most=most,
            detail=f"{worst.page:.0f} against {usual.page:.0f} ms; "
            f"the stage alone {worst.stage:.0f} against {usual.stage:.0f}",
        )

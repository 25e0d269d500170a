"""Long work: thirty viewers ask for it at once, or three for the heaviest that is allowed."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import numpy as np
import psutil

from benchmarks import driver
from benchmarks.report import figure
from benchmarks.viewer import Viewer, seeds
from nnlib import car
from nnlib.car.view.screen import Screen
from nnlib.ui import links

PRESSING = 30
_WALLS = links.to_text(links.to_query(Screen(**car.RECIPES["walls"])))
_HEAVIEST = "hidden=64,64,64,64,64,64&steps=200000&activation=tanh"
_HEAVIEST_SWEEP = "hidden=1,1,1,1,1,1&steps=100000&activation=tanh"

Act = Callable[[Viewer], Awaitable[object]]


async def measure(server: driver.Server) -> None:
    bystander = Viewer(server.url, "classifier")
    await bystander.arrive()
    usual = await _wait_of(bystander)
    await _all_press(server, bystander, usual, "maps", "classifier", Viewer.sweep)
    await _all_press(server, bystander, usual, "walls recipes", "car", _walls)
    await _beside_three(server, bystander, usual, "runs", _heavy_run)
    await _beside_three(server, bystander, usual, "sweeps", _heavy_sweep)
    await bystander.socket.close()


async def _wait_of(bystander: Viewer) -> float:
    return float(np.median([(await bystander.new_run()).stage for _ in range(20)]))


async def _walls(viewer: Viewer) -> None:
    await viewer.rerun(f"{_WALLS}&seed={next(seeds)}")


async def _all_press(
    server: driver.Server, bystander: Viewer, usual: float, name: str, lesson: str, press: Act
) -> None:
    """A refusal would raise."""
    viewers, ends = [Viewer(server.url, lesson) for _ in range(PRESSING)], []
    for viewer in viewers:
        await viewer.arrive(f"seed={next(seeds)}")

    async def wait(viewer: Viewer) -> None:
        await press(viewer)
        ends.append(time.monotonic() - began)
        await viewer.socket.close()

    began, waits = time.monotonic(), []
    pressing = asyncio.gather(*map(wait, viewers))
    while not pressing.done():
        waits.append((await bystander.new_run()).stage)
        await asyncio.wait([pressing], timeout=1)
    await pressing

    counted_down = sum(viewer.places[-1:] == [1] for viewer in viewers)
    detail = f"the first ends after {ends[0]:.0f} s, the last after {ends[-1]:.0f}"
    figure(f"{PRESSING} {name}: saw their place fall to 1", counted_down, unit="", detail=detail)
    detail = f"95th percentile; the worst, as they all press, {max(waits) / usual:.1f}x"
    slowed = float(np.percentile(waits, 95)) / usual
    figure("A bystander's default run meanwhile", slowed, most=3, detail=detail)


async def _heavy_run(viewer: Viewer) -> None:
    await viewer.arrive(f"{_HEAVIEST}&seed={next(seeds)}")


async def _heavy_sweep(viewer: Viewer) -> None:
    await viewer.arrive(f"{_HEAVIEST_SWEEP}&seed={next(seeds)}")
    await viewer.sweep()


async def _beside_three(
    server: driver.Server, bystander: Viewer, usual: float, name: str, burden: Act
) -> None:
    heavy = [Viewer(server.url, "classifier") for _ in range(3)]
    working = [asyncio.ensure_future(burden(each)) for each in heavy]
    await asyncio.sleep(2)
    slowed = await _wait_of(bystander)
    if any(task.done() for task in working):
        raise RuntimeError("A heavy run ended early, so this measured nothing.")
    figure(f"A default run beside three of the heaviest {name}", slowed / usual, most=3)

    for task, each in zip(working, heavy, strict=True):
        task.cancel()
        await each.socket.close()
    await asyncio.sleep(1)
    use = psutil.Process(server.pid).cpu_percent(1)
    figure("Processor use a second after they leave", use, most=10, unit="%")

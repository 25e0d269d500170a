"""What a viewer waits for, in Chromium."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks import driver
from benchmarks.report import figure, seconds
from benchmarks.scaling import large_table

_HERE = Path(__file__).parent
_TARGETS = {"perceptron": 0.7, "forward": 0.7, "classifier": 1, "car": 1.5}
_ROUNDS = 11


def main() -> None:
    with driver.chromium() as browser:
        with (
            driver.serve() as app,
            driver.serve([*driver.STREAMLIT, _HERE / "bare_page.py"]) as bare,
            tempfile.TemporaryDirectory() as folder,
        ):
            driver.open_page(browser, app.url, ".stage[data-scene] >> nth=3").close()
            for lesson in driver.LESSONS:
                _slider(browser, f"{app.url}/{lesson}", bare.url, lesson)
            for lesson in "classifier", "car":
                _frame_rate(browser, f"{app.url}/{lesson}", lesson)
            _other_waits(browser, app.url, Path(folder))
        _starts(browser)


def _settle(page: Page) -> None:
    page.wait_for_selector(driver.IDLE)
    page.wait_for_timeout(500)


def _move(page: Page, label: str, place: float) -> dict[str, float]:
    """Move a slider to a place from 0 to 1, and time what follows the release."""
    track = page.get_by_role("group", name=label, exact=True).bounding_box()
    assert track
    page.mouse.move(
        track["x"] + 7 + place * (track["width"] - 14), track["y"] + track["height"] / 2
    )
    page.mouse.down()
    page.wait_for_timeout(100)
    page.evaluate("startStopwatch()")
    page.mouse.up()
    times = page.evaluate("stopwatch")
    _settle(page)
    return times


def _slider(browser: Browser, url: str, bare_url: str, lesson: str) -> None:
    page, bare = (
        driver.open_page(browser, "about:blank", "html"),
        driver.open_page(browser, bare_url, ".js-plotly-plot"),
    )
    received: list[int] = []
    page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda frame: received.append(len(frame))),
    )
    page.goto(url)
    page.wait_for_selector(".js-plotly-plot")
    for each in page, bare:
        each.add_script_tag(path=_HERE / "stopwatch.js")
        _settle(each)

    # Every round goes to a new stop, so nothing is cached; none is the default.
    label = "Input 0" if lesson == "forward" else "Learning rate"
    stops = int(page.get_by_role("slider", name=label).get_attribute("max") or 0)
    default = int(page.get_by_role("slider", name=label).input_value())
    places = [
        stop / stops for stop in np.random.RandomState(0).permutation(stops + 1) if stop != default
    ]
    ours, theirs, sizes = [], [], []
    for number, place in enumerate(places[:_ROUNDS]):
        received.clear()
        ours.append(_move(page, label, place))
        sizes.append(sum(received))
        theirs.append(_move(bare, "Learning rate", (number + 1) / 30)["charts"])
    stage, charts = (
        float(np.nanmedian([times[part] for times in ours])) for part in ("stage", "charts")
    )
    yardstick = float(np.median(theirs))
    figure(
        f"{lesson}: slider to stage",
        stage / yardstick,
        most=_TARGETS[lesson],
        detail=f"{stage:.0f} against {yardstick:.0f} ms",
    )
    figure(
        f"{lesson}: slider to last visible chart",
        charts / yardstick,
        most=_TARGETS[lesson] + 1,
        detail=f"{charts:.0f} ms",
    )
    figure(f"{lesson}: bytes in a rerun", max(sizes) / 1000, most=500, unit="KB")
    page.close()
    bare.close()


def _frame_rate(browser: Browser, url: str, lesson: str) -> None:
    page = driver.open_page(browser, url, ".js-plotly-plot")
    page.add_script_tag(path=_HERE / "stopwatch.js")
    _settle(page)
    page.get_by_role("button", name="Play").click()
    rate = page.locator(".stage").evaluate("stage => framesPerSecond(stage, 5)")
    figure(f"{lesson}: playback", rate, least=55, unit="fps")
    page.close()


def _other_waits(browser: Browser, url: str, folder: Path) -> None:
    page = driver.open_page(browser, f"{url}/car", ".js-plotly-plot")

    def wait(name: str, action: Callable[[], object]) -> None:
        _settle(page)
        before, start = page.locator(".stage").get_attribute("data-scene"), time.perf_counter()
        action()
        while page.locator(f".stage[data-scene]:not([data-scene='{before}'])").count() == 0:
            time.sleep(0.01)
        figure(name, time.perf_counter() - start, unit="s")

    page.get_by_role("button", name="Sand").click()
    wait("car: a stroke of sand", lambda: page.mouse.click(300, 300))
    table = folder / "large.csv"
    for number, lesson in enumerate(("Classifier", "Perceptron")):
        table.write_bytes(large_table(100_000 - number))  # so that each page must read it afresh
        wait(f"switch to {lesson.lower()}", page.get_by_role("link", name=lesson).click)
        if lesson == "Classifier":
            _sweep(page)
        page.get_by_role("tab", name="Your data").click()
        page.wait_for_selector("input[type=file]", state="attached")
        upload = partial(page.locator("input[type=file]").set_input_files, table)
        wait(f"{lesson.lower()}: upload of 100,000 rows", upload)
        page.get_by_role("tab", name="Take home").click()
        _settle(page)
        start = time.perf_counter()
        with page.expect_download() as download:
            page.get_by_role("button", name="data.csv").click()
        download.value.path()
        figure(f"{lesson.lower()}: export of those rows", time.perf_counter() - start, unit="s")
    page.close()


def _sweep(page: Page) -> None:
    page.get_by_role("tab", name="Map of settings").click()
    page.get_by_role("button", name="Train 64 networks").click()
    page.get_by_text("Accuracy", exact=True).wait_for()
    waited = seconds(lambda: page.wait_for_selector(driver.IDLE))
    figure("classifier: the map of 64 settings", waited, unit="s")


def _starts(browser: Browser) -> None:
    def start(cache: str) -> float:
        began = time.time()
        with driver.serve(environment={"NUMBA_CACHE_DIR": cache}) as app:
            page = driver.open_page(browser, f"{app.url}/classifier", "[data-testid=stApp]")
            page.add_script_tag(path=_HERE / "stopwatch.js")
            waited = page.evaluate("firstPicture()") - began
            page.close()
        return waited

    cold, warm, yardstick = [], [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as cache:
            cold.append(start(cache))
            warm.append(start(cache))
        yardstick.append(
            seconds(lambda: subprocess.run([sys.executable, "-c", "import torch"], check=True))
        )
    for name, waits, most in ("empty", cold, 8), ("warm", warm, 3):
        detail = f"{min(waits):.1f} against {min(yardstick):.1f} s"
        figure(
            f"New process to picture, {name} cache",
            min(waits) / min(yardstick),
            most=most,
            detail=detail,
        )

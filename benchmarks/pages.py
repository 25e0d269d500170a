"""What a viewer waits for in Chromium, besides sliders."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks import driver
from benchmarks.report import figure, seconds
from benchmarks.scaling import large_table
from benchmarks.sliders import open_timed, settle

_HERE = Path(__file__).parent


def main() -> None:
    with driver.chromium() as browser:
        with driver.serve() as app, tempfile.TemporaryDirectory() as folder:
            driver.open_page(browser, app.url, ".stage[data-scene] >> nth=4").close()
            for lesson in driver.LESSONS:
                _frame_rates(browser, f"{app.url}/{lesson}", lesson)
            _other_waits(browser, app.url, Path(folder))
        _starts(browser)


def _frame_rates(browser: Browser, url: str, lesson: str) -> None:
    for name, slowdown, options in ("", 1, {}), (", on a phone 4x slower", 4, driver.PHONE):
        page = open_timed(browser, url, **options)
        tools = page.context.new_cdp_session(page)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        page.get_by_role("button", name="Play").click()
        rate = page.locator(".stage").evaluate("stage => framesPerSecond(stage, 4)")
        figure(f"{lesson}: playback{name}", rate, least=55, unit="fps")
        page.close()


def _other_waits(browser: Browser, url: str, folder: Path) -> None:
    page = driver.open_page(browser, f"{url}/car")

    def wait(name: str, action: Callable[[], object]) -> None:
        settle(page)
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
        settle(page)
        start = time.perf_counter()
        with page.expect_download() as download:
            page.get_by_role("button", name="data.csv").click()
        download.value.path()
        figure(f"{lesson.lower()}: export of those rows", time.perf_counter() - start, unit="s")
    page.close()


def _sweep(page: Page) -> None:
    page.get_by_role("tab", name="Map of settings").click()
    page.get_by_role("button", name="Train 64 networks").click()
    page.get_by_text("Score", exact=True).wait_for()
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

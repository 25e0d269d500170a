"""How soon the clicker shows the lecture's next screen, and what its offline file costs."""

import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks import driver
from benchmarks.report import figure
from benchmarks.sliders import BARE_PAGE, bare_release, open_timed, settle
from nnlib import talks


def main() -> None:
    with driver.chromium() as browser:
        with driver.serve() as app, driver.serve(BARE_PAGE) as bare_app:
            bare = open_timed(browser, bare_app.url, ".js-plotly-plot")
            _turning(open_timed(browser, f"{app.url}/talk?present=1"), bare)
        with driver.serve() as app:  # a new one, with none of the lecture in its cache
            _offline_file(browser, app.url)


def _turning(page: Page, bare: Page) -> None:
    """From each screen's last step, once the page is idle, as it is while the lecturer speaks."""
    turns, yardsticks = [], []
    for number in range(2, len(talks.built_in().slides) + 1):
        page.evaluate("toLastStep()")
        page.wait_for_function(f"window.parcels?.['screen {number}']")
        settle(page)
        yardsticks.append(bare_release(bare))
        page.evaluate("timeTurn()")
        page.keyboard.press("PageDown")
        turns.append(page.evaluate("turn"))
    yardstick = float(np.nanmedian(yardsticks))
    for name, taken, most in ("median", np.median(turns), 0.3), ("slowest", max(turns), 0):
        detail = f"{taken:.0f} against {yardstick:.0f} ms"
        figure(f"A screen change: the {name}", taken / yardstick, most=most, detail=detail)
    page.close()


def _offline_file(browser: Browser, address: str) -> None:
    driver.open_page(browser, address, ".stage[data-scene] >> nth=4").close()  # it has compiled
    page = open_timed(browser, f"{address}/talk")
    page.get_by_role("button", name="Save", exact=True).click()
    began = time.perf_counter()
    page.locator(".stage").get_by_role("button", name="Offline page").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name=".html").click()
    size = Path(saved.value.path()).stat().st_size
    figure("The lecture's file: time to build", time.perf_counter() - began, unit="s")
    figure("The lecture's file: size", size / 10**6, most=15, unit="MB")

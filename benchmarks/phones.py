"""Phones that scan a QR code: one on a slow network, and a hall of them on loopback."""

import asyncio
import time
from base64 import b64decode
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser

from benchmarks import driver
from benchmarks.fetching import File, fetch
from benchmarks.report import figure
from benchmarks.viewer import Viewer, dice

PHONES, SCANNING_SECONDS, ROUNDS = 200, 10, 5
LINKS = {"a lesson": "classifier", "a talk": "talk?talk=lecture&screen=3"}
_OLD_MEGABYTES = 8.07  # a first visit at c73db92
# For each way of serving: the app, the empty page, and the share of the old bytes allowed.
_WAYS = {
    "streamlit run": (driver.APP, "benchmarks/empty_page.py", 1 / 2),
    "neural-lab": (driver.NEURAL_LAB, "benchmarks/empty_server.py", 1 / 4),
}
_RATE = 5e6 / 8  # bytes a second
_NETWORK = {"offline": False, "latency": 80, "downloadThroughput": _RATE, "uploadThroughput": _RATE}
_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text("utf-8")


class Visit(NamedTuple):
    seconds: float  # to the picture, or to the text of a page that has none
    megabytes: float  # until the page is whole and the network is quiet
    files: list[File]


def main() -> None:
    with driver.chromium() as browser:
        for way, (command, yardstick, share) in _WAYS.items():
            with driver.serve(command) as app, driver.serve([*driver.STREAMLIT, yardstick]) as bare:
                _compare(browser, way, app.url, bare.url, share * _OLD_MEGABYTES)


def _compare(browser: Browser, way: str, app: str, bare: str, most_megabytes: float) -> None:
    def each_once() -> list[Visit]:
        ours = [visit(browser, app, link) for link in LINKS.values()]
        return [visit(browser, bare, "", "firstText()"), *ours]

    driver.open_page(browser, app, ".stage[data-scene] >> nth=4").close()
    empty, *ours = zip(*(each_once() for _ in range(ROUNDS)), strict=True)
    usual = min(each.seconds for each in empty)
    for name, visits in zip(LINKS, ours, strict=True):
        wait = min(each.seconds for each in visits)
        detail = f"{wait:.2f} against {usual:.2f} s"
        figure(f"{way}, {name}: first picture", wait / usual, most=1.25, detail=detail)
        figure(
            f"{way}, {name}: downloaded",
            max(each.megabytes for each in visits),
            most=most_megabytes,
            unit="MB",
            detail=f"{len(visits[-1].files)} requests",
        )


def visit(browser: Browser, url: str, link: str, first: str = "firstPicture()") -> Visit:
    """With an empty cache, at 5 Mbit/s and 80 ms, on a processor four times slower."""
    page = browser.new_context(**driver.PHONE, user_agent=driver.PHONE_AGENT).new_page()
    page.set_default_timeout(1000 * driver.PATIENCE)
    tools, sizes, files = page.context.new_cdp_session(page), list[int](), list[File]()

    def note_file(event: dict) -> None:
        if (address := event["response"]["url"]).startswith(url):
            files.append((address.removeprefix(url), event["response"]["status"]))

    tools.on("Network.responseReceived", note_file)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tools.on(
        "Network.webSocketFrameReceived",
        lambda event: sizes.append(len(b64decode(event["response"]["payloadData"]))),
    )
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", _NETWORK)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.add_init_script(f"{_STOPWATCH}\nwindow.shown = {first};")
    page.goto(f"{url}/{link}", wait_until="commit")
    seconds = page.evaluate("shown.then((moment) => moment - performance.timeOrigin / 1000)")
    page.wait_for_selector(driver.IDLE)
    counted = 0
    while counted < len(sizes):
        counted = len(sizes)
        page.wait_for_timeout(1000)
        page.evaluate("document.fonts.ready.then(() => {})")
    page.context.close()
    return Visit(seconds, sum(sizes) / 1e6, files)


async def crowd(server: driver.Server) -> None:
    """A hall scans one lesson's code. Any error raises, and everyone has left by the end."""
    lesson = LINKS["a lesson"]

    def watch_a_browser() -> list[File]:
        with driver.chromium() as browser:
            return visit(browser, server.url, lesson).files

    files = await asyncio.to_thread(watch_a_browser)
    viewers, connections = list[Viewer](), list[asyncio.BaseTransport]()

    async def scan(after: float = 0) -> float:
        due = time.perf_counter() + after
        await asyncio.sleep(after)
        connections.extend(await fetch(server.url, files))
        viewers.append(viewer := Viewer(server.url, lesson, driver.PHONE_AGENT))
        await viewer.arrive()
        return time.perf_counter() - due

    async def leave() -> None:
        while connections:
            connections.pop().close()
        while viewers:
            await viewers.pop().socket.close()

    lone = []
    for _ in range(15):
        lone.append(await scan())
        await leave()
    async with asyncio.timeout(driver.PATIENCE):
        waits = await asyncio.gather(
            *(scan(dice.uniform(0, SCANNING_SECONDS)) for _ in range(PHONES))
        )
    await leave()
    worst, usual = 1000 * np.percentile(waits, 95), 1000 * np.median(lone)
    figure(
        f"{PHONES} phones scan: 95th percentile wait",
        float(worst / usual),
        most=5,
        detail=f"{worst:.0f} against {usual:.0f} ms, with {len(files)} files each",
    )

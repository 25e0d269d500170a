"""Whether the trained result follows the thumb, in Chromium, on runs that nobody has cached."""

import itertools
import time
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Locator, Page

from benchmarks import driver
from benchmarks.report import figure

_HERE = Path(__file__).parent
BARE_PAGE = *driver.STREAMLIT, _HERE / "bare_page.py"
_FIRST_PICTURE = {"car": 1}  # and 0.6 for the others
# To the whole scene and to the last visible chart, when sliders answered only on release.
_RELEASE = {
    "perceptron": (0.52, 0.95),
    "forward": (0.47, 1.09),
    "descent": (0.74, 1.35),  # held to the classifier's
    "classifier": (0.74, 1.35),
    "car": (0.91, 1.51),
}
_ROUNDS, _STOP_SECONDS, _DRAG_SECONDS = 7, 0.1, 4
_HEAVY = "classifier?hidden=64,64,64,64,64,64&steps=10000"
_seeds = itertools.count(1)


def main() -> None:
    with (
        driver.chromium() as browser,
        driver.serve() as app,
        driver.serve(BARE_PAGE) as bare_app,
    ):
        driver.open_page(browser, app.url, ".stage[data-scene] >> nth=4").close()
        bare = open_timed(browser, bare_app.url, ".js-plotly-plot")
        for lesson in driver.LESSONS:
            _following(browser, f"{app.url}/{lesson}", lesson)
            _first_and_release(browser, f"{app.url}/{lesson}", lesson, bare)
        _dragging(browser, f"{app.url}/perceptron", "a perceptron point", (4 / 6, 4 / 6))
        _dragging(browser, f"{app.url}/forward", "a forward weight", (0.23, 0.71))
        _dragging(browser, f"{app.url}/descent", "the descent's starting point", (0.08, 0.92), 1)
        _heavy(browser, f"{app.url}/{_HEAVY}")


def open_timed(browser: Browser, url: str, *ready: str, **options: Any) -> Page:
    page = driver.open_page(browser, url, *ready, **options)
    page.add_script_tag(path=_HERE / "stopwatch.js")
    settle(page)
    return page


def settle(page: Page) -> None:
    page.wait_for_selector(driver.IDLE)
    page.wait_for_timeout(500)


class _Thumb:
    def __init__(self, page: Page, slider: Locator) -> None:
        box = slider.bounding_box()
        assert box
        self.page, self.box = page, box
        self.start, self.last = int(slider.input_value()), int(slider.get_attribute("max") or 0)

    def to(self, stop: float) -> None:
        x = self.box["x"] + 8 + stop / self.last * (self.box["width"] - 16)
        self.page.mouse.move(x, self.box["y"] + self.box["height"] / 2)

    def through(self, stops: list[int]) -> None:
        began = time.monotonic()
        for number, stop in enumerate(stops, 1):
            self.to(stop)
            self.page.wait_for_timeout(_until(began + number * _STOP_SECONDS))


def _until(moment: float) -> float:
    return max(0, 1000 * (moment - time.monotonic()))


def _sliders(page: Page) -> list[Locator]:
    return page.locator(".controls input[type=range]").all()


def _following(browser: Browser, url: str, lesson: str) -> None:
    """Each slider goes to one end and then the other, up first and down first."""
    page, reached, late = open_timed(browser, url), 0, list[str]()
    labels = [str(slider.get_attribute("aria-label")) for slider in _sliders(page)]
    page.close()
    for (at, label), direction in itertools.product(enumerate(labels), (1, -1)):
        page = open_timed(browser, f"{url}?seed={next(_seeds)}")
        page.evaluate("delayNetwork(100), watchStops()")
        thumb = _Thumb(page, _sliders(page)[at])
        first, second = (thumb.last, 0)[::direction]
        thumb.to(thumb.start)
        page.wait_for_timeout(1000 if lesson == "car" else 500)
        page.mouse.down()
        thumb.through(
            [*range(thumb.start, first, direction), *range(first, second, -direction), second]
        )
        firsts = {stop["value"]: stop for stop in page.evaluate("stops")[::-1]}
        firsts.pop(str(thumb.start), None)
        reached += len(firsts)
        late += [label for stop in firsts.values() if "waited" not in stop or stop["frames"] > 2]
        page.close()
    missed = ", ".join(f"{label} {late.count(label)}" for label in dict.fromkeys(late))
    figure(
        f"{lesson}: stops shown within 2 frames",
        100 * (1 - len(late) / reached),
        least=95,
        unit="%",
        detail=f"of {reached}; late: {missed or 'none'}",
    )


def _released(page: Page) -> dict[str, float]:
    page.evaluate("startStopwatch()")
    page.mouse.up()
    times = page.evaluate("stopwatch")
    page.mouse.move(5, 300)
    settle(page)
    return times


def bare_release(bare: Page) -> float:
    """The yardstick: milliseconds from releasing the bare page's slider to its new chart."""
    track = bare.get_by_role("group", name="Learning rate", exact=True).bounding_box()
    assert track
    bare.mouse.move(
        track["x"] + 7 + next(_seeds) % 29 / 29 * (track["width"] - 14),
        track["y"] + track["height"] / 2,
    )
    bare.mouse.down()
    bare.wait_for_timeout(100)
    return _released(bare)["charts"]


def _first_and_release(browser: Browser, url: str, lesson: str, bare: Page) -> None:
    """A press straight onto another stop, with no hovering first, and a release 0.1 s later."""
    page = open_timed(browser, f"{url}?seed={next(_seeds)}")
    page.evaluate("watchStops()")
    times: dict[str, list[float]] = {"first": [], "stage": [], "charts": [], "bare": []}
    for part in "first", "stage", "charts":
        if part == "charts":
            page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 190)")
            page.wait_for_selector(".js-plotly-plot .main-svg")
        for number in range(_ROUNDS):
            _new_seed(page)
            thumb = _Thumb(page, _sliders(page)[0])
            thumb.to((thumb.start + 2 + number % 3) % thumb.last)
            page.mouse.down()
            if part == "first":
                waited = page.wait_for_function("stops.at(-1)?.waited").json_value()
                _released(page)
                page.evaluate("stops.length = 0")
                times[part].append(waited)
                times["bare"].append(bare_release(bare))
            else:
                page.wait_for_timeout(100)
                times[part].append(_released(page)[part])
    _bytes_in_a_rerun(page, lesson)
    page.close()

    median = {part: float(np.nanmedian(each)) for part, each in times.items()}
    for part, name, most in (
        ("first", "first stop to its picture", _FIRST_PICTURE.get(lesson, 0.6)),
        ("stage", "release to the whole scene", _RELEASE[lesson][0]),
        ("charts", "release to the last visible chart", _RELEASE[lesson][1]),
    ):
        detail = f"{median[part]:.0f} against {median['bare']:.0f} ms"
        figure(f"{lesson}: {name}", median[part] / median["bare"], most=most, detail=detail)


def _bytes_in_a_rerun(page: Page, lesson: str) -> None:
    """With a chart in view, and no previews."""
    received, tools = list[int](), page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.on(
        "Network.webSocketFrameReceived",
        lambda frame: received.append(3 * len(frame["response"]["payloadData"]) // 4),
    )
    page.evaluate("document.activeElement.shadowRoot?.activeElement.blur()")
    settle(page)
    received.clear()
    _new_seed(page)
    figure(f"{lesson}: bytes in a rerun", sum(received) / 1000, most=500, unit="KB")


def _new_seed(page: Page) -> None:
    change = {"name": "set", "changes": {"seed": next(_seeds)}}
    page.locator(".stage").evaluate("(stage, change) => void stage.player.report(change)", change)
    page.wait_for_function("!courier.outbox.length")
    settle(page)


def _dragging(
    browser: Browser, url: str, name: str, place: tuple[float, float], panel: int = 0
) -> None:
    page = open_timed(browser, url)
    canvas = page.locator(".picture").bounding_box()
    assert canvas
    box = page.locator(".stage").evaluate(
        "({player}, at) => ({...player.view.boxes[at], act: 0, panel: 0})", panel
    )
    x = canvas["x"] + box["left"] + place[0] * box["width"]
    y = canvas["y"] + box["top"] + (1 - place[1]) * box["height"]
    page.mouse.move(x, y)
    page.mouse.down()
    page.evaluate("watchPictures()")
    began = time.monotonic()
    while (gone := time.monotonic() - began) < _DRAG_SECONDS:  # a widening spiral: nothing repeats
        turn = 25 * gone * np.exp(4j * gone) if "point" in name else 200 * gone
        page.mouse.move(x + turn.real, y + turn.imag)
        page.wait_for_timeout(_until(began + gone + 1 / 60))  # a mouse's pace
    rate = page.evaluate("pictures.count") / _DRAG_SECONDS
    figure(f"Dragging {name}", rate, least=15, unit="/s")
    page.close()


def _heavy(browser: Browser, url: str) -> None:
    waits: dict[bool, list[float]] = {False: [], True: []}
    gaps = []
    for dragged in (False, True) * 3:
        page = open_timed(browser, f"{url}&seed={next(_seeds)}")
        scene, slider = page.locator(".stage").get_attribute("data-scene"), _sliders(page)[0]
        thumb = _Thumb(page, slider)
        if dragged:
            thumb.to(thumb.start)
            page.evaluate("watchPictures()")
            page.mouse.down()
            thumb.through([*range(thumb.start, thumb.last), *range(thumb.last, 0, -1), 0])
            gaps.append(page.evaluate("pictures.longestGap"))
        else:
            page.get_by_role("textbox", name="Learning rate").fill("0.000001")
        began = time.perf_counter()
        page.mouse.up() if dragged else page.keyboard.press("Enter")
        page.wait_for_selector(f".stage[data-scene]:not([data-scene='{scene}'])")
        waits[dragged].append(time.perf_counter() - began)
        page.close()
    alone, beside = (float(np.median(each)) for each in waits.values())
    figure(
        "Six layers of 64: the longest frame in a drag", float(np.median(gaps)), most=100, unit="ms"
    )
    detail = f"{beside:.2f} against {alone:.2f} s"
    figure("The same: the run asked for, after previews", beside / alone, most=1.2, detail=detail)

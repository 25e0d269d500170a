import os
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=60_000)


class Viewer:
    """One person's browser tab."""

    def __init__(self, browser, address, **options):
        options = {"viewport": {"width": 1280, "height": 720}, **options}
        self.address, self.page, self.errors = (
            address,
            browser.new_context(**options).new_page(),
            [],
        )
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("console", self._note_console)
        self.page.on("request", self._note_request)
        self.stage = self.page.locator(".stage").first

    def _note_console(self, message):
        # From a deep link, Streamlit first probes for its server under the page's own path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.errors.append(message.text)

    def _note_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.errors.append(f"It needs the network for {request.url}")

    def open(self, path):
        self.page.goto(path if path.startswith("http") else f"{self.address}/{path}")
        self.page.wait_for_selector(".stage[data-scene]", timeout=1000 * driver.PATIENCE)
        self.settle()
        return self

    def settle(self):
        self.page.wait_for_selector(driver.IDLE, timeout=1000 * driver.PATIENCE)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    @contextmanager
    def new_scene(self):
        before = self.stage.get_attribute("data-scene")
        yield
        expect(self.stage).not_to_have_attribute("data-scene", before)
        self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def slide(self, name, key):
        with self.new_scene():
            self.page.get_by_role("slider", name=name).press(key)

    def choose(self, name, option):
        self.page.get_by_role("combobox", name=name, exact=True).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def fold(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        expect(self.panel.locator("[data-testid=stElementContainer]:visible").first).to_be_visible()
        self.settle()

    def upload(self, name, content):
        self.panel.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        return started.value.path().read_bytes()

    def place(self, x, y, panel=0):
        """Where on the screen a position in one of the stage's panels is."""
        self.stage.locator(".picture").scroll_into_view_if_needed()
        canvas = self.stage.locator(".picture").bounding_box()
        box = self.stage.evaluate("(stage, at) => stage.player.view.boxes[at]", panel)
        left, top = canvas["x"] + box["left"], canvas["y"] + box["top"]
        return left + x * box["width"], top + (1 - y) * box["height"]

    def drag(self, *positions):
        self.page.mouse.move(*self.place(*positions[0]))
        self.page.mouse.down()
        for position in positions[1:]:
            self.page.mouse.move(*self.place(*position), steps=5)
        self.page.mouse.up()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    @property
    def panel(self):
        return self.page.get_by_role("tabpanel")

    @property
    def figures(self):
        return self.page.get_by_test_id("stMetricValue").all_inner_texts()

    @property
    def picture(self):
        return self.stage.locator(".picture").evaluate("canvas => canvas.toDataURL()")


@pytest.fixture(scope="session")
def browser():
    if not driver.chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with driver.chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(browser):
    with driver.serve() as started:
        yield started


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new viewer. The test fails if their browser logs an error."""
    viewers = []

    def visit(path, **options):
        viewers.append(Viewer(browser, server.url, **options))
        return viewers[-1].open(path)

    yield visit
    for viewer in viewers:
        viewer.page.context.close()
    assert [error for viewer in viewers for error in viewer.errors] == []

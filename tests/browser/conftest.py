import os
import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=60_000)

DISCONNECTED = re.compile("Client Error: WebSocket onclose|when disconnected from server")
# Nothing is on its way to or from the server, and all that has arrived is drawn.
SETTLED = f"""(after) => {{
  const stages = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
    .map((host) => host.shadowRoot?.querySelector(".stage"))
    .filter(Boolean);
  const {{ run, outbox, cooling }} = window.courier ?? {{}};
  return run && `${{run.session}} ${{run.number}}` !== after && !outbox.length && !cooling
    && document.querySelector("{driver.IDLE}[data-test-connection-state=CONNECTED]")
    && !document.querySelector("[data-testid=stSkeleton], [data-stale=true]")
    && [...document.querySelectorAll("[class*=st-key-unseen]")].every((chart) => {{
      const {{ top, bottom, height }} = chart.getBoundingClientRect();
      return !height || top > innerHeight - 8 || bottom < 8;
    }})
    && stages.every(({{ player, latest }}) =>
      player && player.options === latest.options && !player.trial
      && ((player.playback.playing && !player.playback.pace) || !player.playback.request));
}}"""
# Lets a test cut the connection as a sleeping phone does, and keep it cut.
SOCKETS = """window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(url, protocols);
    window.socket = this;
  }
};
const realFetch = window.fetch;
window.fetch = (...given) => Promise.resolve(window.awake).then(() => realFetch(...given));"""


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
        self.page.add_init_script(SOCKETS)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("console", self._note_console)
        self.page.on("request", self._note_request)
        self.stage = self.page.locator(".stage").first

    def _note_console(self, message):
        # From a deep link, Streamlit first probes for its server under the page's own path.
        probing = "/_stcore/" in message.location["url"]
        if message.type == "error" and not probing and not DISCONNECTED.search(message.text):
            self.errors.append(message.text)

    def _note_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.errors.append(f"It needs the network for {request.url}")

    def open(self, path):
        self.page.goto(path if path.startswith("http") else f"{self.address}/{path}")
        self.page.wait_for_selector(".stage[data-scene]", timeout=1000 * driver.PATIENCE)
        self.settle()
        return self

    def settle(self, after=""):
        self.page.wait_for_function(SETTLED, arg=after, timeout=1000 * driver.PATIENCE)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    @contextmanager
    def rerun(self):
        """Waits for the run that the block's action asks for, and for any that follow from it."""
        before = self.page.evaluate("`${courier.run.session} ${courier.run.number}`")
        yield
        self.settle(after=before)

    @contextmanager
    def new_scene(self):
        before = self.stage.get_attribute("data-scene")
        with self.rerun():
            yield
            expect(self.stage).not_to_have_attribute("data-scene", before)

    @contextmanager
    def asleep(self):
        """The connection is down during the block, and the server forgets the session."""
        with self.rerun():
            self.page.evaluate("awake = new Promise((go) => (wake = go)), socket.close()")
            self.page.wait_for_selector("[data-test-connection-state=PINGING_SERVER]")
            yield
            self.page.evaluate("wake()")

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".stage[data-scene]")
        self.settle()

    def go_to(self, title, **click):
        with self.rerun():
            self.page.locator(".st-key-pages").get_by_role("link", name=title).click(**click)
            expect(self.page.locator("h1")).to_have_text(title)
            self.page.wait_for_selector(".stage[data-scene]")

    def press(self, name):
        with self.rerun():
            start = re.compile(f"^{re.escape(name)}")
            self.page.get_by_role("button", name=start).filter(visible=True).first.click()

    @contextmanager
    def group(self, name):
        """Inside one of the menus of folded controls."""
        body = self.page.get_by_test_id("stPopoverBody")
        with self.rerun():
            self.page.get_by_test_id("stPopoverButton").filter(has_text=name).click()
        yield body
        with self.rerun():
            self.page.mouse.click(2, 300)
        expect(body).to_have_count(0)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def slide(self, name, key):
        with self.new_scene():
            slider = self.page.get_by_role("slider", name=name)
            slider.press(key)
            slider.blur()  # so that no previews are fetched

    def choose(self, name, option):
        menu = self.page.get_by_role("combobox", name=name, exact=True)
        menu.scroll_into_view_if_needed()
        self.page.evaluate("new Promise(requestAnimationFrame)")  # a scroll's event closes a menu
        menu.click()
        with self.rerun():
            self.page.get_by_role("option", name=option, exact=True).click()

    def fold(self, name):
        tab = self.page.get_by_role("tab", name=name, exact=True)
        if tab.get_attribute("aria-selected") != "true":
            with self.rerun():
                tab.click()
        expect(self.panel.locator("[data-testid=stElementContainer]:visible").first).to_be_visible()

    def look_at_charts(self):
        for chart in self.panel.locator("[class*=st-key-chart_]").all():
            chart.scroll_into_view_if_needed()
            expect(chart.locator(".main-svg").first).to_be_visible()
        self.settle()

    def upload(self, name, content):
        self.panel.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).click()
        return started.value.path().read_bytes()

    def type_in_cell(self, grid, column, row, text):
        """`column` is a share of the grid's width."""
        canvas = self.panel.get_by_test_id("data-grid-canvas").nth(grid)
        canvas.hover(force=True)  # as a hand does: the grid can miss a press with no move before it
        box = canvas.bounding_box()
        place = box["x"] + box["width"] * column, box["y"] + 33 * (row + 1.5)
        editor = self.page.locator("#portal textarea, #portal input")
        self.page.mouse.dblclick(*place)
        editor.fill(text)
        with self.rerun():
            self.page.keyboard.press("Enter")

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
        self.settle()
        figures = self.page.locator(".readout .figure:visible, [data-testid=stMetricValue]")
        expect(figures.first).not_to_be_empty()
        return figures.all_inner_texts()

    @property
    def showing(self):
        """All that a link should reproduce."""
        tab = self.page.get_by_role("tab", selected=True).all_inner_texts()
        answers = [
            box.input_value() for box in self.page.locator(".st-key-answers input[type=text]").all()
        ]
        step = self.stage.locator(".step").inner_text()
        return self.figures, self.stage.get_attribute("data-scene"), step, tab, answers

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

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
def server(browser, tmp_path_factory):
    """It cannot import PyTorch, and the error that an attempt logs fails the run."""
    folder = tmp_path_factory.mktemp("without_pytorch")
    (folder / "torch.py").write_text("raise RuntimeError('The server must not import PyTorch.')")
    command = [*driver.APP, "--server.disconnectedSessionTTL=0"]
    with driver.serve(command, {"PYTHONPATH": str(folder)}) as started:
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

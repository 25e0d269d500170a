"""Each page works in Firefox, in WebKit, and without the JavaScript that Safari 16.4 lacks."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks import driver
from tests.browser import other_browsers

pytestmark = pytest.mark.slow

STAGE = ".stage[data-scene]"
SLIDER = "[role=slider], input[type=range]:not(.scrubber)"
FIND = """
const find = (selector, root = document) => {
  for (const element of root.querySelectorAll("*")) {
    if (element.matches(selector)) return element;
    const found = element.shadowRoot && find(selector, element.shadowRoot);
    if (found) return found;
  }
  return null;
};
"""
# A short run could play to its end between two looks, so the page keeps the record.
WATCH_STEPS = f"""
const step = find("{STAGE} .step");
const opening = step.textContent;
new MutationObserver(() => {{
  if (step.textContent !== opening) document.body.dataset.played = "yes";
}}).observe(step, {{childList: true, characterData: true, subtree: true}});
"""


class Tab:
    """The same actions in any browser. `run` takes a function's body and gives its result."""

    def __init__(self, run):
        self.run = lambda script: run(FIND + script)

    def wait_for(self, selector):
        wait = WebDriverWait(self, driver.PATIENCE, poll_frequency=0.1)
        return wait.until(lambda _: self.run(f"return find({selector!r})"), selector)

    def play_and_slide(self, press):
        self.wait_for(STAGE)
        self.wait_for(driver.IDLE)
        self.run(WATCH_STEPS)
        self.wait_for(f"{STAGE} .play").click()
        self.wait_for("body[data-played]")
        scene = self.run(f"return find({STAGE!r}).dataset.scene")
        press(self.wait_for(SLIDER))
        self.wait_for(f'{STAGE}:not([data-scene="{scene}"])')
        self.wait_for(driver.IDLE)
        assert not self.run("return find('[data-testid=stException]')")


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def other(request, tmp_path_factory):
    with getattr(other_browsers, request.param)(tmp_path_factory.mktemp("browser")) as started:
        yield started


@pytest.mark.parametrize("lesson", ["", *driver.LESSONS])
def test_in_another_browser(other, server, lesson):
    client, go_to = other
    tab = Tab(client.execute_script)
    go_to(f"{server.url}/{lesson}")
    tab.wait_for(STAGE)
    if lesson:
        tab.play_and_slide(lambda slider: slider.send_keys(Keys.ARROW_RIGHT))


@pytest.fixture(scope="module")
def older(browser):
    with browser.new_context() as context:
        context.set_default_timeout(1000 * driver.PATIENCE)
        context.add_init_script(path=Path(__file__).with_name("safari_16_4.js"))
        yield context


@pytest.mark.parametrize("lesson", ["", *driver.LESSONS])
def test_without_the_javascript_that_safari_16_4_lacks(older, server, lesson):
    errors = []

    def run(script):
        result = page.evaluate_handle(f"() => {{ {script} }}")
        assert errors == []
        return result.as_element() or result.json_value()

    with older.new_page() as page:
        tab = Tab(run)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{server.url}/{lesson}")
        assert page.evaluate("[].keys().toArray") is None
        tab.wait_for(STAGE)
        if lesson:
            tab.play_and_slide(lambda slider: slider.press("ArrowRight"))
            page.locator("[class*=st-key-chart_]").first.scroll_into_view_if_needed()
            tab.wait_for(".js-plotly-plot .main-svg")

"""A phone's first visit under `neural-lab`, whose index.html brings the player early."""

import pytest

from benchmarks import driver

pytestmark = pytest.mark.slow

PHONE = {**driver.PHONE, "user_agent": driver.PHONE_AGENT}
ASKED = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes("_stcore/h")).map((each) => each.initiatorType)"""
LOSE_THE_EARLY_PLAYER = """Object.defineProperty(window, "stageModule", {
  configurable: true,
  set: () => (window.lost = delete window.stageModule),
});"""


@pytest.fixture(scope="module")
def server(browser):
    with driver.serve(driver.NEURAL_LAB) as started:
        yield started


def test_streamlit_takes_the_answers_that_were_fetched_for_it(visit):
    assert visit("classifier", **PHONE).page.evaluate(ASKED) == ["link", "link"]


def test_a_phone_whose_first_page_lacked_the_player_still_gets_it(visit):
    viewer = visit("classifier", **PHONE)
    figures = viewer.figures
    viewer.page.add_init_script(LOSE_THE_EARLY_PLAYER)
    viewer.reload()
    assert viewer.page.evaluate("window.lost") and viewer.figures == figures

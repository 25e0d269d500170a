"""A phone's first visit: the stage at once, and the rest when it is looked for."""

import pytest
from playwright.sync_api import expect

from benchmarks import driver

PHONE = {**driver.PHONE, "user_agent": driver.PHONE_AGENT}
FETCHED = "performance.getEntriesByType('resource').map((each) => each.name).join()"


def scroll_down(viewer):
    with viewer.rerun():
        viewer.page.locator(".st-key-unseen_rest").scroll_into_view_if_needed()


@pytest.mark.parametrize(
    ("link", "tool", "fold"),
    [("classifier", "New seed", "Results"), ("talk?talk=lecture&screen=3", "Talks", "Screens")],
)
def test_the_rest_of_the_page_waits_for_a_scroll(visit, link, tool, fold):
    viewer = visit(link, **PHONE)
    opening, fetched = viewer.figures, viewer.page.evaluate(FETCHED)
    assert not [name for name in ("Material", "Plotly", "katex", "MenuButton") if name in fetched]
    expect(viewer.page.get_by_role("tab")).to_have_count(0)
    scroll_down(viewer)
    expect(viewer.page.get_by_role("button", name=tool)).to_be_visible()
    expect(viewer.page.get_by_role("tab", name=fold)).to_be_visible()
    assert viewer.figures == opening


def test_a_phone_that_wakes_keeps_its_whole_page(visit):
    viewer = visit("perceptron?tab=your_data", **PHONE)
    scroll_down(viewer)
    viewer.page.evaluate("document.querySelector('[data-testid=stMain]').scroll(0, 0)")
    uploader = viewer.panel.locator("input[type=file]").element_handle()
    with viewer.asleep():
        pass
    assert uploader.evaluate("element => element.isConnected")


def test_a_phone_on_its_side_or_with_no_stage_has_its_toolbar_unasked(visit, server):
    viewer = visit("perceptron", **PHONE | {"viewport": {"width": 844, "height": 390}})
    viewer.sees("Reset")
    for link in "forward?present=1", "talk?talk=damaged":
        viewer.page.evaluate("sessionStorage.clear()")  # or what it holds would bring a second run
        viewer.page.goto(f"{server.url}/{link}")
        expect(viewer.page.get_by_text("Present", exact=True)).to_be_visible()

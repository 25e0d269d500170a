"""What a viewer sees of the others: a queue, and a server that is too busy for previews."""

import sys

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from tests.browser.walks import take_a_walk

pytestmark = pytest.mark.slow

# Its heaviest runs repeat until their viewer leaves, so that no test races them.
ALWAYS_CROWDED = """
from streamlit.web import cli
from nnlib.ui import work
from nnlib.ui.hosting import crowd

def call(function, arguments, progress, once=work._call):
    while any(getattr(each, "steps", 0) == 200_000 for each in arguments):
        once(function, arguments, progress)
    return once(function, arguments, progress)

crowd.LARGE, work._call = -1, call
cli.main()
"""
HEAVIEST = "classifier?hidden=64,64,64,64,64,64&steps=200000&activation=tanh"
BUSY = "The server has been busy"


@pytest.fixture(scope="module")
def server(browser):
    command = sys.executable, "-c", ALWAYS_CROWDED, "run", "app.py"
    with driver.serve([*command, "--server.disconnectedSessionTTL=0"]) as started:
        yield started


def hold(viewer, *keys):
    slider = viewer.page.get_by_role("slider", name="Learning rate")
    slider.focus()
    for key in keys:
        viewer.page.keyboard.down(key)


def slide_with_no_previews(viewer):
    hold(viewer, "Home")
    viewer.sees(BUSY)
    with viewer.new_scene():
        viewer.page.keyboard.up("Home")


def test_in_a_crowd_the_result_comes_on_release_and_the_page_says_so(visit):
    viewer = visit("classifier?seed=11")
    slide_with_no_previews(viewer)
    expect(viewer.page.get_by_text(BUSY)).to_have_count(0)
    assert viewer.figures == visit(viewer.page.url).figures


def test_present_brings_previews_back_at_once(visit):
    viewer = visit("classifier?seed=14")
    slide_with_no_previews(viewer)
    with viewer.rerun():
        viewer.page.get_by_text("Present", exact=True).click()
    viewer.page.wait_for_function("!window.parcels.line.data.crowded")
    assert not viewer.stage.evaluate("stage => stage.player.previews.resting")


def test_the_lecturer_keeps_previews_and_a_room_on_that_link_shares_them(visit):
    shown = []
    for link in "classifier?seed=12&present=1", "classifier?seed=12":
        viewer = visit(link)
        before = viewer.figures
        hold(viewer, "ArrowLeft")
        viewer.page.wait_for_function(
            "stage => stage.player.trial?.find()?.acts", arg=viewer.stage.element_handle()
        )
        figures = viewer.page.locator(".readout .figure:visible")
        expect(figures).not_to_have_text(before)
        shown.append(figures.all_inner_texts())
        if len(shown) == 1:  # the room asks for the stops on both sides
            viewer.page.wait_for_function(
                "({player: {previews}}) => previews.wishes.every(({key}) => previews.get(key))",
                arg=viewer.stage.element_handle(),
            )
    assert shown[0] == shown[1]


@pytest.mark.parametrize("lesson", ["perceptron", "classifier"])
def test_any_sequence_holds_in_a_crowd(visit, lesson):
    take_a_walk(visit, lesson, "in a crowd")


def test_long_runs_queue_and_each_viewer_sees_their_place_fall(visit, server):
    viewers = [visit("classifier") for _ in range(3)]
    for place, viewer in enumerate(viewers):
        viewer.page.goto(f"{server.url}/{HEAVIEST}&seed={place}")
        viewer.sees(f"number {place} in the queue" if place else "Working…")
    assert visit("classifier?seed=13").figures
    viewers[0].page.close()
    viewers[1].sees("Working…")
    viewers[2].sees("number 1 in the queue")
    expect(viewers[2].page.get_by_role("button", name="Stop")).to_have_count(0)

    lecturer = visit("classifier")
    lecturer.page.goto(f"{server.url}/{HEAVIEST}&seed=9&present=1")
    lecturer.sees("number 1 in the queue")
    viewers[2].sees("number 2 in the queue")

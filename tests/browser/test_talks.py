"""The screen tells one moment, the clicker always works, and it fits a projector and a phone."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import driver

pytestmark = pytest.mark.slow


def step(viewer):
    return viewer.stage.locator(".step")


@pytest.mark.parametrize(
    ("lesson", "figures", "ending"),
    [
        ("perceptron", ["(0, 1, 0.5)", "0"], "Every point is right"),
        ("forward", ["–"], "182"),
        ("classifier", ["51.0%", "22.4"], "95.3%"),
        ("car", ["0", "0.0%"], "36"),
    ],
)
def test_step_0_gives_nothing_away(visit, lesson, figures, ending):
    viewer = visit(lesson)
    expect(viewer.stage).to_contain_text(ending)
    viewer.page.keyboard.press("PageDown")
    expect(viewer.stage).not_to_contain_text(ending, use_inner_text=True)
    assert viewer.figures == figures


def test_the_perceptron_shows_its_sum_before_its_verdict(visit):
    viewer = visit("perceptron?at=1")
    caption = viewer.stage.locator(".caption")
    viewer.page.keyboard.press("PageDown")
    expect(caption).to_have_text("Point (2, -2), label -1: 0×1 + 1×2 + 0.5×(-2) = 1.")
    assert viewer.figures == ["(0, 1, 0.5)", "0"]
    viewer.page.keyboard.press("PageDown")
    expect(caption).to_contain_text("so it says +1. Mistake:")
    assert viewer.figures == ["(-0.2, 0.6, 0.9)", "1"]


def test_an_experiment_asks_first_and_shows_both_runs(visit):
    viewer = visit("classifier")
    viewer.page.get_by_role("button", name="Experiments").click()
    with viewer.new_scene():
        viewer.page.get_by_role("menuitem", name="What cures overfitting?").click()
    sentence = viewer.stage.locator(".sentence")
    expect(sentence).to_have_text("What cures overfitting?", use_inner_text=True)
    viewer.page.keyboard.press("PageDown")
    expect(sentence).to_contain_text("Without a penalty it learns the noise by heart.")
    expect(viewer.stage.locator(".readout .pinned").first).to_have_text(re.compile(r"pinned \d"))
    expect(viewer.stage.locator(".summary")).to_contain_text("Moons · Adam · L2 penalty 0.01")
    assert viewer.stage.evaluate("stage => stage.player.curves.curves.length") == 4
    viewer.look_at_charts()
    expect(viewer.panel.locator(".st-key-chart_losses .legendtext")).to_have_text(
        ["train", "test", "pinned train", "pinned test"]
    )


def test_the_keys_work_after_every_kind_of_control(visit):
    viewer = visit("classifier?steps=1000")
    page, stage = viewer.page, viewer.stage

    def type_a_rate():
        stage.get_by_role("textbox", name="Learning rate").fill("0.02")
        page.keyboard.press("Enter")

    def use_a_menu():
        viewer.press("Training")
        viewer.choose("Optimiser", "SGD")

    for act in (
        lambda: stage.get_by_role("slider", name="Learning rate").click(),
        type_a_rate,
        lambda: viewer.press("New seed"),
        lambda: viewer.press("Pin"),
        lambda: viewer.fold("Luck"),
        lambda: stage.get_by_role("combobox", name="Speed").select_option("0.25"),
        lambda: stage.get_by_role("combobox", name="Speed").focus(),
        lambda: viewer.button("Erase").click(),
        use_a_menu,
        lambda: page.get_by_text("Present", exact=True).click(),
    ):
        act()
        viewer.settle()
        stage.evaluate("({player}) => player.playback.seek(5)")
        viewer.settle()
        before = viewer.query
        page.keyboard.press("PageDown")
        expect(step(viewer)).to_contain_text("Step 6 of")
        page.keyboard.press("Space")
        expect(viewer.button("Pause")).to_be_visible()
        page.keyboard.press("Space")
        viewer.settle()
        assert viewer.query | {"at": ""} == before | {"at": ""}
    expect(stage.get_by_role("combobox", name="Speed", include_hidden=True)).to_have_value("0.25")


def test_the_focus_goes_into_a_menu_and_comes_back_from_share(visit):
    viewer = visit("perceptron")
    viewer.page.keyboard.press("Tab")
    with viewer.rerun():
        viewer.page.get_by_test_id("stPopoverButton").press("Enter")
    expect(viewer.page.locator(".st-key-focus_Data [tabindex]")).to_be_focused()
    viewer.page.keyboard.press("Tab")
    expect(viewer.page.get_by_role("combobox", name="Dataset")).to_be_focused()
    with viewer.rerun():
        viewer.page.keyboard.press("Escape")
    with viewer.rerun():
        viewer.button("Share").press("Space")
    viewer.sees("Share this screen")
    viewer.page.wait_for_function("document.activeElement.closest('[data-testid=stDialog]')")
    viewer.page.keyboard.press("Escape")
    expect(viewer.button("Share")).to_be_focused()


def test_present_fills_the_screen_lasts_across_pages_and_takes_any_setting(visit):
    viewer = visit("perceptron?present=1", viewport={"width": 1920, "height": 1080})
    for title in "Forward propagation", "DQN car", "Classifier":
        viewer.go_to(title)
        size = viewer.stage.locator(".caption").evaluate("text => getComputedStyle(text).fontSize")
        box = viewer.stage.bounding_box()
        assert float(size[:-2]) >= 32 and box["width"] > 1800 and box["y"] + box["height"] <= 1080
    with viewer.group("Controls") as menu:
        for name in "L2 penalty", "Optimiser", "Hard boundary":
            with viewer.rerun():
                menu.get_by_text(name).click()
    viewer.slide("L2 penalty", "Home")
    with viewer.new_scene():
        viewer.stage.get_by_role("combobox", name="Optimiser").select_option("SGD")
    with viewer.new_scene():
        viewer.stage.get_by_role("checkbox", name="Hard boundary").click()
    assert {"l2": "0", "optimizer": "sgd", "hard": "1"}.items() <= viewer.query.items()


def test_the_same_experiment_asks_again_and_pinned_runs_give_their_verdicts(visit):
    viewer = visit("perceptron", **driver.PHONE)
    for _ in range(2):
        viewer.page.get_by_role("button", name="Experiments").click()
        with viewer.rerun():
            viewer.page.get_by_role("menuitem", name="Can it learn XOR?").click()
        expect(step(viewer)).to_contain_text("Step 0 of")
        expect(viewer.stage.locator(".question")).to_be_in_viewport()
        viewer.page.keyboard.press("PageDown")
        viewer.sees("no line splits XOR")
    expect(viewer.stage.locator(".caption")).to_contain_text("Now: Mistake:")


@pytest.mark.parametrize("present", ["", "?present=1&pin=%3F"])
@pytest.mark.parametrize("lesson", driver.LESSONS)
def test_a_phones_first_screen_has_picture_play_figure_and_slider(visit, lesson, present):
    viewer = visit(lesson + present, **driver.PHONE)
    for part in ".picture", ".play", ".figure", ".controls [type=range]":
        expect(viewer.stage.locator(part).first).to_be_in_viewport(ratio=1)
    expect(viewer.stage).to_have_css("font-size", "15px")


def test_plotly_loads_only_when_a_chart_comes_into_view(visit):
    viewer = visit("classifier", **driver.PHONE)
    loaded = "performance.getEntriesByType('resource').some(({name}) => /plotly/i.test(name))"
    viewer.slide("Steps", "Home")
    assert not viewer.page.evaluate(loaded)
    viewer.look_at_charts()
    assert viewer.page.evaluate(loaded)

"""Each page opens on its result, and its sliders, links and folds work."""

import pytest
from playwright.sync_api import expect

from benchmarks import driver

pytestmark = pytest.mark.slow

SLIDERS = {
    "perceptron": ["Learning rate", "Steps"],
    "forward": ["Input 0", "Input 1", "Hidden size", "Depth"],
    "descent": ["Learning rate", "Hidden size", "Steps"],
    "classifier": ["Learning rate", "Hidden size", "Steps"],
    "car": ["Learning rate", "Hidden size", "Steps"],
}


@pytest.mark.parametrize("lesson", SLIDERS)
def test_a_cold_deep_link_and_every_main_slider(visit, lesson):
    with driver.serve() as fresh:
        viewer = visit(f"{fresh.url}/{lesson}?seed=0")
        expect(viewer.page.get_by_role("link", name="DQN car", exact=True)).to_be_visible()
        opening = viewer.figures
        for name in SLIDERS[lesson]:
            viewer.slide(name, "End" if (lesson, name) == ("descent", "Hidden size") else "Home")
            assert viewer.figures != opening, name
            with viewer.new_scene():
                viewer.button("Reset").click()
            assert viewer.figures == opening
        viewer.page.goto("about:blank")


def test_the_known_answers(visit):
    assert visit("perceptron").figures == ["(0.2, 0.5, 1)", "3"]
    assert visit("forward").figures == ["182"]
    visit("classifier?learning_rate=10").sees("The rate is too high")


def test_home_shows_five_pictures_that_lead_to_the_lessons(visit):
    viewer = visit("")
    expect(viewer.page.locator(".stage[data-scene]")).to_have_count(5)
    viewer.page.get_by_role("link", name="2. Forward propagation").click()
    viewer.sees("node_0_0 = ReLU(2×3 + 4×5 + 0)")


def test_settings_survive_a_page_switch_a_reload_and_back(visit):
    viewer = visit("classifier?hidden=3")
    with viewer.new_scene():
        viewer.button("New seed").click()
    figures, link = viewer.figures, viewer.page.url
    assert link.endswith("?hidden=3&seed=1")
    viewer.go_to("Perceptron")
    viewer.go_to("Classifier")
    expect(viewer.page).to_have_url(link)
    assert viewer.figures == figures == viewer.open(link).figures
    viewer.slide("Steps", "Home")
    with viewer.new_scene():
        viewer.page.go_back()
    assert viewer.figures == figures


def test_a_reload_after_a_restart_restores_the_screen_under_a_base_path(visit):
    command = [*driver.APP, "--server.baseUrlPath=lab"]
    with driver.serve(command) as first:
        viewer = visit(f"{first.url}/lab/perceptron")
        viewer.slide("Steps", "Home")
        figures, link = viewer.figures, viewer.page.url
        viewer.page.goto("about:blank")
    with driver.serve(command, port=int(first.url.rsplit(":")[-1])):
        assert viewer.open(link).figures == figures
        viewer.button("Share").click()
        viewer.sees(f"{first.url}/lab/perceptron?steps=1")
        viewer.page.goto("about:blank")


@pytest.mark.parametrize("lesson", SLIDERS)
def test_every_fold_group_and_experiment_opens(visit, lesson):
    viewer = visit(lesson)
    for name in viewer.page.get_by_role("tab").all_inner_texts()[::-1]:
        viewer.fold(name)
        viewer.look_at_charts()
    for group in viewer.page.get_by_test_id("stPopoverButton").all():
        group.click()
        expect(
            viewer.page.get_by_test_id("stPopoverBody").get_by_role("combobox").first
        ).to_be_visible()
        viewer.page.keyboard.press("Escape")
        expect(viewer.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    for index in range(4):
        viewer.page.get_by_role("button", name="Experiments").click()
        item = viewer.page.get_by_role("menuitem").nth(index)
        question = item.inner_text()
        item.click()
        expect(viewer.page.locator(".stage .sentence")).to_contain_text(question)
        viewer.settle()


@pytest.mark.parametrize("present", ["", "?present=1"])
@pytest.mark.parametrize("lesson", SLIDERS)
def test_the_first_screen_needs_no_scrolling(visit, lesson, present):
    viewer = visit(lesson + present)
    sliders = viewer.stage.locator(".controls [type=range]").all()
    for part in viewer.stage, viewer.stage.locator(".figure").first, *sliders:
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 720
    assert len(sliders) == len(SLIDERS[lesson])
    assert viewer.page.get_by_role("tab").count() == 0 or not present


@pytest.mark.parametrize("lesson", ["", *SLIDERS])
def test_nothing_scrolls_sideways_on_a_phone(visit, lesson):
    viewer = visit(lesson, viewport={"width": 390, "height": 844}, device_scale_factor=3)
    assert viewer.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert (
        viewer.stage.locator(".picture").evaluate("c => Math.round(c.width / c.clientWidth)") == 3
    )

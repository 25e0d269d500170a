"""What a student sees on a phone: the lecture's plots, the advice, and a table's task."""

from playwright.sync_api import expect

from benchmarks import driver
from tests.browser.test_tables import TEXT, paste

PANELS = "({ player }) => player.view.boxes.map(({ top }) => top)"
CLEARANCE = """({ player: { curves: { curves, key, across, up, theme } } }) => Math.min(
  ...curves.flatMap(({ heights }) => heights.map((height, frame) =>
    across(frame) > key[0].left ? up(height) - theme.size : Infinity)))"""


def test_a_talk_has_both_plots_in_a_row_and_each_screen_starts_at_its_words(visit):
    viewer = visit("talk?screen=17&at=7000", **driver.PHONE)
    first, second = viewer.stage.evaluate(PANELS)
    assert first == second
    viewer.button("Details").tap()
    first, second = viewer.stage.evaluate(PANELS)
    assert first < second
    with viewer.new_scene():
        viewer.button("Step forward").tap()
    expect(viewer.stage.locator(".question")).to_be_in_viewport(ratio=1)
    with viewer.new_scene():
        viewer.button("Step back").tap()
    expect(viewer.button("Details")).to_have_attribute("aria-expanded", "false")


def test_the_advice_and_its_cure_are_on_the_first_screen(visit):
    viewer = visit("classifier?decay=0.9", **driver.PHONE)
    for part in ".cure", ".words", ".figure":
        expect(viewer.stage.locator(part).first).to_be_in_viewport(ratio=1)


def test_what_a_table_predicts_is_on_the_first_screen(visit):
    viewer = visit("classifier?tab=your_data", **driver.PHONE)
    paste(viewer, TEXT)
    viewer.press("That one")
    viewer.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    expect(viewer.stage.get_by_text("Predicting bought")).to_be_in_viewport(ratio=1)


def test_a_rising_curve_passes_under_its_name(visit):
    viewer = visit("descent?learning_rate=0.36&steps=50", **driver.PHONE)
    assert 0 <= viewer.stage.evaluate(CLEARANCE) < 10

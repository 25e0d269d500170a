"""The classifier, built by touch or keyboard, opened from Playground, and changed mid-run."""

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from nnlib import classifier
from nnlib.wording import number

pytestmark = pytest.mark.slow

# Where the first item with these ids is, across the second panel.
PLACE = """({player}, [pick, ids]) => {
  const layer = player.view.boxes[1].panel.layers.find((each) => each.pick === pick);
  const has = (item) => ids.every((id, i) => layer.ids.numbers[item * ids.length + i] === id);
  const at = [...Array(layer.xy.width / 2).keys()].find(has);
  return [...layer.xy.numbers.subarray(2 * at, 2 * at + 2)];
}"""


def touch(viewer, pick, *ids):
    with viewer.new_scene():
        place = viewer.stage.evaluate(PLACE, [pick, ids])
        viewer.page.touchscreen.tap(*viewer.place(*place, panel=1))


def loss_of(settings):
    return number(classifier.train(settings).test.losses[-1], 3)


def test_the_spirals_by_touch_alone(visit):
    viewer = visit("classifier", **driver.PHONE)
    spirals = viewer.button("Two spirals")
    expect(spirals).to_be_in_viewport(ratio=1)
    with viewer.new_scene():
        spirals.tap()
    expect(spirals).to_have_attribute("aria-pressed", "true")
    viewer.button("Details").tap()
    viewer.settle()
    for pick, *ids in ("resize", 0, 1), ("resize", 2, 0), ("resize", 0, 0), ("resize", 1, 1):
        touch(viewer, pick, *ids)
    touch(viewer, "input", 4)
    assert viewer.query == {"dataset": "spirals", "hidden": "12", "inputs": "x1,x2,product"}
    touch(viewer, "input", 4)
    with viewer.new_scene():
        viewer.stage.locator(".cure").tap()
    assert float(viewer.figures[0].removesuffix("%")) >= 95


def test_the_keyboard_builds_too(visit):
    viewer = visit("classifier?steps=100")
    keys = viewer.page.keyboard
    viewer.button("Circle").press("Tab")
    with viewer.new_scene():
        keys.press("Enter")
    viewer.button("Share").press("Tab")
    for moves, tip in (["Right", "Up", "Right"], "Add a hidden layer"), (["Up"], "Input x1."):
        for move in moves:
            keys.press(f"Arrow{move}")
        viewer.sees(tip)
        with viewer.new_scene():
            keys.press("Enter")
    assert viewer.query == {"steps": "100", "dataset": "ring", "hidden": "11,11", "inputs": "x2"}


@pytest.mark.parametrize("path", ["", "classifier?decay=0.9"])
def test_a_playground_link_after_our_address(visit, path):
    link = "#dataset=xor&networkShape=3&seed=0.5&playButton_hide=true&noise=lots"
    viewer = visit(path + link)
    viewer.sees("Epoch 500:")
    viewer.sees("noise=lots cannot be used")
    assert viewer.figures[1] == loss_of(classifier.from_playground(link.partition("&noise")[0]))
    expect(viewer.button("Play")).to_be_hidden()
    shown = viewer.showing
    viewer.reload()
    assert viewer.showing == shown and "#" not in viewer.page.url

    with viewer.new_scene():
        viewer.page.evaluate("location.hash = 'dataset=gauss'")
    assert viewer.query["dataset"] == "playground_gauss"


def test_a_pasted_link_and_the_preset_agree_and_no_menu_covers_the_figures(visit):
    viewer = visit("classifier?steps=100")
    with viewer.group("Data") as menu:
        box = menu.get_by_role("textbox", name="Open a Playground link")
        box.fill("https://playground.tensorflow.org/#dataset=circle&showTestData=false")
        with viewer.new_scene():
            box.press("Enter")
        expect(menu.get_by_role("combobox", name="Preset")).to_have_value("Playground's default")
    with viewer.group("Training") as menu:
        covered, figures = menu.bounding_box(), viewer.stage.locator(".readouts").bounding_box()
        assert covered["x"] + covered["width"] <= figures["x"]


def test_a_change_from_here(visit):
    viewer = visit("classifier?steps=2000&view=gradients")
    figures = viewer.figures
    expect(viewer.button("Rewind to change mid-run")).to_be_disabled()
    viewer.page.get_by_role("slider", name="Scrubber").fill("40")
    paused = viewer.figures
    step = int(viewer.query["at"])
    viewer.press("Change from here")
    viewer.slide(f"Learning rate after {step}", "ArrowRight")
    assert viewer.figures == paused and viewer.query["schedule"] == f"({step},learning_rate,0.003)"
    assert viewer.stage.evaluate("({player}) => player.curves.marks.length") == 1
    viewer.press("Done")
    with viewer.new_scene():
        viewer.stage.get_by_role("combobox", name="View").select_option("Hidden layer")
    assert viewer.figures == paused

    viewer.page.get_by_role("slider", name="Scrubber").press("End")
    changed = classifier.Settings(steps=2_000, schedule=[(step, "learning_rate", 0.003)])
    assert viewer.figures[1] == loss_of(changed) != figures[1]
    viewer.press(f"Learning rate 0.003 after step {step}")
    assert viewer.figures == figures and "schedule" not in viewer.query

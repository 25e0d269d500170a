"""What the page says is true of the moment on screen."""

import re

from playwright.sync_api import expect

from benchmarks import driver
from nnlib import classifier
from nnlib.data import drawing
from nnlib.wording import number


def test_advice_gives_the_gain_that_it_states(visit):
    viewer = visit("classifier?points=100&noise=1&l2=0")
    sentence = viewer.page.locator(".stage .sentence")
    expect(sentence).to_contain_text("Overfitting: 84% in training, 54% in the test. With L2")
    promised = re.search(r"the test gives (\d+)%", sentence.inner_text())[1]
    viewer.press("Use L2")
    assert round(float(viewer.figures[0][:-1])) == int(promised)


def test_a_verdict_that_loads_late_does_not_replace_a_later_one(visit):
    viewer = visit("classifier?points=100&noise=1&l2=0")
    sentence = viewer.page.locator(".stage .sentence")
    expect(sentence).to_contain_text("With L2")
    viewer.page.evaluate(
        """async (source) => {
          const file = new Blob([source], { type: "text/javascript" });
          const { data } = window.parcels.verdict;
          const earlier = { ...data, order: data.order - 1, text: "No cure is known yet." };
          (await import(URL.createObjectURL(file))).default({ data: earlier });
        }""",
        (driver.ROOT / "nnlib/ui/components/parcel.js").read_text("utf-8"),
    )
    viewer.settle()
    assert "With L2" in sentence.inner_text()


def test_a_rewound_picture_explains_its_own_network(visit):
    viewer = visit("classifier?hidden=3&at=0")
    start = classifier.train(classifier.Settings(hidden=(3,), steps=1)).history
    viewer.page.mouse.click(*viewer.place(0.5, 0.5))
    viewer.sees("the network at step 0 says")
    viewer.sees(number(abs(start[0].weights[0, 2, 0]), 6))
    viewer.page.keyboard.press("Escape")
    expect(viewer.page.get_by_role("dialog")).to_have_count(0)
    viewer.page.mouse.click(*viewer.place(0.72, 0.455, panel=1))
    viewer.sees(f"At step 0 this weight is {number(start[1].weights[0, 0, 1])}.")


def test_a_map_cell_and_the_headline_agree_on_the_loss(visit):
    viewer = visit("classifier?dataset=hills&steps=1000&tab=map_of_settings")
    assert viewer.figures[0] == "below 0%"
    viewer.press("Train 64 networks")
    viewer.look_at_charts()
    viewer.sees("Test variance explained. Pick a cell")
    with viewer.rerun():
        viewer.panel.get_by_text("Loss", exact=True).click()
    cell = viewer.page.get_by_role("button", name="Rate 0.01, size 24:")
    shown = cell.get_attribute("aria-label").split(": ")[1]
    with viewer.new_scene():
        cell.click()
    assert number(float(viewer.figures[1]), 2) == shown


def test_a_drawn_set_takes_a_third_class_and_is_judged_in_training(visit):
    viewer = visit(f"classifier?drawing={drawing.CLEARED}&steps=4000&tab=luck")
    viewer.press("Add a class")
    for at, place in enumerate([(0.2, 0.2), (0.8, 0.2), (0.5, 0.8)]):
        viewer.button(f"Class {at}").click()
        with viewer.new_scene():
            viewer.drag(place)
    viewer.sees("Training accuracy")
    assert viewer.figures[0] == "100.0%"
    viewer.press("Train 10 networks")
    viewer.sees(re.compile(r"the training loss ends between [\d.]+ and"))


def test_a_loaded_brain_leaves_the_pinned_run_alone(visit):
    brain = visit("car?tab=take_home").download("last_brain.pth")
    viewer = visit("car?steps=10&tab=take_home")
    clueless = viewer.figures[0]
    viewer.press("Pin")
    with viewer.new_scene():
        viewer.upload("last_brain.pth", brain)
    viewer.sees("Trips, now")
    viewer.sees(f"pinned {clueless}")
    assert int(viewer.figures[0]) > 30 > int(clueless)


def test_every_difference_from_the_pinned_run_is_named(visit):
    viewer = visit("car?pin=%3Fsteps%3D1000%26hidden%3D4%26stage%3D0")
    viewer.sees("Steps 1,000 → 20,000; Training step shown 0 → the last.")
    assert "Pinned: Hidden size 4; 2 more below" in viewer.stage.evaluate(
        "stage => stage.player.scene.acts[0].title"
    )

"""The car's learning, one update, its parts, new sand and a better seed."""

import re

import pytest
from playwright.sync_api import expect

from nnlib import car
from nnlib.car.brains import brain_bytes

pytestmark = pytest.mark.slow


def choose(viewer, name, option):
    with viewer.new_scene():
        viewer.stage.get_by_role("combobox", name=name).select_option(label=option)


def test_play_shows_the_learning_and_one_update_opens_at_its_stage(visit):
    viewer = visit("car")
    figures, step = viewer.figures, viewer.stage.locator(".step")
    viewer.page.get_by_role("slider", name="Scrubber").fill("200")
    expect(step).to_have_text("Step 250 of 20,000")
    expect(viewer.stage.locator(".caption")).to_contain_text("The brain from step 250 goes")
    viewer.press("One update")
    dialog = viewer.page.get_by_role("dialog")
    expect(dialog.get_by_role("combobox", name="Training step")).to_have_value("249")
    expect(dialog).to_contain_text(re.compile(r"One step on 64 memories takes Q from -?\d"))
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_have_count(0)

    choose(viewer, "Play shows", "One test drive")
    assert viewer.figures == figures
    viewer.page.get_by_role("slider", name="Scrubber").fill("601")
    expect(step).to_have_text("Step 601 of 5,000")
    expect(visit("car?at=25").stage.locator(".step")).to_have_text("Step 25 of 5,000")


def test_an_experiment_keeps_its_answer_whatever_play_shows(visit):
    viewer = visit("car?learning_rate=1&pin=%3F")
    choose(viewer, "Play shows", "One test drive")
    viewer.sees("Each update wrecks the last")


def test_one_button_trains_without_each_part(visit):
    viewer = visit("car?steps=200&keep_best=0&tab=parts_of_dqn")
    viewer.press("Train 30 cars")
    expect(viewer.panel.get_by_role("row")).to_have_count(7)
    viewer.look_at_charts()
    expect(viewer.panel.locator(".legendtext")).to_have_count(6)


def test_a_loaded_brain_drives_as_it_came_until_a_new_one_is_asked_for(visit):
    run = car.train(car.Settings(senses="far", steps=500))
    viewer = visit("car?steps=1000&new_sand=learn&tab=take_home")
    with viewer.new_scene():
        viewer.upload("last_brain.pth", brain_bytes(run.model))
    assert viewer.figures[0] == str(car.drive(run.model).trips)
    expect(viewer.stage.locator(".summary")).to_contain_text("8 sensors")
    expect(viewer.button("One update")).to_be_disabled()
    choose(viewer, "On new sand", "Train a new brain")
    assert viewer.query == {"steps": "1000", "senses": "far", "tab": "take_home"}


def test_a_jammed_seed_is_offered_one_that_works(visit):
    viewer = visit("car?map=road&steps=5000&keep_best=0&seed=12")
    viewer.sees("This seed jams")
    with viewer.new_scene():
        viewer.stage.locator(".cure").click()
    assert int(viewer.figures[0]) >= 32

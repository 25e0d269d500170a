"""The backward stage, and the perceptron's hidden target and saved models."""

import pytest
from playwright.sync_api import expect

from tests.browser.files import table

pytestmark = pytest.mark.slow


def test_the_error_flows_back_and_a_link_keeps_the_beat(visit):
    viewer = visit("forward")
    with viewer.new_scene():
        viewer.button("Backpropagate").click()
    assert viewer.figures == ["624.693"]
    viewer.sees("4264")  # in the table below
    viewer.page.get_by_role("slider", name="Scrubber").fill("7")
    caption = viewer.stage.locator(".caption")
    expect(caption).to_contain_text("∂loss/∂output = 2 × (182 − 100) = 164")
    viewer.page.keyboard.press("PageDown")
    expect(caption).to_contain_text("164 × 1 × 26 = 4264")
    viewer.page.wait_for_url("**/*at=0.25*")
    viewer.reload()
    expect(caption).to_contain_text("164 × 1 × 26 = 4264")
    viewer.slide("Steps", "ArrowRight")
    expect(caption).to_contain_text("After 2 steps, the loss is smaller")
    with viewer.new_scene():
        viewer.button("Forward only").click()
    assert viewer.figures == ["182"]
    expect(viewer.page.get_by_role("tab", selected=True)).to_have_text("Formulas")


def test_practice_asks_for_gradients_and_new_weights(visit):
    viewer = visit("forward?view=backward&practice=1")
    for kind, answer, words in ("gradient", "4264", "1 of 20"), ("new", "7.043", "subtract"):
        with viewer.rerun():
            viewer.page.get_by_role("textbox", name=f"{kind} node_1_1 → output").fill(answer)
            viewer.page.keyboard.press("Enter")
        viewer.sees(words)
    with viewer.new_scene():
        viewer.button("New exercise").click()
    assert viewer.figures == ["0 of 20"]


def test_a_hidden_target_and_its_histogram(visit):
    viewer = visit("perceptron?tab=random_orders")
    with viewer.group("Data"):
        viewer.choose("Dataset", "Hidden target line")
    viewer.slide("Random points", "ArrowRight")
    viewer.sees("differs from the hidden target")
    viewer.look_at_charts()
    viewer.sees("Updates needed, over random orders")


def test_a_saved_perceptron_waits_for_its_table_and_is_not_trained(visit):
    def bring_table(viewer):
        viewer.fold("Your data")
        with viewer.new_scene():
            viewer.upload("mine", table(60, 1))
        viewer.fold("Take home")

    viewer = visit("perceptron")
    bring_table(viewer)
    (accuracy, updates), saved = viewer.figures, viewer.download("perceptron.pth")
    other = visit("perceptron?tab=take_home")
    other.upload("wrong", saved)
    other.sees("The model needs the column")
    other.settle()
    bring_table(other)
    with other.new_scene():
        other.upload("saved", saved)
    assert other.figures == [accuracy, "0"]
    with other.new_scene():
        other.button("Unload the model").click()
    assert other.figures == [accuracy, updates]

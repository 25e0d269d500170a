"""Editing, practice, inspecting, sweeps, and files in and out."""

import io
import re

import pytest
import torch
from playwright.sync_api import expect

from tests.browser.files import MARKUP, table

pytestmark = pytest.mark.slow


def test_editing_weights_keeps_good_cells_and_names_a_bad_one(visit):
    viewer = visit("forward")
    viewer.fold("Edit")
    with viewer.new_scene():
        viewer.type_in_cell(3, 0.9, 0, "10")
    assert viewer.figures == ["260"]
    viewer.type_in_cell(3, 0.6, 0, "1e999")
    viewer.sees("output, node_1_0 must be a finite number")
    assert viewer.figures == visit(viewer.page.url).figures == ["260"]


def test_editing_the_perceptrons_points(visit):
    viewer = visit("perceptron")
    viewer.fold("Edit")
    with viewer.new_scene():
        viewer.type_in_cell(1, 0.9, 0, "-1")
    viewer.sees("No line separates")
    assert "points=" in viewer.page.url


def test_practice_hides_the_values_and_gives_hints(visit):
    viewer = visit("forward?practice=1")
    assert "182" not in viewer.page.inner_text("body") + viewer.stage.evaluate(
        "s => JSON.stringify(s.player.scene.acts[0].caption)"
    )
    for name, answer, words in ("node_0_1", "-13", "Now apply ReLU"), ("node_0_0", "26", "1 of 5"):
        viewer.page.get_by_role("textbox", name=name).fill(answer)
        viewer.page.keyboard.press("Enter")
        viewer.sees(words)
    with viewer.new_scene():
        viewer.button("New exercise").click()
    assert viewer.figures == ["0 of 5"]


def test_mazurs_example_backwards(visit):
    viewer = visit("forward")
    viewer.fold("Backward")
    viewer.press("Network")
    viewer.choose("Example", "Mazur's backpropagation")
    for words in "Matt Mazur", "0.298371109", "0.149780716", "0.741365 × 0.186816 × 0.59327":
        viewer.sees(words)


def test_looking_inside_the_classifier(visit):
    viewer = visit("classifier?hidden=3")
    figures = viewer.figures
    viewer.page.mouse.click(*viewer.place(0.5, 0.5))
    viewer.sees("the network at step 70,000 says 1")
    viewer.sees("node_0_2 = ReLU(")
    viewer.page.keyboard.press("Escape")
    expect(viewer.page.get_by_role("dialog")).to_have_count(0)

    viewer.page.mouse.move(*viewer.place(0.72, 0.455, panel=1))
    viewer.sees(re.compile(r"Weight -?[\d.]+\. Click"))
    viewer.page.mouse.click(*viewer.place(0.72, 0.455, panel=1))
    viewer.page.get_by_role("spinbutton", name="Weight").fill("3")
    with viewer.new_scene():
        viewer.button("Apply").click()
    assert viewer.figures != figures
    with viewer.new_scene():
        viewer.page.mouse.click(*viewer.place(0.55, 0.645, panel=1))
    assert visit(viewer.page.url).figures == viewer.figures
    with viewer.new_scene():
        viewer.button("Remove 2 edits").click()
    assert viewer.figures == figures


def test_a_cell_of_the_map_loads_its_run(visit):
    viewer = visit("classifier?steps=4000")
    viewer.fold("Map of settings")
    viewer.press("Train 64 networks")
    viewer.look_at_charts()
    cells = viewer.panel.locator(".textpoint")
    expect(cells).to_have_count(64)
    viewer.settle()
    cells.nth(12).scroll_into_view_if_needed()
    box, shown = cells.nth(12).bounding_box(), cells.nth(12).text_content()
    with viewer.new_scene():
        viewer.page.mouse.click(
            box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100
        )
    assert "learning_rate=0.01&hidden=2" in viewer.page.url
    assert float(viewer.figures[0][:-1]) == pytest.approx(float(shown[:-1]), abs=0.55)
    viewer.fold("Luck")
    viewer.press("Train 10 networks")
    viewer.look_at_charts()
    viewer.sees("Test loss over 10 seeds")


def test_past_the_budget_the_page_says_what_to_lower(visit):
    viewer = visit("classifier?hidden=64,64,64,64,64,64&steps=100")
    viewer.page.get_by_role("slider", name="Steps").press("End")
    viewer.sees("Lower the steps")
    viewer.page.get_by_role("slider", name="Steps").press("Home")
    expect(viewer.stage.locator(".step")).to_have_text("Step 1 of 1")


@pytest.mark.parametrize("lesson", ["perceptron", "classifier"])
def test_a_table_in_and_the_results_out(visit, lesson):
    viewer = visit(lesson)
    opening = viewer.figures
    viewer.fold("Your data")
    with viewer.new_scene():
        viewer.upload("mine.csv", table())
    viewer.sees("Filled 1 gap from the training rows")
    assert viewer.panel.locator("td").nth(3).inner_text().replace("\u2060", "") == MARKUP
    expect(viewer.stage.locator(".legend")).to_contain_text("=1+1")
    figures = viewer.figures
    assert float(figures[0][:-1]) >= 90 and visit(lesson).figures == opening

    viewer.upload("bad.csv", f"{MARKUP},kind\n1,a\n2,b\nten,a\n4,b\n".encode())
    viewer.sees(
        re.compile(r"Line 4, column “<b>\*\*x\*\* :.?red\[y\] \$z\$ !\[a\]\(b.png\) \{0\}”")
    )
    assert viewer.figures == figures
    viewer.button("Share").click()
    viewer.sees("Your table cannot travel in a link")
    viewer.page.keyboard.press("Escape")

    viewer.fold("Results")
    viewer.look_at_charts()
    expect(viewer.panel.locator(".st-key-chart_boundary .xtitle")).to_have_text(
        MARKUP if lesson == "classifier" else "signed distance"
    )
    viewer.fold("Take home")
    assert b",'=1+1\r\n" in (rows := viewer.download("data.csv")) and b",-1\r\n" in rows
    assert viewer.download("history.csv").count(b"\n") > 10 and b"def main" in viewer.download(
        f"{lesson}.py"
    )
    saved = viewer.download(f"{lesson}.pth")
    viewer.slide("Steps", "Home")
    with viewer.new_scene():
        viewer.upload("saved.pth", saved)
    assert viewer.figures[0] == figures[0]


def test_a_pasted_table_and_a_corrected_label(visit):
    viewer = visit("classifier")
    viewer.fold("Your data")
    viewer.page.get_by_role("textbox", name="Or paste one").fill(
        "a\tb\tc\n" + "1\t0\t1\n2\t1\t1\n3\t2\t0\n" * 5
    )
    with viewer.new_scene():
        viewer.page.keyboard.press("Control+Enter")
    viewer.sees("15 rows, 2 features and 2 classes")
    with viewer.new_scene():
        viewer.choose("Label", "b")
    viewer.sees("3 classes")
    viewer.press("Data")
    with viewer.new_scene():
        viewer.page.get_by_text("Use your table").click()
    expect(viewer.panel.get_by_role("switch", name="Use this table")).not_to_be_checked()


def test_a_saved_forward_network_loads_again(visit):
    viewer = visit("forward?width=3&activation=tanh")
    viewer.fold("Take home")
    other = visit("forward")
    other.fold("Take home")
    with other.new_scene():
        other.upload("network.pth", viewer.download("network.pth"))
    assert other.figures == viewer.figures


def test_brains_out_and_in(visit):
    viewer = visit("car")
    viewer.fold("Take home")
    figures, brain = viewer.figures, viewer.download("last_brain.pth")
    assert "optimizer" in torch.load(io.BytesIO(brain), weights_only=True)
    assert viewer.download("drive.csv").count(b"\n") == 5_001
    viewer.slide("Steps", "Home")
    with viewer.new_scene():
        viewer.upload("last_brain.pth", brain)
    assert viewer.figures == figures
    viewer.upload("broken.pth", brain[:500])
    viewer.sees("The file is damaged")
    assert viewer.figures == figures


def test_sand_in_front_of_a_trained_car(visit):
    viewer = visit("car?map=open&new_sand=cope&watch=drive")
    viewer.fold("Take home")
    brain = viewer.download("last_brain.pth")
    viewer.page.get_by_role("slider", name="Scrubber").fill("20")
    viewer.button("Sand").click()
    with viewer.new_scene():
        viewer.drag((0.47, 0.45), (0.53, 0.55))
    expect(viewer.stage.locator(".step")).to_contain_text("Step 20 of")
    viewer.page.get_by_role("slider", name="Scrubber").press("End")
    assert viewer.download("last_brain.pth") == brain and int(viewer.figures[0]) >= 30
    with viewer.new_scene():
        viewer.stage.get_by_role("combobox", name="On new sand").select_option("Go on learning")
    assert viewer.download("last_brain.pth") != brain and int(viewer.figures[0]) >= 30
    viewer.slide("Brain after step", "Home")
    assert int(viewer.figures[0]) < 36

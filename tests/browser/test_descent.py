"""The gradient descent page: its two kinds of drag, a drawn curve and a table."""

import pytest
from playwright.sync_api import expect


def drag(viewer, start, end, panel=0):
    viewer.page.mouse.move(*viewer.place(*start, panel))
    viewer.page.mouse.down()
    viewer.page.mouse.move(*viewer.place(*end, panel), steps=4)
    with viewer.new_scene():
        viewer.page.mouse.up()


def test_the_start_moves_on_the_second_panel_by_pointer_and_by_key(visit):
    viewer = visit("descent")
    drag(viewer, (1 / 12, 11 / 12), (5 / 6, 1 / 3), panel=1)
    assert viewer.query == {"start": "2,-1"}
    viewer.button("Share").press("Tab")
    viewer.page.keyboard.press("ArrowRight")
    with viewer.new_scene():
        viewer.page.keyboard.press("Shift+ArrowUp")
    assert viewer.query == {"start": "2,-0.9"}


def test_a_neuron_placed_by_hand_changes_the_score_and_can_be_undone(visit):
    viewer = visit("descent?by_hand=1")
    flat = viewer.figures
    expect(viewer.button("Play")).to_be_hidden()
    drag(viewer, (8 / 11, 0.5), (0.75, 0.75))
    assert viewer.query["placed"] == "(8,0.75,0.25)"
    assert float(viewer.figures[0]) < float(flat[0])
    viewer.press("Undo")
    assert viewer.figures == flat


def test_a_drawn_curve_and_then_two_uploaded_columns(visit):
    viewer = visit("descent?drawing=1.CwA")
    viewer.sees("There are no points yet")
    viewer.button("Points").click()
    with viewer.new_scene():
        viewer.drag((0.1, 0.2), (0.9, 0.8))
    assert float(viewer.figures[1].rstrip("%")) == pytest.approx(100, abs=0.2)

    viewer.fold("Your data")
    rows = "".join(f"{year},{2.5 * year - 1000}\n" for year in range(1990, 2020))
    with viewer.new_scene():
        viewer.upload("prices.csv", f"year,price\n{rows}".encode())
    expect(viewer.stage.locator(".readouts")).to_contain_text("y = 2.5x − 1000")

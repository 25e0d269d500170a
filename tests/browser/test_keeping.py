"""Work and the screen survive Back, reloads, page switches, lost connections and presets."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import driver
from nnlib.data import drawing
from tests.browser.files import table

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
MARKS = """([x, y]) => {
  const box = document.querySelector("[role=tabpanel] .shapelayer path")?.getBoundingClientRect();
  return box && box.left < x && x < box.right && box.top < y && y < box.bottom;
}"""
OWN_WEIGHTS = "((5,2,4),(0,4,-5)),((0,-1,2),(0,1,3)),((0,2,7))"


def draw(viewer, tool, *positions):
    if viewer.button(tool).get_attribute("aria-pressed") != "true":
        viewer.button(tool).click()
    viewer.drag(*positions)


def pause(viewer, frame):
    viewer.page.get_by_role("slider", name="Scrubber").fill(str(frame))
    viewer.settle()


def test_back_stays_in_its_own_lesson(visit):
    viewer = visit("classifier?dataset=moons&hidden=4")
    viewer.go_to("Perceptron")
    viewer.slide("Learning rate", "ArrowRight")
    viewer.go_to("Classifier")
    assert viewer.query == {"dataset": "moons", "hidden": "4"}
    for address in (
        "perceptron?learning_rate=0.5",
        "perceptron",
        "classifier?dataset=moons&hidden=4",
    ):
        with viewer.rerun():
            viewer.page.go_back()
        assert viewer.page.url == f"{viewer.address}/{address}"
        assert viewer.showing == visit(address).showing


def test_the_paused_step_and_open_tab_survive(visit):
    viewer = visit("perceptron")
    pause(viewer, 5)
    viewer.fold("Code")
    shown = viewer.showing
    assert shown[2:4] == ("Step 3 of 12", ["Code"])
    viewer.reload()
    assert viewer.showing == shown

    pause(viewer, 2)
    shown = viewer.showing
    viewer.slide("Learning rate", "ArrowRight")
    with viewer.rerun():
        viewer.page.go_back()
    assert viewer.showing == shown

    pause(viewer, 3)
    shown = viewer.showing
    viewer.go_to("DQN car")
    viewer.go_to("Perceptron")
    assert viewer.showing == shown
    viewer.go_to("DQN car")
    viewer.reload()
    viewer.go_to("Perceptron")
    assert viewer.showing == shown


def test_practice_keeps_its_answers_and_gives_none_away(visit):
    viewer = visit("forward?practice=1")
    with viewer.rerun():
        viewer.page.get_by_role("textbox", name="node_0_0").fill("26")
        viewer.page.keyboard.press("Enter")
    viewer.reload()
    assert viewer.figures == ["1 of 5"]
    expect(viewer.page.get_by_role("button", name="Experiments")).to_be_disabled()
    viewer.press("Reset")
    assert viewer.figures == ["0 of 5"]
    viewer.press("Undo: restore your answers")
    assert viewer.figures == ["1 of 5"]


def test_one_undo_passes_any_number_of_examples_and_a_reload(visit):
    viewer = visit(f"forward?weights={OWN_WEIGHTS}")
    own = viewer.showing
    with viewer.group("Network"):
        viewer.choose("Example", "XOR")
        viewer.choose("Example", "Mazur's backpropagation")
    viewer.reload()
    viewer.press("Undo: restore your weights")
    assert viewer.showing == own


def test_weights_out_of_view_are_kept(visit):
    viewer = visit(f"forward?weights={OWN_WEIGHTS}&depth=1&tab=edit")
    viewer.type_in_cell(2, 0.2, 0, "1")
    viewer.slide("Depth", "ArrowRight")
    assert viewer.figures == ["218"]


def test_a_full_drawing_refuses_a_stroke_and_clear_frees_it(visit):
    full = drawing.encode([drawing.Stroke(drawing.ERASE, np.full((1, 2), 0.01))] * 487)
    viewer = visit(f"car?drawing={full}&steps=1000")
    before = viewer.picture
    with viewer.rerun():
        draw(viewer, "Sand", (0.2, 0.2), (0.3, 0.3))
    viewer.sees("too large for a link")
    assert viewer.picture == before

    viewer.press("Clear")
    with viewer.new_scene():
        draw(viewer, "Sand", (0.2, 0.2), (0.3, 0.3))
    road = viewer.showing
    with viewer.group("World"):
        expect(viewer.page.get_by_role("combobox", name="Map", exact=True)).to_have_value(
            "Your own"
        )
        viewer.choose("Map", "Road")
    assert viewer.query == {"steps": "1000", "map": "road"}
    viewer.press("Undo: restore your sand")
    assert viewer.showing == road


def test_a_label_of_zero_and_a_typing_slip_lose_nothing(visit):
    viewer = visit("perceptron?tab=edit")
    with viewer.new_scene():
        draw(viewer, "+1", (0.75, 0.75))
    drawn = viewer.query["drawing"]
    viewer.type_in_cell(1, 0.9, 0, "0")
    viewer.type_in_cell(1, 0.3, 1, "2.5")
    viewer.type_in_cell(1, 0.3, 1, "2.5x")
    viewer.sees("It still counts as 2.5")
    assert viewer.query["points"].startswith("(1,1,-1),(2.5,-2,-1)")
    viewer.fold("Code")
    expect(viewer.page.get_by_test_id("stAlert")).to_have_count(0)
    viewer.press("Undo")
    viewer.press("Undo")
    assert viewer.query == {"drawing": drawn, "tab": "code"}


def test_edits_go_with_their_network_and_undo_brings_both_back(visit):
    viewer = visit("classifier?hidden=3&off=(1,1)")
    edited = viewer.showing
    viewer.press("XOR")
    assert viewer.query == {"hidden": "3", "dataset": "xor"}
    viewer.press("Undo: restore your edited network")
    assert viewer.showing == edited


def test_a_lost_upload_is_named_and_can_be_brought_again(visit):
    viewer = visit("classifier?steps=2000&tab=your_data")
    with viewer.new_scene():
        viewer.upload("mine.csv", table())
    mine = viewer.showing
    with viewer.asleep():
        pass
    viewer.sees("Your table is not shown")
    expect(viewer.page.get_by_text("mine.csv")).to_have_count(0)
    with viewer.new_scene():
        viewer.upload("mine.csv", table())
    assert viewer.showing == mine
    viewer.reload()
    viewer.press("Go on without")
    assert "table" not in viewer.query


def test_a_replaced_table_is_one_undo_away(visit):
    viewer = visit("perceptron?tab=your_data")
    for rows in 60, 90:
        first = viewer.showing
        with viewer.new_scene():
            viewer.upload("mine.csv", table(rows))
    viewer.press("Undo")
    assert viewer.showing == first


def test_strokes_drawn_while_the_connection_is_down_arrive_once(visit):
    viewer = visit("perceptron")
    with viewer.asleep():
        draw(viewer, "+1", (0.7, 0.7))
        draw(viewer, "+1", (0.8, 0.7))
    assert len(drawing.decode(viewer.query["drawing"])) == 2


@pytest.mark.parametrize(
    ("act", "query"),
    [
        ("slider", {"hidden": "3", "steps": "1"}),
        ("switch", {"hidden": "3", "present": "1"}),
        ("button", {"hidden": "3", "seed": "1"}),
    ],
)
def test_an_action_that_reaches_a_new_session_first_counts(visit, act, query):
    """The reconnection's own request is dropped, as if the viewer had been quicker."""
    viewer = visit("classifier?hidden=3")
    viewer.page.evaluate("""() => {
      WebSocket.prototype.send = () => (window.dropped = delete WebSocket.prototype.send);
      socket.close();
    }""")
    viewer.page.wait_for_function("window.dropped")
    if act == "slider":
        viewer.slide("Steps", "Home")
    elif act == "switch":
        with viewer.rerun():
            viewer.page.get_by_text("Present", exact=True).click()
    else:
        viewer.press("New seed")
    assert viewer.query == query


def test_a_restarted_server_keeps_every_page(visit):
    with driver.serve() as first:
        viewer = visit(f"{first.url}/forward?weights={OWN_WEIGHTS}")
        own = viewer.showing
        viewer.press("Reset")
        viewer.go_to("Perceptron")
        pause(viewer, 4)
        shown = viewer.showing
        viewer.page.evaluate("void (awake = new Promise((go) => (wake = go)))")
    with driver.serve(port=int(first.url.rsplit(":")[-1])):
        with viewer.rerun():
            viewer.page.evaluate("wake()")
        assert viewer.showing == shown
        viewer.go_to("Forward propagation")
        viewer.press("Undo: restore your weights")
        assert viewer.showing == own
        viewer.page.goto("about:blank")


def test_a_download_fetched_late_is_still_there(visit):
    viewer, other = visit("perceptron?tab=take_home"), visit("perceptron")
    viewer.page.evaluate(
        "void (HTMLAnchorElement.prototype.click = function () { window.wanted = this.href; })"
    )
    viewer.page.get_by_role("button", name="data.csv").click()
    address = viewer.page.wait_for_function("window.wanted").json_value()
    for key in "Home", "End", "Home":
        other.slide("Learning rate", key)
    assert viewer.page.request.get(address).text().count("\n") == 7


def test_typing_and_then_tapping_acts_on_what_was_typed(visit):
    viewer = visit("classifier?hidden=3&tab=inspect", **PHONE)

    def type_and_tap(label, text, button):
        box = viewer.page.get_by_role("spinbutton", name=label, exact=True)
        box.tap()
        box.fill(text)
        with viewer.rerun():
            viewer.button(button).tap()

    type_and_tap("Node", "2", "Switch the node off or on")
    assert viewer.query["off"] == "(1,2)"
    type_and_tap("Node", "3", "Switch the node off or on")
    viewer.sees("Node must be between 0 and 2.")
    type_and_tap("Point", "25", "Show its arithmetic")
    viewer.sees("Point 25 at")
    viewer.sees("node_0_2 = 0, switched off")


def test_the_map_of_settings_by_touch_and_keyboard(visit):
    viewer = visit("classifier?steps=1000&tab=map_of_settings", **PHONE)
    viewer.press("Train 64 networks")
    viewer.look_at_charts()
    plot = viewer.panel.locator(".hm image")
    expect(viewer.panel.locator(".textpoint")).to_have_count(64)
    for column, row, rate, size in (4.08, 1.92, "0.01", "2"), (5.9, 6.1, "0.1", "24"):
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        x, y = box["x"] + box["width"] * column / 8, box["y"] + box["height"] * (1 - row / 8)
        with viewer.new_scene():
            viewer.page.touchscreen.tap(x, y)
        assert (viewer.query["learning_rate"], viewer.query["hidden"]) == (rate, size)
        viewer.page.wait_for_function(MARKS, arg=[x, y])
    with viewer.new_scene():
        viewer.page.get_by_role("button", name="Rate 0.003, size 8:").press("Enter")
    assert (viewer.query["learning_rate"], viewer.query["hidden"]) == ("0.003", "8")


@pytest.mark.parametrize("delay", [0, 30, 90])
def test_typing_and_then_leaving_keeps_both_pages(visit, delay):
    viewer = visit("perceptron?learning_rate=0.5")
    viewer.go_to("Forward propagation")
    with viewer.rerun():
        viewer.page.get_by_text("Practice", exact=True).click()
    viewer.page.get_by_role("textbox", name="node_0_0").fill("26")
    viewer.go_to("Perceptron", delay=delay)
    assert viewer.query == {"learning_rate": "0.5"}
    viewer.go_to("Forward propagation")
    assert viewer.figures == ["1 of 5"]


def test_back_while_the_connection_is_down_counts(visit):
    viewer = visit("perceptron?learning_rate=0.5")
    shown = viewer.showing
    viewer.go_to("Forward propagation")
    with viewer.asleep():
        viewer.page.go_back()
    expect(viewer.page.locator("h1")).to_have_text("Perceptron")
    assert viewer.showing == shown


def test_undo_goes_back_through_each_reading_of_each_table(visit):
    viewer = visit("classifier?steps=1000&tab=your_data")
    shown = []
    for text in "a,b,c\n" + "1,0,1\n2,1,0\n" * 5, "a,b,c\n" + "1,0,1\n2,1,1\n3,2,0\n" * 5:
        with viewer.new_scene():
            viewer.upload("mine.csv", text.encode())
        shown.append(viewer.showing)
    viewer.choose("Label", "b")
    for earlier in reversed(shown):
        viewer.press("Undo")
        assert viewer.showing == earlier
        expect(viewer.page.get_by_role("combobox", name="Label")).to_have_value("c")


def test_undo_is_offered_when_two_runs_arrive_before_the_player(visit):
    """A reload brings a second run at once, with the browser's undo steps."""
    viewer = visit("perceptron")
    with viewer.new_scene():
        viewer.drag((5 / 6, 1 / 6), (4 / 6, 5 / 6))
    viewer.press("Pin")
    for _ in range(5):
        viewer.reload()
        expect(viewer.button("Undo")).to_be_enabled()


def test_a_tab_that_is_open_during_an_upgrade_reloads_and_keeps_its_screen(visit):
    viewer = visit("classifier?seed=5")
    shown = viewer.showing
    viewer.page.evaluate("window.courier.run.release = 'an earlier one'")
    with viewer.page.expect_event("load"), viewer.asleep():
        pass
    viewer.settle()
    assert viewer.showing == shown

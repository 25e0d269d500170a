"""The trained result follows a dragged slider, point or weight, and every change has a key."""

import pytest
from playwright.sync_api import expect

from benchmarks import driver


def slider(viewer, name):
    return viewer.stage.get_by_role("slider", name=name)


def place_of(control, stop):
    box, last = control.bounding_box(), int(control.get_attribute("max"))
    return box["x"] + 8 + stop / last * (box["width"] - 16), box["y"] + box["height"] / 2


def previewed(viewer):
    """The picture and figures, once the preview under the thumb has come."""
    viewer.page.wait_for_function(
        "({player}) => player.trial && !player.trial.waiting && !player.playback.request"
        " && player.previews.wishes.slice(0, 1).every(({key}) => player.previews.get(key))",
        arg=viewer.stage.element_handle(),
    )
    return on_screen(viewer)


def on_screen(viewer):
    texts = viewer.stage.locator(".readouts, .caption, .step").all_inner_texts()
    viewer.stage.evaluate("({player}) => player.refresh(true)")  # a redraw, with nothing cached
    return viewer.picture, texts


def entries(viewer):
    return viewer.page.evaluate("history.length")


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("perceptron", "Learning rate"),
        ("forward", "Input 0"),
        ("descent?hidden=8", "Hidden size"),
        ("classifier?steps=7000", "Hidden size"),
        ("classifier?steps=7000&pin=%3Fsteps%3D100", "Learning rate"),
        ("car?steps=3000", "Learning rate"),
    ],
)
def test_a_preview_is_the_committed_result_and_a_drag_is_one_entry(visit, link, name):
    viewer = visit(link)
    control, address, before = slider(viewer, name), viewer.page.url, entries(viewer)
    start, seen = int(control.input_value()), [on_screen(viewer)]
    viewer.page.mouse.move(*place_of(control, start))
    viewer.page.mouse.down()
    for stop in start - 1, start - 3:
        viewer.page.mouse.move(*place_of(control, stop))
        seen.append(previewed(viewer))
    assert seen[0] != seen[1] != seen[2] and viewer.page.url == address
    with viewer.new_scene():
        viewer.page.mouse.up()
        viewer.page.mouse.move(2, 300)
    assert on_screen(viewer) == seen[-1]
    assert entries(viewer) == before + 1


def test_until_its_preview_comes_the_picture_waits(visit):
    viewer = visit("classifier")
    control, figures = slider(viewer, "Steps"), viewer.figures
    viewer.page.evaluate("void (WebSocket.prototype.send = () => {})")
    viewer.page.mouse.move(*place_of(control, 3))
    viewer.page.mouse.down()
    expect(viewer.stage).to_contain_class("waiting")
    viewer.page.mouse.move(*place_of(control, 19))
    viewer.page.mouse.up()
    expect(viewer.stage).not_to_contain_class("waiting")
    assert viewer.stage.locator(".readout .figure").all_inner_texts() == figures


def test_any_value_can_be_typed(visit):
    viewer = visit("classifier")
    for name, text in ("Learning rate", "0,25"), ("Steps", "1,500"), ("Hidden size", "65"):
        with viewer.rerun():
            box = viewer.stage.get_by_role("textbox", name=name)
            box.click()
            box.press_sequentially(text)
            box.press("Enter")
    viewer.sees("Hidden size must be between 1 and 64.")
    assert viewer.query == {"learning_rate": "0.25", "steps": "1500"}
    expect(box).to_have_value("11")
    with viewer.group("Training") as menu, viewer.rerun():
        menu.get_by_role("textbox", name="L2 penalty").press_sequentially("0.025\n")
    assert viewer.query["l2"] == "0.025"


def test_tab_reaches_every_slider_and_box(visit):
    viewer = visit("perceptron")
    viewer.stage.get_by_role("combobox", name="Speed").focus()
    for name in "Learning rate", "Steps":
        for role in "textbox", "slider":
            viewer.page.keyboard.press("Tab")
            expect(viewer.stage.get_by_role(role, name=name)).to_be_focused()
    viewer.page.keyboard.press("Shift+Tab")
    with viewer.new_scene():
        viewer.page.keyboard.type("7\n")
    assert viewer.query == {"steps": "7"}


def test_quick_presses_of_an_arrow_all_count(visit):
    viewer = visit("forward")
    viewer.button("Share").press("Tab")
    viewer.page.keyboard.press("ArrowRight")
    with viewer.new_scene():
        for _ in range(10):
            viewer.page.keyboard.press("Shift+ArrowRight")
    assert viewer.query["weights"].startswith("((0,3,4),")


def test_a_drag_that_gets_no_answer_shows_that_it_waits(visit):
    viewer = visit("perceptron")
    viewer.page.mouse.move(*viewer.place(5 / 6, 1 / 6))
    viewer.page.mouse.down()
    viewer.page.mouse.move(*viewer.place(4 / 6, 1 / 6))
    previewed(viewer)
    viewer.page.evaluate("void (WebSocket.prototype.send = () => {})")
    viewer.page.mouse.move(*viewer.place(1 / 6, 5 / 6))
    expect(viewer.stage).to_contain_class("waiting")


def test_leaving_in_mid_edit_keeps_the_edit(visit):
    viewer = visit("forward")
    viewer.page.mouse.click(*centre_of(viewer, "Bias of output"))
    viewer.page.keyboard.type("5")
    viewer.go_to("Perceptron")
    viewer.go_to("Forward propagation")
    assert viewer.figures == ["187"]


def swipe(viewer, *places):
    tools = viewer.page.context.new_cdp_session(viewer.page)
    for kind, place in zip(["touchStart", *["touchMove"] * len(places)], places, strict=False):
        touch = {"type": kind, "touchPoints": [dict(zip("xy", place, strict=True))]}
        tools.send("Input.dispatchTouchEvent", touch)
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_a_sideways_swipe_slides_and_an_upright_one_scrolls(visit):
    viewer = visit("perceptron", **driver.PHONE)
    control = slider(viewer, "Learning rate")
    with viewer.new_scene():
        swipe(viewer, *(place_of(control, stop) for stop in range(10, 5, -1)))
    assert viewer.query == {"learning_rate": "0.01"}
    viewer.stage.get_by_role("slider", name="Scrubber").fill("4")
    x, y = place_of(control, 14)
    swipe(viewer, *((x, y - up) for up in range(0, 200, 20)))
    viewer.page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 50")
    viewer.settle()
    assert viewer.query == {"learning_rate": "0.01", "at": "2"}


def test_dragging_a_point_and_the_starting_line(visit):
    viewer = visit("perceptron")
    viewer.page.mouse.move(*viewer.place(5 / 6, 1 / 6))
    viewer.page.mouse.down()
    viewer.page.mouse.move(*viewer.place(4 / 6, 5 / 6), steps=3)
    _, texts = previewed(viewer)
    with viewer.new_scene():
        viewer.page.mouse.up()
    assert viewer.query["points"].startswith("(1,1,1),(1,2,-1),") and on_screen(viewer)[1] == texts
    viewer.press("Undo")

    with viewer.new_scene():
        viewer.drag((4 / 6, 3.5 / 6), (2 / 6, 5 / 6))
    assert viewer.query == {"start": "0,-1,2"}
    with viewer.new_scene():
        viewer.drag((5.6 / 6, 4.3 / 6), (3 / 6, 4 / 6))
    assert viewer.query == {"start": "-2,-1,2"}


def test_a_finger_moves_a_point_without_scrolling(visit):
    viewer = visit("perceptron", **driver.PHONE)
    with viewer.new_scene():
        swipe(viewer, *(viewer.place(5 / 6, up / 6) for up in (1, 2, 3, 4, 5)))
    assert viewer.query["points"].startswith("(1,1,1),(2,2,-1),")


def centre_of(viewer, words):
    """Of the item whose tip starts with these words."""
    x, y = viewer.stage.evaluate(
        """({player: {cursor}}, words) => {
          for (cursor.kind = 0; cursor.kind < cursor.kinds.length; cursor.kind++)
            for (cursor.item = 0; cursor.item < 20; cursor.item++)
              if (cursor.chosen.text.startsWith(words)) return cursor.chosen.centre;
        }""",
        words,
    )
    canvas = viewer.stage.locator(".picture").bounding_box()
    return canvas["x"] + x, canvas["y"] + y


def test_dragging_and_typing_on_the_forward_picture(visit):
    viewer = visit("forward")
    mouse = viewer.page.mouse
    x, y = centre_of(viewer, "Weight from node_1_1 to output")
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, y, steps=4)
    assert "208" in previewed(viewer)[1][-1]
    with viewer.new_scene():
        mouse.up()
    for words, text, output in ("Bias of output", "-8", "200"), ("input_0", "4", "216"):
        mouse.click(*centre_of(viewer, words))
        with viewer.new_scene():
            viewer.stage.locator(".entry").fill(text)
            viewer.page.keyboard.press("Enter")
        assert viewer.figures == [output]

    viewer.press("+ output")
    viewer.press("+ input")
    assert len(viewer.figures) == 2 and viewer.query["inputs"] == "4,5,1"
    viewer.press("− output")
    viewer.press("− input")
    assert viewer.figures == ["216"]


def test_the_keyboard_draws_picks_and_moves(visit):
    viewer = visit("classifier?hidden=3&steps=2000")
    keys = viewer.page.keyboard
    viewer.button("Share").press("Tab")
    expect(viewer.stage.locator(".picture")).to_be_focused()
    for key in "ArrowRight", "ArrowUp", "ArrowUp", "ArrowUp":
        keys.press(key)
    viewer.sees("node_0_0, final bias")
    with viewer.new_scene():
        keys.press("Enter")
    assert viewer.query["off"] == "(1,0)"

    viewer.button("Class 0").press("Space")
    viewer.button("Share").press("Tab")
    keys.press("ArrowLeft")
    with viewer.new_scene():
        keys.press("Enter")
    assert viewer.query["drawing"] == "1.AAFweA"


def test_typed_points_take_a_third_coordinate(visit):
    viewer = visit("perceptron?tab=edit")
    viewer.press("Add a coordinate")
    assert viewer.query["points"].startswith("(1,1,0,1),(2,-2,0,-1),")

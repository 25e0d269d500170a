"""Playback, drawing and talks."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.driver import LESSONS
from nnlib.stage.packing import pack, player
from nnlib.stage.scene import BLANK, Frames, Panel, Points

pytestmark = pytest.mark.slow

COUNT_FRAMES = """() => new Promise((resolve) => {
  const request = window.requestAnimationFrame, asked = [];
  window.requestAnimationFrame = (callback) => (asked.push(callback.toString()), request(callback));
  let frames = 0;
  const ours = () => asked.filter((text) => text.includes("tick")).length;
  const count = () => (++frames < 20 ? request(count) : resolve(ours() / frames));
  request(count);
})"""
WATCH_FOR_BLANKS = """(stage) => {
  const canvas = stage.querySelector(".picture");
  window.blanks = 0;
  const look = () => {
    const [, , , alpha] = canvas.getContext("2d").getImageData(200, 200, 1, 1).data;
    window.blanks += !canvas.isConnected || !alpha;
    requestAnimationFrame(look);
  };
  look();
}"""


def step(viewer):
    return viewer.stage.locator(".step")


@pytest.mark.parametrize("lesson", LESSONS)
def test_play_pause_step_and_scrub_without_the_server(visit, lesson):
    viewer, sent = visit(lesson), []
    viewer.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
    )
    viewer.open("car?watch=drive" if lesson == "car" else lesson)  # which has a frame a step
    expect(step(viewer)).to_have_text(re.compile(r"Step ([\d,]+) of \1$"))
    finished, before = viewer.picture, len(sent)

    viewer.page.get_by_role("combobox", name="Speed").select_option("0.25")
    viewer.button("Play").click()
    viewer.button("Pause").click()
    expect(step(viewer)).not_to_have_text(re.compile(r"Step ([\d,]+) of \1$"))
    viewer.page.get_by_role("slider", name="Scrubber").fill("4" if lesson == "perceptron" else "2")
    expect(step(viewer)).to_contain_text("Step 2 of")
    assert viewer.picture != finished
    viewer.button("Step forward").click()
    expect(step(viewer)).to_contain_text("Step 3 of")
    viewer.button("Step back").click()
    expect(step(viewer)).to_contain_text("Step 2 of")
    assert len(sent) == before > 0


def test_keys_drive_playback_unless_a_control_wants_them(visit):
    viewer = visit("perceptron")
    for key, beat in (
        ("PageUp", "11.5"),
        ("ArrowLeft", "11"),
        ("PageDown", "11.5"),
        ("ArrowRight", None),
        ("PageDown", "0"),
    ):
        viewer.page.keyboard.press(key)
        viewer.settle()
        assert viewer.query.get("at") == beat
    # The caption passes in a moment, so the page itself watches for it, and holds it there.
    viewer.stage.evaluate(
        """(stage, text) => new MutationObserver(() => {
          if (stage.querySelector(".caption").textContent.includes(text))
            stage.player.playback.speed = 0;
        }).observe(stage, { childList: true, subtree: true })""",
        mistake := "Mistake: (0, 1, 0.5) − 0.2 × (1, 2, -2) = (-0.2, 0.6, 0.9).",
    )
    viewer.page.keyboard.press("Space")
    viewer.sees(mistake)
    viewer.page.keyboard.press("Space")
    expect(viewer.button("Play")).to_be_visible()
    viewer.slide("Learning rate", "ArrowLeft")
    assert "learning_rate=0.1" in viewer.page.url


def test_twenty_reruns_never_blank_the_stage_and_leave_one_loop(visit):
    viewer = visit("classifier")
    viewer.stage.evaluate(WATCH_FOR_BLANKS)
    for key in ["ArrowLeft", "ArrowRight"] * 10:
        viewer.slide("Hidden size", key)
    assert viewer.page.evaluate("window.blanks") == 0
    assert viewer.page.evaluate(COUNT_FRAMES) == 0
    viewer.page.get_by_role("combobox", name="Speed").select_option("0.25")
    viewer.button("Play").click()
    assert 0.9 <= viewer.page.evaluate(COUNT_FRAMES) <= 1.1


def test_drawing_points_with_undo_erase_and_clear(visit):
    viewer = visit("perceptron")
    viewer.button("-1").click()
    with viewer.new_scene():
        viewer.drag((0.6, 0.6))
    viewer.sees("No line separates")
    with viewer.new_scene():
        viewer.button("Undo").click()
    assert viewer.figures == ["(0.2, 0.5, 1)", "3"]
    viewer.button("Erase").click()
    with viewer.new_scene():
        viewer.drag((5 / 6, 1 / 6))
    expect(viewer.stage.locator(".picture")).to_have_attribute(
        "aria-label", re.compile("^5 points")
    )
    with viewer.new_scene():
        viewer.button("Clear").click()
    viewer.sees("There are no points")


def test_quick_taps_on_a_phone_all_count(visit):
    viewer = visit(
        "classifier?drawing=1.CwA", viewport={"width": 390, "height": 844}, has_touch=True
    )
    for name, x in ("Class 0", 0.2), ("Class 1", 0.8):
        viewer.button(name).tap()
        for y in 0.2, 0.4, 0.6, 0.8:
            viewer.page.touchscreen.tap(*viewer.place(x, y))
    viewer.page.wait_for_url(re.compile(r"drawing=1\.[\w-]{46}$"))  # a clear and eight taps
    viewer.sees("accuracy 100.0% in training")
    assert viewer.figures[0] == "100.0%"


@pytest.mark.parametrize(
    ("lesson", "tool"), [("perceptron", "+1"), ("classifier", "Class 1"), ("car", "Sand")]
)
def test_a_shared_link_gives_a_stranger_the_same_screen(visit, lesson, tool):
    viewer = visit(f"{lesson}?seed=4&present=1")
    viewer.button(tool).click()
    with viewer.new_scene():
        viewer.drag((0.7, 0.8), (0.8, 0.7))
    viewer.page.get_by_role("slider", name="Scrubber").fill("5")
    viewer.button("Share").click()
    dialog = viewer.page.get_by_role("dialog")
    expect(dialog).to_contain_text("works only on this computer")  # test_qr_code.py has the code

    stranger = visit(dialog.locator("pre code").first.inner_text())
    assert stranger.figures == viewer.figures
    assert stranger.stage.get_attribute("data-scene") == viewer.stage.get_attribute("data-scene")
    for part in ".step", ".caption":
        assert stranger.stage.locator(part).inner_text() == viewer.stage.locator(part).inner_text()


def test_a_damaged_drawing_gets_a_message_and_the_default(visit):
    viewer = visit("perceptron?drawing=1.AQIA8H")
    viewer.sees("The drawing is damaged")
    assert viewer.figures == ["(0.2, 0.5, 1)", "3"]


@pytest.mark.parametrize("lesson", ["perceptron", "classifier", "car"])
def test_a_pinned_run_stays_beside_the_new_one(visit, lesson):
    viewer = visit(lesson)
    with viewer.new_scene():
        viewer.button("Pin").click()
    viewer.slide("Steps", "Home")
    pinned, now = viewer.stage.evaluate("stage => stage.player.scene.acts.map((act) => act.title)")
    assert pinned.startswith("Pinned: Steps") and now in ("Now: Steps 1", "Now: Steps 10")


def test_the_stage_follows_the_theme(visit):
    viewer = visit("forward")
    light = viewer.picture
    viewer.page.emulate_media(color_scheme="dark")
    viewer.page.wait_for_function(
        "([stage, light]) => stage.querySelector('.picture').toDataURL() !== light",
        arg=[viewer.stage.element_handle(), light],
    )


def test_in_a_frame_the_clicker_works_before_any_click(visit):
    viewer = visit("perceptron")
    outer = f"{viewer.address}/outer"
    frame = f'<iframe src="{viewer.address}/perceptron" width="1200" height="700"></iframe>'
    viewer.page.route(outer, lambda route: route.fulfill(body=frame, content_type="text/html"))
    viewer.page.goto(outer)
    shown = viewer.page.frame_locator("iframe").locator(".stage[data-scene] .step")
    expect(shown).to_have_text("Step 12 of 12")
    viewer.page.keyboard.press("PageDown")
    expect(shown).to_have_text("Step 0 of 12")


def test_the_player_reads_back_every_frame_that_was_packed(visit):
    """Frames that glide travel as changes, and two layers may share them."""
    random = np.random.default_rng(0)
    places = Frames(random.normal(size=(7, 5, 2)).astype(np.float32), True)
    colours = Frames(random.integers(0, 256, (7, 5), np.uint8), True)
    sizes = Frames(random.normal(size=(7, 5)).astype(np.float32))
    layers = [Points(xy=places, colour=colours, size=sizes), Points(xy=places)]
    act = replace(BLANK.acts[0], steps=np.arange(7), panels=[Panel(layers)])
    read = visit("perceptron").page.evaluate(
        """async ([source, bytes]) => {
          const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
          const scene = await (await import(address)).readScene(new Uint8Array(bytes));
          const [first, second] = scene.acts[0].panels[0].layers;
          return [first.xy, first.colour, first.size, second.xy].map((each) => [...each.numbers]);
        }""",
        [json.loads(player()["sources"])["unpack.js"], list(pack(replace(BLANK, acts=[act])))],
    )
    assert read == [each.array.ravel().tolist() for each in (places, colours, sizes, places)]

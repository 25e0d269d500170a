"""Giving a talk, building one, and taking it away as a file, a frame or a picture."""

import io
import random
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks import driver
from nnlib import classifier, perceptron, talks
from nnlib.wording import percent

pytestmark = pytest.mark.slow

HOSTILE = '<img src="http://127.0.0.1:9/x" onerror="ran=1"></script><script>ran=1</script>'
TALK = talks.Talk(
    f"[x](y) {HOSTILE[:40]}",
    (
        talks.Slide(
            "perceptron", "", HOSTILE, HOSTILE, "It ends on {Weights, bias first}.", (0, 1.5)
        ),
        talks.Slide(
            "classifier",
            "hidden=1&steps=3000",
            "Close it",
            controls=("hidden", "steps"),
            goal="Test accuracy at least 85%; neurons at most 8",
        ),
        talks.Slide("forward", "", "Last", "Forwards.", "It gives {Output}."),
    ),
)
LINK = f"talk?talk={talks.to_link(TALK)}"
WALK = [
    ("Screen 1 of 3", "Step 0 ", HOSTILE),
    ("Screen 1 of 3", "Step 2 ", HOSTILE),
    ("Screen 1 of 3", r"Step (\d+) of \1", "It ends on (0.2, 0.5, 1)."),
    ("Screen 2 of 3", "Step 3,000 ", ""),
    ("Screen 3 of 3", "Step 0 ", "Forwards."),
    ("Screen 3 of 3", r"Step (\d+) of \1", "It gives 182."),
]


def is_at(stage, place, step, words):
    expect(stage.locator(".place")).to_have_text(place)
    expect(stage.locator(".step")).to_have_text(re.compile(step))
    expect(stage.locator(".words")).to_contain_text(words)
    expect(stage).not_to_contain_class("waiting")


def walks_there_and_back(viewer):
    for key, stops in ("PageDown", WALK), ("PageUp", WALK[::-1]):
        for stop in stops:
            is_at(viewer.stage, *stop)
            viewer.page.keyboard.press(key)
    assert viewer.page.evaluate("window.ran") is None


def save(viewer, name):
    if not viewer.button(name).first.is_visible():
        viewer.button("Save").click()
    viewer.stage.get_by_role("button", name=name).click()


def test_the_clicker_walks_a_talk_and_a_reload_keeps_the_place(visit):
    viewer = visit(LINK)
    walks_there_and_back(viewer)
    for _ in WALK[1:]:  # faster than the server can answer
        viewer.page.keyboard.press("PageDown")
    is_at(viewer.stage, *WALK[-1])
    viewer.settle()
    viewer.reload()
    is_at(viewer.stage, *WALK[-1])
    with viewer.rerun():
        viewer.page.go_back()
    expect(viewer.stage.locator(".place")).not_to_have_text("Screen 3 of 3")


def test_a_random_walk_keeps_its_place(visit):
    viewer, chance, stop = visit(LINK), random.Random(3), 0

    def click():
        nonlocal stop
        for direction in chance.choices([1, 1, -1], k=3):
            viewer.page.keyboard.press("PageDown" if direction > 0 else "PageUp")
            stop = min(max(stop + direction, 0), len(WALK) - 1)

    def click_asleep():
        with viewer.asleep():
            click()

    def present():
        with viewer.rerun():
            viewer.page.get_by_text("Present", exact=True).click()

    for act in chance.sample([click, click_asleep, viewer.reload, present], 9, counts=[4, 2, 2, 1]):
        act()
        is_at(viewer.stage, *WALK[stop])
        expect(viewer.button("Play")).to_be_visible()
        viewer.settle()


def link_of(*slides):
    return f"talk?talk={talks.to_link(talks.Talk(slides=slides))}"


def test_the_clicker_goes_back_through_a_quiz_and_a_run_with_no_step_0(visit):
    learning = talks.Slide("car", "watch=learning&steps=500", steps=(0,))
    quiz = talks.Slide("forward", "practice=1")
    viewer = visit(f"{link_of(TALK.slides[0], quiz, learning)}&screen=3")
    with viewer.rerun():
        viewer.page.keyboard.press("PageUp")
    with viewer.rerun():
        viewer.page.get_by_role("textbox", name="node_0_0").fill("26")  # 3 x 2 + 5 x 4
        viewer.page.keyboard.press("Enter")
    viewer.sees("1 of 5")
    with viewer.rerun():
        viewer.page.keyboard.press("PageUp")
    is_at(viewer.stage, *WALK[2])


def test_an_embed_has_every_control_that_its_author_picked(visit):
    slide = talks.Slide("classifier", "steps=100", controls=("activation", "picture"))
    viewer = visit(f"{link_of(slide)}&alone=1", viewport={"width": 960, "height": 600})
    expect(viewer.stage.get_by_role("combobox", name="Activation")).to_be_in_viewport()
    expect(viewer.button("Clear")).to_be_in_viewport()


@pytest.mark.parametrize(
    "path", ["forward", "classifier", f"{LINK}&screen=2"], ids=lambda path: path[:4]
)
def test_a_phones_first_screen_has_save_share_and_a_slider(visit, path):
    viewer = visit(path, viewport={"width": 390, "height": 660}, has_touch=True)
    slider = viewer.stage.locator(".control [type=range]").first
    for part in viewer.button("Save"), viewer.button("Share"), slider:
        expect(part).to_be_in_viewport(ratio=0.9)


def test_the_next_screen_needs_no_server(visit):
    viewer = visit(f"{LINK}&screen=2")
    viewer.page.wait_for_function("parcels['screen 3']")
    viewer.page.evaluate("void (WebSocket.prototype.send = () => {})")
    viewer.page.keyboard.press("PageDown")
    is_at(viewer.stage, *WALK[4])


def test_a_goal_is_checked_and_work_on_it_is_kept(visit):
    viewer = visit(f"{LINK}&screen=2")
    goal = viewer.stage.locator(".goal")
    expect(goal).to_contain_text("Not yet: Test accuracy ")
    assert viewer.stage.locator(".control").count() == 2
    expect(viewer.button("Clear")).to_be_hidden()
    expect(viewer.stage).not_to_contain_text(re.compile("Click|Erase"), use_inner_text=True)
    for neurons, verdict in ("11", "Not yet: neurons 11."), ("8", "Reached."):
        with viewer.new_scene():
            viewer.stage.get_by_role("textbox", name="Hidden size").click()
            viewer.page.keyboard.type(f"{neurons}\n")
        expect(goal).to_contain_text(verdict)
    viewer.reload()
    expect(goal).to_contain_text("Reached.")
    with viewer.rerun():
        viewer.page.keyboard.press("PageDown")
    viewer.press("Undo: restore your changes")
    expect(goal).to_contain_text("Reached.")


def add(viewer, title):
    with viewer.rerun():
        save(viewer, "Add to talk")
    viewer.page.get_by_role("textbox", name="Title").press_sequentially(title)
    with viewer.rerun():
        viewer.button("Add").click()
        expect(viewer.page.get_by_role("dialog")).to_have_count(0)


def test_an_own_talk_is_built_kept_saved_and_opened(visit, tmp_path):
    viewer = visit("perceptron?learning_rate=0.5&at=2")
    add(viewer, "First")
    viewer.open("forward")
    add(viewer, "Second")
    with viewer.rerun():
        viewer.page.locator(".st-key-pages").get_by_role("link", name="Talks").click()
        expect(viewer.stage.locator(".place")).to_have_text("Screen 2 of 2")
    viewer.open("talk")
    viewer.button("Talks").click()
    with viewer.rerun():
        viewer.page.get_by_role("menuitem", name="Your talk").click()
    is_at(viewer.stage, "Screen 1 of 2", "Step 2 ", "")
    viewer.press("Down")
    viewer.press("Remove all")
    viewer.press("Undo the last edit")
    viewer.reload()
    expect(viewer.stage.locator(".question")).to_have_text("Second")
    viewer.fold("Files")
    with viewer.page.expect_download() as saved:
        viewer.page.get_by_role("button", name="talk.md").click()
    text = saved.value.path().read_text("utf-8")
    assert talks.from_markdown(text).slides == (
        talks.Slide("forward", "", "Second"),
        talks.Slide("perceptron", "learning_rate=0.5", "First", steps=(2,)),
    )
    for edited, shown in (
        (text.replace("0.5", "-1"), "Screen 2: Learning rate must be"),
        (text.replace("Second", "By hand"), "By hand"),
    ):
        (path := tmp_path / f"{shown[:2]}.md").write_text(edited)
        with viewer.rerun():
            viewer.page.locator("input[type=file]").set_input_files(path)
        viewer.sees(shown)
    viewer.fold("Screens")
    viewer.press("Replace your talk")
    expect(viewer.button("Remove")).to_have_count(2)


def test_a_bad_screen_says_so_and_can_be_passed(visit):
    bad = TALK.spliced(0, 2, talks.Slide("car", "steps=0"))
    viewer = visit(f"talk?talk={talks.to_link(bad)}")
    viewer.sees("This screen cannot be shown. Steps must be")
    viewer.page.keyboard.press("PageDown")
    is_at(viewer.stage, "Screen 2 of 2", "Step 0 ", "Forwards.")
    viewer.page.goto(f"{viewer.address}/{LINK[:-9]}")
    viewer.sees("The talk is damaged")


def open_offline(viewer, path):
    with viewer.rerun():
        save(viewer, "Offline page")
    with viewer.page.expect_download() as saved:
        viewer.page.get_by_role("button", name=".html").click()
    saved.value.save_as(path)
    viewer.page.goto("about:blank")
    viewer.page.context.set_offline(True)
    viewer.page.goto(path.as_uri())
    viewer.page.wait_for_selector(".stage[data-scene]")


def test_the_file_plays_and_slides_with_the_network_off(visit, tmp_path):
    viewer = visit(LINK)
    open_offline(viewer, tmp_path / "talk.html")
    walks_there_and_back(viewer)
    for _ in range(3):
        viewer.page.keyboard.press("PageDown")
    is_at(viewer.stage, *WALK[3])
    viewer.page.wait_for_url("**#2")
    viewer.page.reload()
    is_at(viewer.stage, *WALK[3])
    figure = viewer.stage.locator(".readout .figure").first
    hidden, steps = viewer.stage.locator(".control [type=range]").all()
    for slider, key, changes in (
        (hidden, "ArrowRight", {"hidden": (2,)}),
        (hidden, "ArrowRight", {"hidden": (3,)}),
        (steps, "Home", {"steps": classifier.Settings.control("steps").stops[0]}),
    ):
        slider.press(key)
        run = classifier.train(classifier.Settings(**{"hidden": (1,), "steps": 3000, **changes}))
        expect(figure).to_have_text(percent(run.test_accuracy, 1))
    expect(hidden).to_have_attribute("aria-valuetext", "1")
    viewer.button("Play").click()
    expect(steps).to_have_attribute("aria-valuetext", "3,000")
    expect(viewer.stage.locator(".step")).to_contain_text("of 3,000")


def test_a_notebook_shows_a_run_as_the_player(visit):
    viewer = visit("perceptron")
    viewer.page.goto("about:blank")
    viewer.page.set_content(perceptron.train()._repr_html_())
    stage = viewer.page.frame_locator("iframe").locator(".stage")
    expect(stage.locator(".readouts")).to_contain_text("(0.2, 0.5, 1)")
    stage.get_by_role("button", name="Step forward").click()
    expect(stage.locator(".step")).to_contain_text("Step 0 ")


def test_the_picture_and_its_animation_are_saved(visit):
    viewer, images = visit("classifier?steps=3000"), []
    for name in "Picture", "Animation":
        with viewer.page.expect_download() as saved:
            save(viewer, name)
        images.append(Image.open(io.BytesIO(saved.value.path().read_bytes())))
    picture, animation = images
    assert picture.size == (1920, 1080) and animation.n_frames == 61

    def gap():
        small = [np.array(each.convert("RGB").resize((48, 27)), float) for each in images]
        return np.abs(small[0] - small[1]).mean()

    at_first = gap()
    animation.seek(60)
    assert gap() < 3 and gap() < at_first / 2


def test_an_embed_fills_its_slide_and_lets_the_clicker_leave(visit):
    viewer = visit("classifier?at=0")
    viewer.press("Share")
    viewer.page.get_by_text("Embed in slides").click()
    code = viewer.page.locator("code").filter(has_text="<iframe")
    expect(code).to_be_visible()
    reveal = driver.ROOT / "node_modules/reveal.js/dist"
    deck = (
        f"<style>{(reveal / 'reveal.css').read_text()}</style><div class=reveal><div class=slides>"
        f"<section>Before</section><section>{code.inner_text()}</section><section>After</section>"
        f"</div></div><script>{(reveal / 'reveal.js').read_text()}</script>"
        "<script>Reveal.initialize({transition: 'none'})</script>"
    )
    viewer.page.goto(f"{viewer.address}/_stcore/health")
    viewer.page.set_content(deck)
    stage = viewer.page.frame_locator("iframe").locator(".stage[data-scene]")
    viewer.page.wait_for_function("Reveal.isReady()")
    viewer.page.keyboard.press("PageDown")
    expect(stage.locator(".step")).to_contain_text("Step 0 ")
    viewer.page.wait_for_function("document.activeElement.tagName === 'IFRAME'")
    area = "({player}) => player.view.boxes.reduce((sum, b) => sum + b.width * b.height, 0)"
    assert stage.evaluate(area) >= 960 * 600 / 2
    viewer.page.keyboard.press("PageDown")
    expect(stage.locator(".step")).to_have_text(re.compile(r"Step (\S+) of \1"))
    viewer.page.keyboard.press("PageDown")
    viewer.page.wait_for_function("Reveal.getIndices().h === 2")

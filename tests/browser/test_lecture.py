"""The clicker alone walks the built-in lecture, and the screen bears out each of its claims."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from nnlib import talks
from tests.browser.test_own_talks import open_offline

pytestmark = pytest.mark.slow

SLIDES = talks.built_in().slides
# What each reveal says, of the figures that it quotes, in its own order.
CLAIMS = {
    "One neuron, one line": lambda updates, weights: (updates, weights) == (3, "(0.2, 0.5, 1)"),
    "The learning rate": lambda small, large: small > 10 * large,
    "A narrow gap": lambda narrow, wide: narrow > 2 * wide,
    "What one neuron cannot do": lambda on_and, on_xor: on_xor > 10 * on_and,
    "Layers of neurons": lambda output: output == 182,
    "A hidden layer solves XOR": lambda output: output == 0,
    "Backpropagation": lambda output, loss: abs(output - 100) < 82 and loss < 82**2,
    "A step too far": lambda output, loss: output == 0 and loss > 82**2,
    "Downhill, step by step": lambda loss: loss < 0.112,
    "How high can the rate go?": lambda lower, higher: lower < 0.12 and higher > 100,
    "A race": lambda momentum, sgd, adam: momentum < min(0.12, sgd / 2, adam / 2),
    "From a line to any curve": lambda few, many: 80 < few < 95 and many > 99,
    "Too good a fit": lambda large, small: large > 1.5 * small,
    "A boundary that bends": lambda accuracy: accuracy > 90,
    "How few neurons?": lambda two, three: two < 85 and three > 90,
    "A cure for overfitting": lambda without, penalised: penalised > without + 5,
    "What a hidden layer does": lambda accuracy: accuracy > 98,
    "Why go deep?": lambda wide, deep: wide < 80 and deep > 95,
    "The price of depth": lambda sigmoid, relu: sigmoid < 75 and relu > 95,
    "Learning with no labels": lambda trips, on_sand: trips >= 30 and on_sand < 1,
    "One decision, on a new map": lambda trips, on_sand: trips >= 30 and on_sand < 5,
    "Why replay old memories?": lambda last, many: last < 10 and many >= 30,
    "Reward only at the goal": lambda trips: trips >= 25,
    "Why look ahead?": lambda blind, looking: blind < 5 and looking >= 25,
}
# What a reveal says of the picture, in the words that the lesson puts under it.
UNDER_THE_PICTURE = {
    "One neuron, one line": "Right: the weights stay",
    "The learning rate": "Now: Right: the weights stay",
    "A narrow gap": "Now: Right: the weights stay",
    "What one neuron cannot do": "Now: Mistake",
    "Backpropagation": "the loss is smaller",
    "A step too far": "the loss is larger",
    "Downhill, step by step": r"The gradient is \(0, 0\)",
    "The price of depth": r"Now: The gradient's size is 0\.0000\d+ in the first layer",
}
FIGURES = """(stage) => Object.fromEntries([...stage.querySelector(".readouts").children].flatMap(
  (readout) => {
    const [label, now, pinned] = [...readout.children].map((part) => part.textContent);
    const name = label.replace(/, now$/, "");
    return [[name, now], [`pinned ${name}`, pinned.replace("pinned ", "")]];
  }))"""
# The clock of the animations runs fast, or each screen would glide for two seconds.
HURRY = """() => {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => request((now) => draw(10 * now));
}"""
PLACEHOLDER = re.compile(r"\{(.+?)\}")


def value_of(figure):
    return figure if figure.startswith("(") else float(re.sub("[,%]", "", figure))


def walk(viewer):
    stage, words = viewer.stage, viewer.stage.locator(".words")
    viewer.page.evaluate(HURRY)
    for number, slide in enumerate(SLIDES, 1):
        expect(stage.locator(".place")).to_have_text(f"Screen {number} of 24")
        expect(stage.locator(".question")).to_have_text(slide.title)
        expect(words).to_have_text(slide.caption)
        for _ in slide.steps:
            viewer.page.keyboard.press("PageDown")
        expect(words).not_to_have_text(slide.caption)
        figures = stage.evaluate(FIGURES)
        quoted = [figures[label] for label in PLACEHOLDER.findall(slide.reveal)]
        expect(words).to_have_text(PLACEHOLDER.sub("{}", slide.reveal).format(*quoted))
        assert CLAIMS[slide.title](*map(value_of, quoted)), (slide.title, quoted)
        if said := UNDER_THE_PICTURE.get(slide.title):
            expect(stage.locator(".caption")).to_contain_text(re.compile(said))
        viewer.page.keyboard.press("PageDown")


def test_every_screen_has_a_claim_to_check():
    assert [slide.title for slide in SLIDES] == list(CLAIMS)
    assert set(UNDER_THE_PICTURE) <= set(CLAIMS)


def test_the_lecture_live(visit):
    walk(visit("talk?present=1"))


def test_the_lecture_from_its_file_with_the_network_off(visit, tmp_path):
    viewer, path = visit("talk"), tmp_path / "lecture.html"
    viewer.page.set_default_timeout(1000 * driver.PATIENCE)
    open_offline(viewer, path)
    assert path.stat().st_size < 15 * 10**6
    walk(viewer)

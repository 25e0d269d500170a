"""What users stored with release 0.1.0 must keep opening. Add to these files; never change them."""

import json
from pathlib import Path

import pytest

from nnlib import classifier, forward, perceptron
from nnlib.classifier import export as classifier_export
from nnlib.forward import export as forward_export
from nnlib.perceptron import export as perceptron_export
from nnlib.ui import links
from nnlib.ui.navigation import LESSONS
from tests.screens import screen_of

HERE = Path(__file__).parent
LINKS = json.loads((HERE / "links.json").read_text("utf-8"))


@pytest.mark.parametrize("lesson", [lesson.path for lesson in LESSONS])
def test_a_link_keeps_its_meaning(lesson):
    """The empty link holds the defaults, which every other link relies on."""
    model = screen_of(lesson)
    for query, meaning in LINKS[lesson].items():
        screen, problems = links.from_text(model, query)
        assert (json.loads(screen.model_dump_json(include=set(meaning))), problems) == (meaning, [])


def test_a_saved_perceptron_opens():
    start = perceptron_export.start_from(HERE / "perceptron_1.pt", perceptron.train().problem)
    assert start == pytest.approx((0.2, 0.5, 1.0))


def test_a_saved_forward_network_opens():
    other = forward.Settings(depth=0, activation="tanh")
    settings = other.replace(**forward_export.changes_from(HERE / "forward_1.pt", other))
    assert forward.trace(forward.model(settings), [3, 5]).output.tolist() == [182]


def test_a_saved_classifier_opens():
    run = classifier_export.load(HERE / "classifier_1.pt", classifier.Settings(activation="tanh"))
    assert run.loss == pytest.approx(0.08756, abs=1e-5)

"""What users stored with release 0.1.0 must keep opening. Add to these files; never change them."""

import json
import sys
from pathlib import Path

import pytest
from llvmlite.binding import get_host_cpu_features

from nnlib import classifier, data, forward, perceptron
from nnlib.classifier import export as classifier_export
from nnlib.forward import export as forward_export
from nnlib.lessons import LESSONS
from nnlib.ui import links
from tests.screens import screen_of
from tests.stored.outcomes import OUTCOMES

HERE = Path(__file__).parent
LINKS = json.loads((HERE / "links.json").read_text("utf-8"))
RESULTS = json.loads((HERE / "results.json").read_text("utf-8"))

SAME_BITS = sys.platform == "linux" and get_host_cpu_features().get("fma", False)
# Without fused multiply-add a sum rounds differently, and training magnifies that.
MARGINS = {"training_accuracy": 0.05, "loss": 0.03, "trips": 8, "sand_share": 0.05}


@pytest.mark.parametrize("lesson", [lesson.path for lesson in LESSONS])
def test_a_link_keeps_its_meaning(lesson):
    """The empty link holds the defaults, which every other link relies on."""
    model = screen_of(lesson)
    for query, meaning in LINKS[lesson].items():
        screen, problems = links.from_text(model, query)
        assert (json.loads(screen.model_dump_json(include=set(meaning))), problems) == (meaning, [])


@pytest.mark.parametrize(
    ("lesson", "query"), [(lesson, query) for lesson in RESULTS for query in RESULTS[lesson]]
)
def test_a_link_keeps_its_settings_data_and_result(lesson, query):
    stored = RESULTS[lesson][query]
    screen, problems = links.from_text(screen_of(lesson), query)
    settings = json.loads(screen.model_dump_json(include=set(screen.changes())))
    assert (settings, problems) == (stored["settings"], [])

    outcome = OUTCOMES[lesson](screen)
    assert outcome["data"] == pytest.approx(stored["data"], rel=1e-9, abs=1e-9)
    for name, figure in stored["figures"].items():
        margin = 1e-9 if SAME_BITS else MARGINS.get(name, 1e-9)
        assert outcome["figures"][name] == pytest.approx(figure, rel=1e-6, abs=margin), name
    if SAME_BITS:
        assert outcome.get("bits") == stored.get("bits")


def test_a_saved_perceptron_opens():
    assert perceptron.load(HERE / "perceptron_1.pt").weights == pytest.approx((0.2, 0.5, 1.0))


def test_a_saved_forward_network_opens():
    other = forward.Settings(depth=0, activation="tanh")
    settings = other.replace(**forward_export.changes_from(HERE / "forward_1.pt", other))
    assert forward.trace(forward.model(settings), [3, 5]).output.tolist() == [182]


def test_a_saved_classifier_opens():
    run = classifier_export.load(HERE / "classifier_1.pt", classifier.Settings(activation="tanh"))
    assert run.loss == pytest.approx(0.08756, abs=1e-5)


def test_a_saved_classifier_of_a_table_opens():
    table = data.open_table(b"kind,colour,width\napple,red,\nlemon,yellow,50 mm\napple,red,70 mm\n")
    run = classifier.load(HERE / "classifier_2.pt", None, table.read().dataset, table)
    assert run.predictions.tolist() == ["apple", "lemon", "apple"]
    assert run.problem.dataset.points[0].tolist() == [60, 0]

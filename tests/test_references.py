"""Each reference runs by itself, prints its lesson's known answer, and opens as the page does."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nnlib import classifier, data, forward, perceptron
from nnlib.classifier import export as classifier_export
from nnlib.classifier import reference as classifier_reference
from nnlib.forward import export as forward_export
from nnlib.forward import reference as forward_reference
from nnlib.lessons import LESSONS
from nnlib.perceptron import export as perceptron_export
from nnlib.perceptron import reference as perceptron_reference


def test_the_perceptron_prints_the_exercises_weights(run_script):
    printed = run_script(inspect.getsource(perceptron_reference))
    assert printed == {"updates": 3, "best weights": pytest.approx([0.2, 0.5, 1])}


def test_forward_propagation_prints_182(run_script):
    printed = run_script(inspect.getsource(forward_reference))
    assert (printed["hidden layers"], printed["outputs"]) == ([[26, 0], [0, 26]], [[182]])


def test_the_classifier_prints_the_recipes_loss(run_script):
    # Over 70,000 steps, rounding alone picks among minima from 0.0869 to 0.0890.
    printed = run_script(inspect.getsource(classifier_reference))
    assert printed["loss"] == pytest.approx(0.088097, abs=0.0015)


@pytest.mark.parametrize(
    ("reference", "export", "opening"),
    [
        (perceptron_reference, perceptron_export, perceptron.train),
        (forward_reference, forward_export, forward.Settings),
        (classifier_reference, classifier_export, classifier.train),
    ],
)
def test_the_opening_pages_code_and_script_are_the_reference(reference, export, opening):
    shown, downloaded = (export.script(opening(), brief) for brief in (True, False))
    assert shown == downloaded == inspect.getsource(reference)


@pytest.mark.parametrize(
    ("lesson", "export"), [(perceptron, perceptron_export), (classifier, classifier_export)]
)
def test_the_code_shows_the_settings_but_not_a_table(lesson, export):
    points = np.random.RandomState(0).randn(500, 100)
    table = data.Dataset(points, points[:, 0] > 0, from_table=True)
    shown = export.script(lesson.train(lesson.Settings(steps=7), table), brief=True)
    assert "\nSTEPS = 7" in shown and "\nROWS: ArrayLike = ...  # too long" in shown
    assert len(shown) < len(export.script(lesson.train())) + 200


@pytest.mark.parametrize("lesson", [lesson.path for lesson in LESSONS])
def test_importing_a_lesson_loads_no_page_library_and_no_pytorch(lesson):
    code = f"import sys, nnlib.{lesson}; print(*sys.modules)"
    root = Path(__file__).parents[1]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert f"nnlib.{lesson}" in loaded and not {"streamlit", "plotly", "torch"} & set(loaded)

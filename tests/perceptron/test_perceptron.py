import io
from fractions import Fraction

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from nnlib import perceptron
from nnlib.data import Dataset
from nnlib.data.drawing import CLEARED
from nnlib.perceptron import Settings, export, theory
from nnlib.perceptron.experiments import EXPERIMENTS
from nnlib.perceptron.geometry import half_planes


def table():
    random = np.random.RandomState(0)
    labels = np.repeat(['"""', "=1+1", "c\n"], 40)
    points = random.randn(120, 3) + 3 * np.repeat(np.eye(3), 40, axis=0)
    return Dataset(
        points * [1, 1e3, 1e-3] + [0, 5e4, 7], labels, feature_names="a'\\", from_table=True
    )


def test_the_exercise():
    run = perceptron.train()
    updates = perceptron.steps_of(run, np.flatnonzero(run.history.mistakes) + 1)
    assert [step.number for step in updates] == [2, 5, 6]
    np.testing.assert_allclose(
        [step.after for step in updates], [(-0.2, 0.6, 0.9), (0, 0.2, 1.1), (0.2, 0.5, 1)]
    )
    np.testing.assert_allclose(run.weights, (0.2, 0.5, 1))
    assert run.history.mistakes_per_pass.tolist() == [3, 0]
    assert updates[0].arithmetic == (
        "Point (2, -2), label -1: 0×1 + 1×2 + 0.5×(-2) = 1, above 0, so it says +1.\n"
        "Mistake: (0, 1, 0.5) − 0.2 × (1, 2, -2) = (-0.2, 0.6, 0.9)."
    )


@given(
    st.lists(
        st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.sampled_from([-1, 1])),
        min_size=1,
        max_size=6,
    )
)
def test_the_trace_matches_exact_fractions(rows):
    points = [(x / 10, y / 10, label) for x, y, label in rows]
    trace = perceptron.train(
        Settings(points=points, learning_rate=0.1, start=(0, 0, 0), steps=60)
    ).history
    weights = np.array([Fraction(0)] * 3)
    for visit, total in zip(trace.visits, trace.sums, strict=True):
        x, y, label = rows[visit]
        inputs = np.array([1, Fraction(x, 10), Fraction(y, 10)])
        assert np.sign(total) == np.sign(weights @ inputs)
        if (weights @ inputs > 0) != (label > 0):
            weights = weights + Fraction(label, 10) * inputs


@given(st.integers(0, 10**6), st.integers(1, 8), st.sampled_from(["fixed", "shuffled"]))
def test_it_converges_within_novikoffs_bound(seed, coordinates, order):
    random = np.random.RandomState(seed)
    inputs = np.column_stack([np.ones(60), random.randn(60, coordinates)])
    plane = random.randn(coordinates + 1)
    away = inputs @ plane / np.linalg.norm(plane)
    inputs, away = inputs[abs(away) > 0.05], away[abs(away) > 0.05]
    settings = Settings(start=(0,) * (coordinates + 1), steps=10**6, order=order)
    run = perceptron.train(settings, Dataset(inputs[:, 1:], np.sign(away)))
    from_the_true_plane = (np.linalg.norm(inputs, axis=1).max() / abs(away).min()) ** 2
    assert run.errors == 0
    assert run.updates <= perceptron.outcome(run).bound <= from_the_true_plane * (1 + 1e-6)


def test_novikoffs_bound_by_hand():
    # The best plane is x = 0, at margin 2; the inputs have length root 5.
    assert theory.novikoff_bound(np.array([[1.0, 2], [1, -2]]), np.array([1, -1])) == pytest.approx(
        5 / 4
    )


def test_one_stray_point_in_a_large_table_is_noticed():
    inputs = np.column_stack([np.ones(5_000), np.random.RandomState(0).randn(5_000, 3)])
    labels = np.sign(inputs[:, 1])
    assert theory.separable(inputs, labels)
    inputs[-1], labels[-1] = (1, 1, 0, 0), -1
    assert not theory.separable(inputs, labels)


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"dataset": "and"}, "solved", "Every point is right"),
        ({"dataset": "or"}, "solved", "Every point is right"),
        ({"dataset": "xor"}, "no line", "get 1 wrong"),
        ({"steps": 2}, "more steps", "A line exists"),
        ({"drawing": CLEARED}, "empty", "no points"),
        ({"points": [(1, 1, -1), (2, 2, -1)]}, "solved", "one label"),
        ({"points": [(1, 1, 1), (1, 1, -1)]}, "no line", "both labels"),
    ],
)
def test_outcomes(changes, kind, words):
    outcome = perceptron.outcome(perceptron.train(Settings(**changes)))
    assert outcome.kind == kind and words in outcome.sentence


def test_it_keeps_the_best_weights_seen():
    run = perceptron.train(Settings(dataset="clouds", gap=-0.6))
    every = run.history.weights_after(np.arange(1_001))
    errors = ((every @ run.history.inputs.T > 0) != (run.history.labels > 0)).sum(axis=1)
    assert run.errors == errors.min() < errors[-1]


def test_vertical_lines_and_zero_weights():
    weights = np.array([(-1.5, 1, 0), (0, 0, 0), (1, 0, 0)])
    positive, negative, in_view = half_planes(weights, (-3, -3, 3, 3))
    assert in_view.tolist() == [True, False, False]
    assert positive[0, :2, 0].tolist() == [0.75, 0.75] and positive[0, 2, 0] > 1
    for covering in negative[1], positive[2]:
        assert (covering.min(axis=0) <= 0).all() and (covering.max(axis=0) >= 1).all()


def test_a_table_is_scaled_and_answered_in_its_own_units():
    dataset = table()
    run = perceptron.train(None, dataset, positive="=1+1")
    sums = run.model(torch.tensor(dataset.points, dtype=torch.float32))[:, 0].detach().numpy()
    assert (
        ((sums > 0) == (dataset.labels == "=1+1"))[run.problem.test].mean()
        == run.test_accuracy
        >= 0.9
    )
    np.testing.assert_allclose(
        run.problem.scale.mean, dataset.points[run.problem.train].mean(axis=0)
    )
    saved = export.model_bytes(run)
    assert torch.load(io.BytesIO(saved), weights_only=True)["format"] == 2
    np.testing.assert_allclose(perceptron.load(saved, None, dataset).best, run.best, atol=1e-9)


@pytest.mark.parametrize("dataset", [None, table()])
@pytest.mark.parametrize("order", ["fixed", "shuffled"])
def test_the_script_repeats_the_run(run_script, dataset, order):
    run = perceptron.train(Settings(dataset="clouds", gap=-0.3, order=order, seed=3), dataset)
    printed = run_script(export.script(run))
    assert printed["updates"] == run.updates
    np.testing.assert_allclose(printed["best weights"], run.weights, rtol=1e-9)


@pytest.mark.parametrize(
    "changes",
    [
        {"drawing": CLEARED},
        {"steps": 3},
        {"dataset": "xor", "steps": 99},
        {"points": [(1, 1), (-2, -1), (3, -1)], "start": (0, 0)},
        {"dataset": "many", "coordinates": 50, "order": "shuffled", "steps": 10_000},
    ],
)
def test_the_script_stops_where_the_run_does(run_script, changes):
    run = perceptron.train(Settings(**changes))
    printed = run_script(export.script(run))
    assert printed == {"updates": run.updates, "best weights": run.weights.tolist()}


def test_the_history_has_a_row_for_each_step():
    lines = export.history_csv(perceptron.train()).decode("utf-8-sig").splitlines()
    assert len(lines) == 13 and lines[2].startswith("2,2,-1,1.0,1,-0.2,0.6")


def bound(run):
    return perceptron.outcome(run).bound


CLAIMS = [
    lambda xor, gate: perceptron.outcome(xor).kind == "no line" and gate.errors == 0,
    lambda tiny, usual: tiny.errors == 0 and tiny.updates > 20 * usual.updates,
    lambda fast, usual: np.allclose(fast.snapshots / 100, usual.snapshots / 0.2),
    lambda narrow, wide: narrow.updates > wide.updates and bound(narrow) > bound(wide),
    lambda run: run.errors == 0 and len(run.weights) == 51,
    lambda many, few: many.errors == few.errors == 0 and many.disagreement < few.disagreement / 5,
]


@pytest.mark.parametrize(("experiment", "claim"), list(zip(EXPERIMENTS, CLAIMS, strict=True)))
def test_experiments_show_what_they_claim(experiment, claim):
    assert claim(*(perceptron.train(Settings(**changes)) for changes in experiment.runs))

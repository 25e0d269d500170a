"""The library, against least squares, the theory of step sizes, and the reference."""

import inspect

import numpy as np
import pytest
import torch

from nnlib import data, descent
from nnlib.data import drawing
from nnlib.descent import Settings, export, line, reference
from nnlib.descent.curves import CURVES
from nnlib.descent.explanation import outcome
from nnlib.errors import InputError

SMOOTH = [name for name, curve in CURVES.items() if curve.smooth]


def design(x):
    return np.column_stack([x, np.ones(len(x))])


def curve(x, y):
    return data.Dataset(np.reshape(x, (-1, 1)), y, regression=True)


def answers(run, x):
    return run.model(torch.tensor(x)[:, None]).detach().numpy()[:, 0]


@pytest.mark.parametrize("name", CURVES)
def test_the_line_reaches_least_squares(name):
    run = descent.train(Settings(dataset=name, steps=5_000))
    expected, (squares,), *_ = np.linalg.lstsq(design(run.problem.x), run.problem.y, rcond=None)
    assert run.lines[-1] == pytest.approx(expected, abs=1e-4)
    assert run.loss == pytest.approx(squares / 60, rel=1e-4)
    assert outcome(run).kind == "settled"


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_a_users_line_is_least_squares_on_every_row_in_their_units(optimizer):
    random = np.random.RandomState(0)
    years = random.uniform(1950, 2020, 300)
    prices = 4e5 + 900 * (years - 1950) + 8_000 * random.randn(300)
    run = descent.train(Settings(optimizer=optimizer), data.Dataset(years, prices, regression=True))
    expected = np.linalg.lstsq(design(years), prices, rcond=None)[0]
    assert [part.item() for part in run.model.parameters()] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("optimizer", "factor"), [("sgd", 2), ("momentum", 3.8)])
@pytest.mark.parametrize("changes", [{}, {"dataset": "nielsen"}, {"standardise": True}])
def test_the_largest_curvature_sets_the_highest_rate(changes, optimizer, factor):
    settings = Settings(steps=5_000, optimizer=optimizer, **changes)
    problem = descent.train(settings).problem
    x, y = torch.tensor(problem.inputs), torch.tensor(problem.targets)
    hessian = torch.autograd.functional.hessian(
        lambda p: ((p[0] * x + p[1] - y) ** 2).mean(), torch.zeros(2, dtype=float)
    )
    limit = factor / torch.linalg.eigvalsh(hessian)[-1].item()
    assert line.highest_rate(problem, optimizer) == pytest.approx(limit)

    under, over = (descent.train(settings.replace(learning_rate=limit * k)) for k in (0.99, 1.01))
    expected = np.linalg.lstsq(design(problem.x), problem.y, rcond=None)[0]
    assert under.diverged_at is None and under.lines[-1] == pytest.approx(expected, abs=1e-3)
    assert over.diverged_at and over.loss > 100 * over.train.losses[0]
    assert (outcome(under).kind, outcome(over).kind) == ("settled", "diverged")


@pytest.mark.parametrize("name", SMOOTH)
@pytest.mark.parametrize("units", [None, (1.7e9, 3_600, -4e6, 1e5), (0, 1e-9, 1, 1e-7)])
def test_twenty_neurons_explain_each_smooth_curve_in_any_units(name, units):
    x_zero, x_unit, y_zero, y_unit = units or (0, 1, 0, 1)

    def points(count):
        x = np.linspace(*CURVES[name].span, count)
        return x_zero + x_unit * x, y_zero + y_unit * CURVES[name].function(x)

    dataset, (x, y) = curve(*points(60)) if units else None, points(1_001)
    settings = Settings(hidden=(20,), steps=20_000, dataset=name)
    runs = [descent.train(settings.replace(seed=seed), dataset) for seed in range(10)]
    explained = np.array([1 - np.mean((answers(run, x) - y) ** 2) / y.var() for run in runs])
    assert (explained >= 0.97).sum() >= 9


def test_the_model_answers_in_the_precision_that_it_is_asked_in():
    run = descent.train(Settings(hidden=(5,)))
    for dtype in torch.float32, torch.float64:
        outputs = run.model(torch.tensor([[0.5], [2.0]], dtype=dtype))
        assert outputs.dtype == dtype
        assert outputs.ravel().tolist() == pytest.approx(run.predict([0.5, 2])[0], abs=1e-5)


def test_held_out_points_are_scored_but_never_learnt_from():
    x = np.random.RandomState(0).uniform(0, 5, 50)
    y, settings = np.sin(x), Settings(hidden=(6,))
    run = descent.train(settings, curve(x, y))
    held_out = run.problem.test
    assert sorted([*held_out, *run.problem.train]) == list(range(50))
    assert len(held_out) == 10
    errors = answers(run, x[held_out]) - y[held_out]
    assert run.test.losses[-1] == pytest.approx(np.mean(errors**2), rel=1e-3)
    y[held_out] += 100
    assert np.array_equal(descent.train(settings, curve(x, y)).path, run.path)


def test_the_reference_is_the_opening_script_and_prints_least_squares(run_script):
    run = descent.train()
    assert export.script(run) == export.script(run, brief=True) == inspect.getsource(reference)
    expected = np.polyfit(run.problem.x, run.problem.y, 1)
    assert run_script(export.script(run))["parameters"] == pytest.approx(expected)


@pytest.mark.parametrize(
    "changes",
    [
        {"batch_size": 7, "start": (1, -2)},
        {"optimizer": "momentum", "standardise": True, "steps": 20},
        {"hidden": (20,), "optimizer": "momentum", "learning_rate": 0.01},
        {"hidden": (4,), "activation": "sigmoid", "optimizer": "adam", "batch_size": 16},
        {"hidden": (3,), "activation": "relu", "dataset": "nielsen"},
    ],
)
def test_the_engine_takes_the_references_steps(changes, run_script):
    run = descent.train(Settings(**{"steps": 60, **changes}))
    printed = run_script(export.script(run))
    assert printed["parameters"] == pytest.approx(run.path[-1], abs=1e-4)
    assert printed["loss"] == pytest.approx(run.loss, rel=1e-3)


@pytest.mark.parametrize("hidden", [(), (5,)])
def test_a_saved_model_loads_again(hidden):
    x = np.linspace(1990, 2020, 40)
    dataset = curve(x, 1e4 * np.sin(x / 4))
    run = descent.train(Settings(hidden=hidden, activation="sigmoid"), dataset)
    loaded = export.load(export.model_bytes(run), Settings(), dataset)
    assert loaded.predict(x) == pytest.approx(run.predict(x), abs=0.1)
    with pytest.raises(InputError, match="Load its data first"):
        export.load(export.model_bytes(run))


def test_the_history_is_in_the_datas_units():
    run = descent.train(dataset=curve([10, 20, 30], [105, 205, 305]))
    header, *_, last = export.history_csv(run).decode("utf-8-sig").splitlines()
    assert header == "step,training loss,slope,intercept"
    assert np.array(last.split(","), float) == pytest.approx([1_000, 0, 10, 5], abs=1e-3)


def test_a_drawn_curve_is_all_that_is_fitted():
    drawn = drawing.extended(drawing.CLEARED, 0, [(0.25, 0.2), (0.5, 0.4), (0.75, 0.6)])
    run = descent.train(Settings(drawing=drawn))
    assert run.predict([-0.1, 1, 2.1])[0] == pytest.approx([-1, 0, 1], abs=1e-3)


@pytest.mark.parametrize(
    ("dataset", "words"),
    [
        (data.Dataset([(1, 2)], [3], regression=True), "one input, but the data has 2 features"),
        (data.Dataset([(1,), (2,)], ["a", "b"]), "must hold numbers"),
        (curve([], []), "no rows"),
        (curve([1, 2], [0, 1e200]), "at most 1e\\+30"),
    ],
)
def test_what_is_no_curve_is_refused(dataset, words):
    with pytest.raises(InputError, match=words):
        descent.train(dataset=dataset)


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"start": (1,)}, "a slope and an intercept"), ({"hidden": (4, 4)}, "at most 1 item")],
)
def test_a_bad_setting_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        Settings(**changes)

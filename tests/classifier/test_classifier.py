import io

import numpy as np
import pytest
import torch
from torch import nn

from nnlib import classifier, data
from nnlib.classifier import Settings, export, reference
from nnlib.classifier.diagnosis import dead_relus
from nnlib.classifier.experiments import EXPERIMENTS, PRESETS
from nnlib.classifier.inputs import INPUTS
from nnlib.classifier.view.screen import Screen
from nnlib.data.drawing import CLEARED
from nnlib.data.generators import SHAPES
from nnlib.engine.starts import STARTS


def train(**changes):
    return classifier.train(Settings(**changes))


def kind(run):
    return (classifier.diagnose(run) or ["healthy"])[0]


def table(features=4):
    """Sorted by class, in awkward units, with awkward names."""
    random = np.random.RandomState(0)
    points = random.randn(150, features) + 4 * np.repeat(np.eye(4)[:3, :features], 50, axis=0)
    points = points * [1e3, 1e-2, 1, 5][:features] + [5e3, 0.3, 0, -40][:features]
    names = ['"""', "{x1}", "c\n", "\\"][:features]
    return data.Dataset(
        points, np.repeat(["=1+1", "b", "ç"], 50), feature_names=names, from_table=True
    )


def outputs(model, dataset):
    return model(torch.tensor(dataset.points, dtype=torch.float32)).detach()


def test_the_circle_recipe():
    runs = [train(seed=seed) for seed in range(12)]
    losses = np.array([run.loss for run in runs])
    assert np.median(losses) <= 0.090 and np.abs(losses - 0.088097).min() <= 0.0005
    assert {kind(run) for run in runs} == {"healthy"} and dead_relus(runs[0]) > 0

    run, dataset = runs[0], runs[0].problem.dataset
    assert (
        dataset.points == np.random.RandomState(2).randn(600, 2)
    ).all() and dataset.labels.sum() == 394
    assert run.problem.train.tolist() == list(range(300))
    values, labels = outputs(run.model, dataset), torch.tensor(dataset.labels[:, None]).float()
    assert run.loss == pytest.approx(
        (reference.squared(values, labels) + reference.penalty(run.model)).item(), rel=1e-5
    )
    assert (
        run.test_accuracy
        == ((values > 0.5) == labels)[300:].numpy().mean()
        == run.confusion.trace() / 300
    )


def test_the_same_settings_give_the_same_run_and_snapshots_are_shorter_runs():
    run = train(steps=2_000)
    assert (run.outputs == train(steps=2_000).outputs).all()
    assert run.loss != train(steps=2_000, seed=1).loss
    assert (run.history[0].weights[40] == train(steps=run.steps[40]).layers[0].weights).all()
    assert len(run.steps) == len(train(steps=200_000).steps)


@pytest.mark.parametrize(("preset", "target"), [("A sharper circle", 0.98), ("Two spirals", 0.97)])
def test_presets(preset, target):
    assert (
        np.median([train(**PRESETS[preset], seed=seed).test_accuracy for seed in range(10)])
        >= target
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_every_dataset_can_be_learnt(shape):
    run = train(
        dataset=shape,
        classes=10,
        hidden=(24, 24),
        start="he",
        l2=0.0001,
        learning_rate=0.003,
        steps=40_000 if shape == "playground_cones" else 10_000,
    )
    assert run.test_accuracy > 0.93


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_from_zero_weights_the_neurons_stay_identical(activation):
    for weights, biases in train(
        start="zeros", activation=activation, hidden=(7, 5), steps=3_000
    ).layers[:-1]:
        assert (weights == weights[0]).all() and (biases == biases[0]).all()


def test_linear_activations_keep_the_boundary_straight():
    run = train(activation="linear", hidden=(8, 8), dataset="moons", steps=3_000)
    inputs = np.column_stack([run.problem.dataset.points, np.ones(600)])
    np.testing.assert_allclose(
        inputs @ np.linalg.lstsq(inputs, run.outputs[0])[0], run.outputs[0], atol=1e-5
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"hidden": (1,)}, "low"),
        ({"steps": 10}, "improving"),
        ({"learning_rate": 1e-6}, "improving"),
        ({"l2": 1}, "dead"),
        ({"learning_rate": 10, "activation": "tanh"}, "unstable"),
        ({"drawing": CLEARED}, "empty"),
        ({"drawing": "1.CwAAAXh4"}, "one class"),
    ],
)
def test_diagnoses(changes, expected):
    assert kind(train(**changes)) == expected


def test_at_adams_highest_rate_the_neurons_die():
    run = train(learning_rate=Settings.control("learning_rate").stops[-1])
    sentence = classifier.diagnose(run).sentence
    assert (
        np.isfinite(run.loss) and "rate is too high" in sentence and "stopped learning" in sentence
    )


def test_a_diverged_run_names_the_step_and_keeps_what_came_before():
    run = train(optimizer="sgd", learning_rate=1)
    assert 0 < run.steps[-1] < run.diverged_at and np.isfinite(run.history[0].weights).all()
    assert f"step {run.diverged_at}" in classifier.diagnose(run).sentence


def test_the_budget_refuses_and_progress_can_stop_a_run():
    with pytest.raises(ValueError, match="Lower the steps"):
        train(hidden=(64,) * 6, steps=1_000_000)

    def leave(share_done):
        if share_done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        classifier.train(Settings(hidden=(64,) * 6), progress=leave)


def test_a_sweep_cell_equals_the_single_run():
    variants = classifier.map_of(Settings(steps=500, dataset="moons"))
    results = classifier.sweep(variants)
    assert len({(each.learning_rate, each.hidden) for each in variants}) == 64
    for cell in 0, 27, 63:
        assert (results[cell].test.losses == classifier.train(variants[cell]).test.losses).all()


def test_edits_change_only_a_copy():
    run = train()
    edited = classifier.edit(run, [(1, 3, 0, 2.5), (9, 9, 9, 1.0)], [(1, 1)])
    model = train().model
    with torch.no_grad():
        model[0].weight[3, 0], model[2].weight[0, 1] = 2.5, 0
    np.testing.assert_allclose(edited.outputs.T, outputs(model, run.problem.dataset), atol=1e-5)
    assert run.layers[0].weights[3, 0] != 2.5


@pytest.mark.parametrize(
    ("features", "inputs"), [(4, ("x1", "x2")), (2, ("x2", "x1", "product")), (1, ("x1", "x2"))]
)
def test_a_model_takes_the_users_own_units_and_loads_again(features, inputs):
    dataset = table(features)
    run = classifier.train(Settings(inputs=inputs, activation="tanh"), dataset)
    np.testing.assert_allclose(outputs(run.model, dataset), run.outputs.T, atol=1e-4)
    loaded = export.load(export.model_bytes(run), Settings(hidden=(2, 2)), dataset)
    assert (loaded.test_accuracy, loaded.settings) == (run.test_accuracy, run.settings)
    assert run.test_accuracy >= (0.9 if features > 1 else 0.5)
    with pytest.raises(ValueError, match="needs the column"):
        export.load(export.model_bytes(run))


def test_saved_format_2_is_fixed():
    saved = torch.load(io.BytesIO(export.model_bytes(train(steps=5))), weights_only=True)
    nn.Sequential(nn.Linear(2, 11), nn.ReLU(), nn.Linear(11, 1)).load_state_dict(
        saved.pop("state_dict")
    )
    facts = {
        "activation": "relu",
        "inputs": ["x1", "x2"],
        "loss": "squared",
        "features": ["x1", "x2"],
        "classes": ["0", "1"],
        "l1": 0,
        "l2": 0.01,
        "cut_off": 0.5,
    }
    points = {"dataset": "circle", "classes": 3, "points": 600, "noise": 0, "sample": 2}
    facts["data"] = points | {"drawing": "", "added_classes": 0, "train_share": 0.5}
    assert saved == {"format": 2, "lesson": "classifier", **facts}


@pytest.mark.parametrize(
    ("changes", "dataset"),
    [
        ({}, None),
        (
            {
                "dataset": "hills",
                "inputs": ("sin_x1", "x2_squared"),
                "optimizer": "momentum",
                "decay": 0.99,
            },
            None,
        ),
        ({"loss": "cross_entropy", "hidden": (5, 4), "activation": "silu", "l1": 0.001}, table()),
    ],
)
def test_the_script_repeats_500_steps(run_script, changes, dataset):
    run = classifier.train(Settings(steps=500, **changes), dataset)
    assert run_script(export.script(run))["loss"] == pytest.approx(run.loss, rel=0.001)


@pytest.mark.parametrize("start", STARTS)
def test_the_script_starts_where_the_run_does_with_every_input(start):
    run = classifier.train(Settings(steps=1, start=start, inputs=tuple(INPUTS), seed=4), table(2))
    script = {"__name__": "script"}
    exec(export.script(run), script)
    rows = np.concatenate([run.problem.train, run.problem.test])
    inputs = run.problem.inputs(run.problem.dataset.points[rows])
    np.testing.assert_allclose(script["load_data"]()[0], inputs, rtol=1e-6)
    for linear, (weights, _) in zip(script["build_model"]()[::2], run.history, strict=True):
        assert (linear.weight.detach().numpy() == weights[0]).all()
    assert (script["FEATURES"], script["CLASSES"]) == (['"""', "{x1}"], ["=1+1", "b", "ç"])


def is_closed(run):
    grid = run.problem.predicted(run.values(run.problem.grid(50))[0]).reshape(50, 50)
    return grid.any() and not (grid[[0, -1]].any() or grid[:, [0, -1]].any())


def first_layers_share(run):
    sizes = classifier.gradient_sizes(run)
    return np.median(sizes[:, 0] / sizes[:, -1])


CLAIMS = [
    lambda two, three: not is_closed(two) and is_closed(three),
    lambda high, usual: dead_relus(high) == 11 and high.test_accuracy < 0.7 < usual.test_accuracy,
    lambda cured, free: (
        (kind(free), kind(cured)) == ("overfitting", "healthy")
        and cured.train_accuracy < free.train_accuracy
        and cured.test_accuracy > free.test_accuracy
    ),
    lambda single: len(single.layers) == 1 and single.test_accuracy > 0.98,
    lambda zeros: kind(zeros) == "identical" and not np.ptp(zeros.layers[0].weights, axis=0).any(),
    lambda deep, usual: deep.test_accuracy > 0.97 and usual.test_accuracy < 0.8,
    lambda bent: bent.settings.hidden[-1] == 2 and bent.train_accuracy == 1,
    lambda sigmoid, relu: (
        first_layers_share(sigmoid) < 0.001 < 0.1 < first_layers_share(relu)
        and sigmoid.test_accuracy < 0.7 < 0.95 < relu.test_accuracy
    ),
]


@pytest.mark.parametrize(("experiment", "claim"), list(zip(EXPERIMENTS, CLAIMS, strict=True)))
def test_experiments_show_what_they_claim(experiment, claim):
    assert claim(*(classifier.train(Screen(**each).part(Settings)) for each in experiment.runs))

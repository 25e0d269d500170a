import numpy as np
import pytest
import torch

from nnlib import classifier
from nnlib.classifier import Settings, export
from nnlib.classifier.schedule import CHANGEABLE, with_change
from nnlib.engine.blueprint import Layer, layers_of, to_module
from nnlib.engine.optimizers import OPTIMIZERS
from nnlib.errors import InputError

BASE = Settings(steps=300, activation="tanh", start="xavier", learning_rate=0.01, decay=0.99)
CHANGES = [
    (45, "learning_rate", 0.03),
    (101, "batch_size", 7),
    (101, "l2", 0.1),
    (160, "batch_size", 64),
    (200, "l1", 0.01),
]


def bits(run, frames=slice(None)):
    return [part[frames].tobytes() for layer in run.history for part in layer]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("prune", [False, True])
def test_a_change_that_changes_nothing_gives_the_same_bits(optimizer, prune):
    settings = BASE.replace(optimizer=optimizer, l1=0.001, prune=prune)
    same = [(37 * at, name, getattr(settings, name)) for at, name in enumerate(CHANGEABLE, 1)]
    too_late = [(300, "l2", 1), (999, "batch_size", 1)]
    run, changed = (classifier.train(settings.replace(schedule=s)) for s in ((), same + too_late))
    assert (bits(run), run.loss) == (bits(changed), changed.loss)


def test_a_change_leaves_the_past_alone_and_at_step_0_is_the_setting_itself():
    run, changed = (classifier.train(BASE.replace(schedule=each)) for each in ((), CHANGES))
    assert bits(run, run.steps <= 45) == bits(changed, run.steps <= 45)
    assert bits(run, -1) != bits(changed, -1)
    assert changed.epochs[-1] == (101 * 30 + 59 * 7 + 140 * 64) / 300
    for _, name, value in CHANGES:
        at_once = classifier.train(BASE.replace(schedule=[(0, name, value)]))
        assert bits(at_once) == bits(classifier.train(BASE.replace(**{name: value})))


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_real_changes_match_pytorch(name):
    run = classifier.train(BASE.replace(optimizer=name, schedule=CHANGES))
    model = to_module([Layer(*(part[0] for part in layer)) for layer in run.history], "tanh")
    if name == "adam":
        optimizer = torch.optim.Adam(model.parameters())
    else:
        optimizer = torch.optim.SGD(model.parameters(), momentum=0.9 if name == "momentum" else 0)
    dataset, seen = run.problem.dataset, 0
    points, labels = (torch.tensor(each[:300]).float() for each in (dataset.points, dataset.labels))
    for step in range(300):
        size = 30 if step < 101 else 7 if step < 160 else 64
        rows, seen = torch.arange(seen, seen + size) % 300, seen + size
        loss = (model(points[rows])[:, 0] - labels[rows]).square().mean()
        for linear in model[::2]:
            loss += (0.01 if step < 101 else 0.1) * linear.weight.square().sum() / 2
            loss += (0 if step < 200 else 0.01) * linear.weight.abs().sum()
        optimizer.param_groups[0]["lr"] = (0.01 if step < 45 else 0.03) * 0.99 ** (step // 10)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    for ours, theirs in zip(run.layers, layers_of(model), strict=True):
        np.testing.assert_allclose(ours.weights, theirs.weights, atol=2e-4)
        np.testing.assert_allclose(ours.biases, theirs.biases, atol=2e-4)


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_the_script_makes_the_same_changes_and_prunes_the_same_weights(optimizer):
    changes = [*CHANGES, (250, "l1", 0.1)]
    run = classifier.train(BASE.replace(optimizer=optimizer, schedule=changes, prune=True))
    script = {"__name__": "script"}
    exec(export.script(run), script)
    model, (inputs, targets) = script["build_model"](), script["load_data"]()
    script["train"](model, inputs[:300], targets[:300], 300)
    for ours, theirs in zip(run.layers, layers_of(model), strict=True):
        np.testing.assert_allclose(ours.weights, theirs.weights, atol=1e-4)
        assert ((ours.weights == 0) == (theirs.weights == 0)).all()
    loss = script["squared"](model(inputs), targets) + script["penalty"](model)
    assert run.loss == pytest.approx(loss.item(), rel=1e-3) and not run.layers[0].weights.all()


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ((5, "hidden", 3), "Only these can change"),
        ((-1, "l2", 0), "step must be between"),
        ((5, "learning_rate", 0), "Learning rate must be between"),
        ((5, "batch_size", 2.5), "Batch size should be a valid integer"),
    ],
)
def test_a_bad_change_is_refused(change, sentence):
    with pytest.raises(InputError, match=sentence):
        Settings(schedule=[change])


def test_going_back_to_the_earlier_value_removes_the_change():
    settings = BASE.replace(schedule=[(9, "l2", 0), (5, "l2", 1), (5, "l2", 0.1)])
    assert settings.schedule == ((5, "l2", 0.1), (9, "l2", 0))
    assert with_change(settings, 9, "l2", 0.1) == ((5, "l2", 0.1),)


def test_the_budget_counts_a_later_batch_size():
    with pytest.raises(InputError, match="work budget"):
        classifier.train(Settings(hidden=(64,) * 6, schedule=[(10, "batch_size", 512)]))


def test_advice_blames_a_harmful_change_and_leaves_fixed_settings_alone():
    run = classifier.train(Settings(schedule=[(20_000, "learning_rate", 10)]))
    assert classifier.advise(run).changes == {"schedule": ()}
    frozen = classifier.train(Settings(decay=0.9, steps=5_000))
    assert "decay" in classifier.advise(frozen).changes
    assert "decay" not in classifier.advise(frozen, ["decay"]).changes


def test_the_map_and_luck_keep_the_changes():
    settings = BASE.replace(schedule=CHANGES)
    for variant in classifier.map_of(settings)[20], classifier.seeds_of(settings)[3]:
        assert variant.schedule == settings.schedule
        [result] = classifier.sweep([variant])
        assert (result.test.losses == classifier.train(variant).test.losses).all()

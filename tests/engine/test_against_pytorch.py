"""The compiled engine, held to autograd and torch.optim by way of the classifier's reference."""

from unittest import mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from nnlib.classifier import reference
from nnlib.engine import network, optimizers, supervised
from nnlib.engine.blueprint import ACTIVATIONS, Layer, layers_of, to_module
from nnlib.engine.losses import LOSSES, row_losses
from nnlib.engine.starts import starting_layers

ORACLES = {
    **reference.LOSSES,
    "smooth_l1": lambda out, wanted: (
        functional.smooth_l1_loss(out, wanted, reduction="sum") / len(out)
    ),
}


def example(sizes, rows, seed=0):
    random = np.random.RandomState(seed)
    classes = random.randint(max(2, sizes[-1]), size=rows)
    targets = np.eye(sizes[-1])[classes] if sizes[-1] > 1 else classes[:, None] * 1.0
    return starting_layers(sizes, "xavier", seed), random.randn(rows, sizes[0]), targets


def fit(layers, inputs, targets, activation, loss, batch, steps, name="sgd", l1=0, l2=0, decay=1.0):
    learner = network.build(layers, activation, batch)
    columns = (supervised.wrapped_columns(each, batch) for each in (inputs, targets))
    course = supervised.TrainingSet(
        *columns, len(inputs), list(LOSSES).index(loss), decay, np.array([0.01])
    )
    kept = supervised.Snapshots(np.array([steps]), np.zeros_like(learner.parameters))
    assert (
        supervised.fit(learner, optimizers.build(learner, name, l1, l2), course, kept, 0, steps)
        == steps
    )
    assert (kept.parameters == learner.parameters).all()
    return learner


def assert_gradients_match(sizes, batch, activation, loss, seed=0):
    layers, inputs, targets = example(sizes, batch, seed)
    learner = fit(layers, inputs, targets, activation, loss, batch, steps=1)
    model = to_module(layers, activation)
    ORACLES[loss](model(torch.tensor(inputs)), torch.tensor(targets)).backward()
    ours = [part for layer in network.layers_in(learner, learner.gradients[0]) for part in layer]
    for mine, theirs in zip(ours, model.parameters(), strict=True):
        np.testing.assert_allclose(mine, theirs.grad, rtol=1e-4, atol=2e-6)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("outputs", [1, 5])
def test_gradients(activation, loss, outputs):
    assert_gradients_match([3, 7, 16, outputs], 30, activation, loss)


@given(
    sizes=st.lists(st.integers(1, 70) | st.sampled_from([16, 32, 48, 64]), min_size=2, max_size=6),
    batch=st.integers(1, 140) | st.sampled_from([32, 64, 128]),
    seed=st.integers(0, 99),
)
def test_gradients_at_any_depth_width_and_batch(sizes, batch, seed):
    assert_gradients_match(sizes, batch, "tanh", "squared", seed)


@pytest.mark.parametrize("name", optimizers.OPTIMIZERS)
@pytest.mark.parametrize(("l1", "l2", "decay"), [(0, 0, 1.0), (0, 0.01, 0.95), (0.0003, 0, 1.0)])
def test_300_updates(name, l1, l2, decay):
    layers, inputs, targets = example([2, 6, 5, 1], 100)
    learner = fit(layers, inputs, targets, "tanh", "squared", 30, 300, name, l1, l2, decay)

    model = to_module(layers, "tanh")
    constants = {"OPTIMIZER": name, "LEARNING_RATE": 0.01, "L1": l1, "L2": l2, "DECAY": decay}
    with mock.patch.multiple(reference, **constants):
        reference.train(model, torch.tensor(inputs), torch.tensor(targets), 300)
    for mine, theirs in zip(
        network.layers_in(learner, learner.parameters[0]), layers_of(model), strict=True
    ):
        np.testing.assert_allclose(mine.weights, theirs.weights, atol=1e-4)
        np.testing.assert_allclose(mine.biases, theirs.biases, atol=1e-4)


def test_the_references_penalty_has_autograds_gradient():
    layers, *rows = example([2, 6, 1], 30)
    inputs, targets = map(torch.tensor, rows)
    by_hand, model = to_module(layers, "tanh"), to_module(layers, "tanh")
    with mock.patch.multiple(reference, L1=0.1, L2=0.3):
        reference.train(by_hand, inputs, targets, 1)
        (reference.squared(model(inputs), targets) + reference.penalty(model)).backward()
    for mine, theirs in zip(by_hand.parameters(), model.parameters(), strict=True):
        np.testing.assert_allclose(mine.grad, theirs.grad)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_activations_from_tiny_to_huge(activation):
    sizes = np.geomspace(1e-6, 1e4, 500)
    inputs = np.concatenate([-sizes, [0], sizes]).astype(np.float32)[:, None]
    layers = [Layer(np.ones((1, 1)), np.zeros(1))] * 2
    ours = supervised.evaluate(supervised.one_frame(layers), activation, inputs)[0, 0]
    theirs = to_module(layers, activation)(torch.tensor(inputs).double()).detach()[:, 0]
    np.testing.assert_allclose(ours, theirs, rtol=2e-6, atol=1e-20)


@pytest.mark.parametrize("loss", reference.LOSSES)
@pytest.mark.parametrize("outputs", [1, 4])
def test_reported_losses(loss, outputs):
    _, values, targets = example([outputs, outputs], 20)
    expected = ORACLES[loss](torch.tensor(50 * values), torch.tensor(targets))
    assert row_losses(loss, 50 * values.T, targets.T).mean() == pytest.approx(expected.item())


def test_training_leaves_tiny_numbers_alone_afterwards():
    fit(*example([2, 3, 1], 8), "relu", "squared", 8, steps=2)
    assert np.float32(1e-38) / np.float32(10) > 0


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("sizes", [[1, 1, 1], [3, 1], [5, 30, 3], [16, 5, 16, 2]])
def test_padding_stays_zero(activation, sizes):
    learner = fit(*example(sizes, 50), activation, "squared", 19, 20, "adam", 0.001, 0.01)
    for layer in network.layers_in(learner, learner.parameters[0]):
        layer.weights[:] = layer.biases[:] = 0
    assert not learner.parameters.any()


def test_an_empty_layer_is_refused():
    layers = [Layer(np.zeros((0, 2)), np.zeros(0)), Layer(np.zeros((1, 0)), np.zeros(1))]
    with pytest.raises(ValueError, match="no neurons"):
        network.build(layers, "relu", 1)

import numpy as np
import pytest
import torch

from nnlib import classifier
from nnlib.classifier import Settings, reference
from nnlib.engine.blueprint import Layer, to_module


def train(**changes):
    return classifier.train(Settings(**{"steps": 2_000, "start": "xavier", **changes}))


def module_at(run, frame):
    layers = [Layer(*(part[frame] for part in layer)) for layer in run.history]
    return to_module(layers, run.settings.activation).double()


@pytest.mark.parametrize("loss", reference.LOSSES)
def test_gradient_sizes_are_autograds(loss):
    run = train(hidden=(5, 20), activation="tanh", loss=loss, dataset="many_clouds", points=2_000)
    rows, sizes = run.problem.train, classifier.gradient_sizes(run)
    points, targets = map(
        torch.tensor, (run.problem.dataset.points[rows], run.problem.targets(rows))
    )
    for frame in 0, 30, -1:
        model = module_at(run, frame)
        reference.LOSSES[loss](model(points), targets).backward()
        expected = [linear.weight.grad.norm() for linear in model[::2]]
        np.testing.assert_allclose(sizes[frame], expected, rtol=1e-3)


def test_two_neurons_are_shown_exactly():
    run = train(hidden=(4, 2), activation="tanh")
    points = run.problem.dataset.points
    places = classifier.hidden_view(run, points).places
    for frame in 0, -1:
        values = module_at(run, frame)[:-1](torch.tensor(points)).detach()
        np.testing.assert_allclose(places[frame], values, atol=1e-5)


@pytest.mark.parametrize("dataset", ["circle", "many_clouds"])
def test_a_projection_keeps_all_that_the_answer_rests_on(dataset):
    run = train(hidden=(9,), dataset=dataset)
    points = run.problem.dataset.points
    places, directions, decides = classifier.hidden_view(run, points)
    for frame in 0, 40, -1:
        model, axes = module_at(run, frame), directions[frame]
        np.testing.assert_allclose(axes.T @ axes, np.eye(2), atol=1e-9)
        whole = model(torch.tensor(points)).detach().numpy()
        flat = model[-1](torch.tensor(places[frame] @ axes.T)).detach().numpy()
        if dataset == "many_clouds":
            whole, flat = np.diff(whole), np.diff(flat)
        np.testing.assert_allclose(flat, whole, atol=1e-4)
    assert decides
    assert not classifier.hidden_view(train(dataset="many_clouds", classes=4), points).decides

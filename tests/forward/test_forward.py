import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from nnlib import forward
from nnlib.engine.blueprint import ACTIVATIONS
from nnlib.forward import Settings, export
from nnlib.forward.experiments import EXPERIMENTS
from nnlib.forward.view.screen import Screen


def example(name):
    return Settings(**forward.EXAMPLES[name].changes)


def traced(settings):
    return forward.trace(settings)


def outputs(settings, rows=None):
    return forward.trace(
        forward.model(settings), settings.all_rows if rows is None else rows
    ).output[:, 0]


def test_the_exercise():
    trace = forward.trace()
    assert [layer.values.tolist() for layer in trace.layers] == [[26, 0], [0, 26], [182]]
    assert trace.layers[0].formula(1) == "node_0_1 = ReLU(4×3 + (-5)×5 + 0) = ReLU(-13) = 0"
    assert trace.layers[0].silent.tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("one_hidden", [52]),
        ("no_activation", [-39]),
        ("many_rows", [52, 63, 0, 148]),
        ("xor", [1, 0, 1, 0]),
    ],
)
def test_published_outputs(name, expected):
    assert outputs(example(name)).tolist() == expected


def test_one_gradient_step():
    descent = forward.descend(example("gradient_step"))
    assert descent.gradients[0].weights.tolist() == [[14, 28, 42]]
    np.testing.assert_allclose(descent.after[0].weights, [[-0.14, 1.72, 0.58]])
    np.testing.assert_allclose(np.sqrt(descent.losses), [7, 5.04])


def test_mazur():
    descent = forward.descend(example("mazur"))
    np.testing.assert_allclose(
        traced(example("mazur")).layers[0].values, [0.593269992, 0.596884378], atol=1e-9
    )
    np.testing.assert_allclose(descent.losses, [0.298371109, 0.29102777], atol=5e-9)
    published = [
        0.149780716,
        0.19956143,
        0.24975114,
        0.29950229,
        0.35891648,
        0.408666186,
        0.511301270,
        0.561370121,
    ]
    np.testing.assert_allclose(
        np.ravel([layer.weights for layer in descent.after]), published, atol=1e-8
    )


@pytest.mark.parametrize("name", forward.EXAMPLES)
def test_every_example_learns_at_its_own_rate(name):
    descent = forward.descend(example(name).replace(steps=20))
    assert descent.losses[-1] < descent.losses[0] and descent.gradients[0].weights.any()


@given(
    st.integers(0, 999), st.integers(0, 4), st.integers(1, 8), st.sampled_from(list(ACTIVATIONS))
)
def test_random_networks_match_pytorch(seed, depth, width, activation):
    settings = Settings(
        seed=seed, depth=depth, width=width, activation=activation, inputs=(0.3, -0.7, 0.2)
    )
    model = forward.model(settings)
    output = model(torch.tensor(settings.inputs, dtype=torch.float64))
    (output - 100).square().sum().backward()
    assert forward.trace(model, settings.inputs).output.tolist() == output.tolist()
    assert traced(settings).output == pytest.approx(output.tolist(), rel=1e-14, abs=1e-14)
    for layer, linear in zip(forward.descend(settings).gradients, model[::2], strict=True):
        chain = np.outer(layer.by_value * layer.slopes, layer.inputs)
        np.testing.assert_allclose([chain, layer.weights], [linear.weight.grad] * 2, atol=1e-9)
        np.testing.assert_allclose(layer.biases, linear.bias.grad)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("train_biases", [False, True])
def test_twenty_steps_match_autograd(activation, train_biases):
    settings = example("mazur").replace(
        inputs=(0.3, -0.7),
        width=4,
        depth=2,
        activation=activation,
        output_activation=activation,
        train_biases=train_biases,
        learning_rate=0.01,
        steps=20,
    )
    model = forward.model(settings)
    inputs, targets = torch.tensor([settings.inputs, settings.targets], dtype=torch.float64)
    moving = [part for part in model.parameters() if train_biases or part.dim() == 2]
    optimizer = torch.optim.SGD(moving, 0.01)
    for _ in range(20):
        optimizer.zero_grad()
        ((model(inputs) - targets).square().sum() / 2).backward()
        optimizer.step()
    descent = forward.descend(settings)
    np.testing.assert_allclose(descent.output, model(inputs).detach(), rtol=1e-9)
    for layer, used, linear in zip(descent.after, descent.gradients, model[::2], strict=True):
        np.testing.assert_allclose(layer.weights, linear.weight.detach(), rtol=1e-9)
        np.testing.assert_allclose(layer.biases, linear.bias.detach(), rtol=1e-9)
        np.testing.assert_allclose(used.weights, linear.weight.grad, rtol=1e-9)


def test_any_sequential_can_be_traced():
    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Linear(2, 9, bias=False),
        nn.ReLU(inplace=True),
        nn.Linear(9, 4),
        nn.Linear(4, 2),
        nn.GELU(),
    )
    trace = forward.trace(model, [3, 5])
    assert trace.output.tolist() == model(torch.tensor([3.0, 5])).tolist()
    assert [layer.activation for layer in trace.layers] == ["ReLU", "", "GELU"]
    assert trace.layers[0].sums.min() < 0
    with pytest.raises(ValueError, match="Inputs must be 2 numbers"):
        forward.trace(model, [1, 2, 3])


def test_resizing_keeps_the_weights_that_fit():
    usual, grown = Settings().layers, Settings(width=5, depth=4).layers
    for before, after in zip(usual, [*grown[:2], grown[-1]], strict=True):
        assert (after.weights[: len(before.weights), :2] == before.weights).all()
    assert (Settings(width=4, depth=4).layers[2].weights == grown[2].weights[:4, :4]).all()


def test_an_exploding_descent_stops():
    descent = forward.descend(Settings(activation="linear", learning_rate=0.5, steps=100))
    assert descent.diverged and len(descent.losses) < 10


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_largest_numbers_raise_no_warning(activation):
    weights = [[(0, 1e6, 1e6), (0, -1e6, -1e6)]] * 5
    huge = Settings(inputs=(1e6, 1e6), depth=4, weights=weights, activation=activation)
    descent = forward.descend(huge.replace(learning_rate=2, steps=5))
    assert descent.diverged == (not descent.losses[-1] < 1e30)
    assert all(np.isfinite(layer.weights).all() for layer in descent.gradients)


def test_marking_names_the_usual_slips():
    marks = forward.mark(
        forward.trace(), {"node_0_0": 26, "node_0_1": -13, "node_1_1": 0, "output": 181.9}
    )
    assert [mark.right for mark in marks.values()] == [True, False, False, False]
    assert "apply ReLU" in marks["node_0_1"].hint and "earlier" in marks["node_1_1"].hint
    assert "no ReLU" in forward.mark(traced(example("no_activation")), {"output": 0})["output"].hint
    assert forward.mark(traced(example("mazur")), {"node_0_0": 0.593})["node_0_0"].right


@given(st.integers(0, 999))
def test_new_exercises_are_small_integers_with_something_to_do(seed):
    hidden = traced(Settings(**forward.exercise(Settings(), seed))).layers[:-1]
    assert all(
        np.isin(layer.weights, range(-3, 4)).all() and layer.values.any() for layer in hidden
    )
    assert any(layer.silent.any() for layer in hidden)


@pytest.mark.parametrize(
    "settings",
    [
        example("mazur").replace(steps=5, train_biases=True),
        example("many_rows"),
        Settings(width=8, depth=4, activation="silu", rows=[(row, -0.1) for row in range(50)]),
    ],
)
def test_the_script_and_the_saved_model_repeat_the_screen(run_script, settings):
    printed = run_script(export.script(settings))
    np.testing.assert_allclose(np.array(printed["outputs"])[:, 0], outputs(settings))
    assert printed["loss"] == pytest.approx(forward.descend(settings).losses[-1])
    loaded = Settings(**export.changes_from(export.model_bytes(settings), Settings()))
    assert (outputs(loaded, settings.all_rows) == outputs(settings)).all()


def is_flat(settings):
    rows = np.random.RandomState(0).randn(30, 2)
    return np.linalg.matrix_rank(np.column_stack([rows, np.ones(30), outputs(settings, rows)])) == 3


def gets_no_gradient(settings):
    return not any(layer.weights.any() for layer in forward.descend(settings).gradients)


def ends_as_mazur_says(settings):
    descent = forward.descend(settings)
    near = np.allclose(descent.output, settings.targets, atol=0.007)
    slowing = (np.diff(descent.losses[100:], 2) > 0).all()
    return (
        len(descent.losses) == 10_001
        and near
        and slowing
        and descent.gradients[1].slopes.max() < 0.02
    )


CLAIMS = [
    lambda linear: is_flat(linear) and not is_flat(Settings()),
    lambda xor: (
        forward.trace(forward.model(xor), xor.all_rows).layers[0].values[:, 1].tolist()
        == [0, 0, 0, 1]
    ),
    lambda off: (
        all(layer.silent.all() for layer in traced(off).layers[:-1]) and gets_no_gradient(off)
    ),
    lambda big: (
        forward.descend(big).losses[-1] == 0
        and not forward.descend(big.replace(steps=2)).gradients[1].values.any()
    ),
    lambda high: (np.diff(forward.descend(high).losses) > 0).all(),
    ends_as_mazur_says,
]


@pytest.mark.parametrize(("experiment", "claim"), list(zip(EXPERIMENTS, CLAIMS, strict=True)))
def test_experiments_show_what_they_claim(experiment, claim):
    assert claim(Screen(**experiment.changes).part(Settings))

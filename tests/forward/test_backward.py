"""The backward stage, read as a viewer reads it, against autograd."""

import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import settings as run_with
from hypothesis import strategies as st

from nnlib import forward
from nnlib.engine.blueprint import ACTIVATIONS
from nnlib.forward import Settings, backward_practice
from nnlib.forward.view.backward_scene import scene
from nnlib.stage.packing import pack
from nnlib.stage.scene import Frames, Labels
from nnlib.ui.state import State
from tests.forward.test_forward import example, traced
from tests.forward.test_picture import assert_legible, labels_of, shaped, weight_labels
from tests.screens import figures_of, opened, screen_of

NUMBER = r"-?\d[\d.]*(?:e[-+]\d+)?"


def staged(settings, **options):
    return scene(settings, traced(settings), forward.descend(settings), **options)


def written(labels, frame):
    """The texts that a layer draws in a frame, with None for one that it leaves out."""
    texts = labels.texts
    if labels.values is not None:
        texts = [labels.words[at] for at in labels.values.array[frame]]
    shown = labels.opacity.array[frame] if isinstance(labels.opacity, Frames) else [1] * len(texts)
    return [text if visible else None for text, visible in zip(texts, shown, strict=True)]


def on_picture(picture, frame):
    return [text for labels in labels_of(picture) for text in written(labels, frame) if text]


def on_graph(picture, frame):
    return written(picture.acts[0].panels[1].layers[-1], frame)


def frame_of(picture, words):
    return next(at for at, text in enumerate(picture.acts[0].caption.texts) if words in text)


def numbers_in(text):
    return [float(each) for each in re.findall(rf"(?<![\w.]){NUMBER}", text.replace(",", ""))]


def products_in(line):
    """Three factors and their product for each weight. A long line lists the inputs together."""
    if ", " not in line:
        return [numbers_in(each) for each in line.split(";")]
    (by_value, slope, *inputs), gradients = map(numbers_in, line.split("="))
    return [[by_value, slope, *pair] for pair in zip(inputs, gradients, strict=True)]


def autograd(settings):
    """Before each step and after the last: the loss, and each layer's tensors with gradients."""
    model = forward.model(settings)
    moving = [part for part in model.parameters() if settings.train_biases or part.dim() == 2]
    optimizer = torch.optim.SGD(moving, settings.learning_rate)
    for _ in range(settings.steps + 1):
        model.zero_grad()
        values, layers = torch.tensor(settings.inputs, dtype=torch.float64), []
        for linear, activation in zip(model[::2], model[1::2], strict=True):
            inputs, sums = values, linear(values)
            values = activation(sums)
            values.retain_grad()
            (slopes,) = torch.autograd.grad(values.sum(), sums, retain_graph=True)
            values.grad = None
            layers.append(
                {
                    "linear": linear,
                    "inputs": inputs,
                    "sums": sums,
                    "values": values,
                    "slopes": slopes,
                }
            )
        errors = values - torch.tensor(settings.targets, dtype=torch.float64)
        loss = errors.square().sum() / (2 if settings.loss == "half" else 1)
        loss.backward()
        for layer in layers:
            linear = layer.pop("linear")
            layer |= {"by_value": layer["values"].grad, "weights": linear.weight}
            layer |= {"by_weight": linear.weight.grad, "by_bias": linear.bias.grad}
        yield (
            loss.item(),
            [
                {name: each.numpy(force=True).copy() for name, each in layer.items()}
                for layer in layers
            ],
        )
        optimizer.step()


def near(expected, digits=4):
    return pytest.approx(np.asarray(expected).tolist(), rel=5.1 * 10.0**-digits, abs=1e-11)


@st.composite
def networks(draw):
    random, size = np.random.RandomState(draw(st.integers(0, 10**6))), st.integers(1, 5)
    settings = Settings(
        inputs=random.randn(draw(size)).tolist(),
        targets=random.randn(draw(size)).tolist(),
        width=draw(size),
        depth=draw(st.integers(0, 3)),
        activation=draw(st.sampled_from(list(ACTIVATIONS))),
        output_activation=draw(st.sampled_from(list(ACTIVATIONS))),
        loss=draw(st.sampled_from(["squared", "half"])),
        train_biases=draw(st.booleans()),
        learning_rate=0.003,
        steps=3,
    )
    layers = [[0.6 * random.randn(*part.shape) for part in layer] for layer in settings.layers]
    return settings.replace(weights=settings.with_layers(layers))


@run_with(max_examples=40)
@given(networks())
def test_the_numbers_on_the_stage_equal_autograds(settings):
    picture, passes = staged(settings), list(autograd(settings))
    (act,), (loss, layers) = picture.acts, passes[0]
    captions = act.caption.texts
    assert numbers_in(captions[frame_of(picture, "loss = ")])[-1] == near(loss, 6)

    for layer, edges, names in zip(layers, weight_labels(picture), settings.names[1:], strict=True):
        for node, name in enumerate(names):
            frame, by_value = frame_of(picture, f"∂loss/∂{name} ="), layer["by_value"][node]
            assert numbers_in(captions[frame].split("\n")[0])[-1] == near(by_value)
            noted = [numbers_in(text)[0] for text in on_picture(picture, frame) if "∇" in text]
            assert near(by_value) in noted
            title, *point = on_graph(picture, frame)
            assert title.startswith(name)
            expected = [layer[part][node] for part in ("sums", "values", "slopes")]
            assert numbers_in(" ".join(point)) == near(expected, 6)

            products = products_in(captions[frame + 1].split("\n")[1])
            inputs, gradients = [*layer["inputs"]], [*layer["by_weight"][node]]
            drawn = np.reshape(written(edges, frame + 1), layer["weights"].shape)[node]
            assert numbers_in(" ".join(drawn)) == near(gradients)
            if settings.train_biases:
                inputs, gradients = [*inputs, 1], [*gradients, layer["by_bias"][node]]
            for product, *rest in zip(products, inputs, gradients, strict=True):
                assert product == near([by_value, layer["slopes"][node], *rest])

    moved = frame_of(picture, "moves")
    for frame, (_, layers) in zip([moved, -3, -2, -1], [passes[1], *passes[1:]], strict=True):
        for layer, edges in zip(layers, weight_labels(picture), strict=True):
            for text, weight in zip(written(edges, frame), layer["weights"].ravel(), strict=True):
                assert text is None or float(text) == near(weight)
    losses = [loss for loss, _ in passes[1:]]
    assert numbers_in(" ".join(act.readouts[0].texts[-3:])) == near(losses, 6)
    assert act.curves[0].heights[-3:].tolist() == near(losses, 10)


def test_gradients_too_long_for_a_crowded_network_leave_its_values_in_view():
    settings = Settings(width=8, depth=4)
    picture, (_, layers) = staged(settings), next(iter(autograd(settings)))
    for node, name in enumerate(settings.names[4]):
        frame = frame_of(picture, f"∂loss/∂{name} =") + 1
        values = [each for each in labels_of(picture) if each.bold and not each.backed]
        assert all(None not in written(each, frame) for each in values)
        said = numbers_in(picture.acts[0].caption.texts[frame].split("=")[-1])
        assert said == near([*layers[3]["by_weight"][node]])


def test_mazurs_step_as_he_writes_it():
    picture = staged(example("mazur"))
    said = "\n".join(picture.acts[0].caption.texts)
    assert "0.741365 × 0.186816 × 0.59327 = 0.082167" in said
    assert "0.45 − 0.5 × 0.0826676 = 0.408666" in said
    assert said.endswith("= 0.291028\nAfter 1 step, the loss is smaller: it was 0.298371 at first.")
    new = ["0.1498", "0.1996", "0.2498", "0.2995", "0.3589", "0.4087", "0.5113", "0.5614"]
    frame = frame_of(picture, "moves")
    assert [text for edges in weight_labels(picture) for text in written(edges, frame)] == new


def test_mazurs_10000_steps():
    settings = example("mazur").replace(steps=10_000)
    (act,) = staged(settings).acts
    assert act.steps[-1] == 10_000 and len(act.steps) < 70 and (np.diff(act.steps) > 0).all()
    assert (act.steps.astype(np.float32) == act.steps).all()
    assert float(act.readouts[0].texts[-1]) == pytest.approx(0.0000351, abs=1e-7)


def test_nothing_shows_before_its_turn():
    picture = staged(Settings())
    losses, outputs = (each.texts for each in picture.acts[0].readouts)
    assert (losses[:7], outputs[:6]) == ([""] * 6 + ["6,724"], [""] * 5 + ["182"])
    gradients = [[text for text in on_picture(picture, at) if "∇" in text] for at in range(10)]
    assert gradients[:8] == [[]] * 7 + [["∇ 164"]]
    assert gradients[8] == ["∇ 164", "∇ 0", "∇ 4264"]
    into_output = weight_labels(picture)[-1]  # each shows its weight while it carries the error
    assert [written(into_output, at) for at in (9, 11)] == [["2", "∇ 4264"], ["∇ 0", "7"]]
    assert losses[frame_of(picture, "moves")] == ""


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_graphs_point_is_on_its_curve_and_its_slope_touches_it(activation):
    picture = staged(example("mazur").replace(activation=activation, inputs=(1, 2)))
    _, curve, tangent, point = (each.xy.array[1] for each in picture.acts[0].panels[1].layers[:4])
    assert np.interp(point[0], *curve.T) == pytest.approx(point[1], abs=0.003)
    rise = np.interp(point[0], curve[:, 0], np.gradient(curve[:, 1], curve[:, 0]))
    across, up = tangent[1] - tangent[0]
    assert up / across == pytest.approx(rise, abs=0.02)
    np.testing.assert_allclose(tangent.mean(axis=0), point)


@pytest.mark.parametrize("practice", [False, True])
@pytest.mark.parametrize(
    "settings",
    [Settings(), example("mazur"), shaped(3, 4, 2, 4, True), shaped(8, 8, 4, 8, True)],
)
def test_no_text_is_covered_or_cut(settings, practice):
    picture = staged(settings.replace(steps=2), practice=practice)
    (act,) = picture.acts
    for frame in range(0, len(act.steps), 1 + len(act.steps) // 25):
        layers = [
            Labels(
                xy=each.xy,
                size=each.size,
                texts=[text or "" for text in written(each, frame)],
                opacity=Frames(each.opacity.array[[frame]]),
            )
            for each in labels_of(picture)
        ]
        panel = replace(act.panels[0], layers=layers)
        assert_legible(replace(picture, acts=[replace(act, panels=[panel])]))


@pytest.mark.parametrize("name", forward.EXAMPLES)
def test_a_preview_is_the_last_frame(name):
    settings = example(name).replace(steps=20)
    whole, preview = staged(settings), staged(settings, final=True)
    assert on_picture(preview, -1) == on_picture(whole, -1)
    assert on_graph(preview, -1) == on_graph(whole, -1)
    assert preview.acts[0].caption.texts == whole.acts[0].caption.texts[-1:]
    assert all(all(written(edges, -1)) for edges in weight_labels(whole))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_an_explosion_is_drawn_and_named(activation):
    weights = [[(0, 1e6, 1e6), (0, -1e6, -1e6)]] * 5
    huge = Settings(inputs=(1e6, 1e6), depth=4, weights=weights, activation=activation)
    huge = huge.replace(learning_rate=2, steps=50)
    picture = staged(huge)
    assert pack(picture) and pack(staged(huge, practice=True))
    assert ("exploded" in picture.acts[0].caption.texts[-1]) == forward.descend(huge).diverged


def test_practice_gives_no_answer_away():
    packed = repr(staged(Settings(), practice=True))
    assert "∇" not in packed and not re.search(r"\b(164|4264|1148|6\.957)\b", packed)


@run_with(max_examples=25)
@given(networks())
def test_autograds_answers_are_right_and_others_are_not(settings):
    (_, before), (_, after) = autograd(settings.replace(steps=1, train_biases=False))
    settings, answers = settings.replace(train_biases=False), {}
    for gradient, weight, layer, node, place in backward_practice.questions(settings):
        answers[gradient] = float(f"{before[layer]['by_weight'][node, place]:.4g}")
        answers[weight] = float(f"{after[layer]['weights'][node, place]:.4g}")
    marks = forward.mark_step(settings, answers)
    assert set(marks) == set(answers) and all(mark.right for mark in marks.values())
    wrong = {name: 1.5 * answer + 7 for name, answer in answers.items()}
    assert not any(mark.right for mark in forward.mark_step(settings, wrong).values())


@pytest.mark.parametrize(
    ("kind", "answer", "hint"),
    [
        ("gradient", 0.08217, ""),
        ("gradient", 0.082167041, ""),
        ("gradient", 0.7414 * 0.186816 * 0.59327, ""),
        ("gradient", 0.082, "4 significant"),
        ("gradient", -0.08217, "sign"),
        ("gradient", 0.741365 * 0.59327, "slope too"),
        ("gradient", 0.1385, "input too"),
        ("gradient", 0.08222, "Multiply ∂loss"),
        ("new", 0.3589, ""),
        ("new", 0.4411, "subtract"),
        ("new", 0.3178, "learning rate"),
        ("new", 0.4, "old weight"),
    ],
)
def test_marking_mazurs_fifth_weight(kind, answer, hint):
    (mark,) = forward.mark_step(example("mazur"), {f"{kind} node_0_0 → output_0": answer}).values()
    assert mark.right == (not hint) and hint in mark.hint


def test_a_trained_bias_is_asked_for_and_a_wrong_gradient_is_followed():
    settings = example("gradient_step").replace(train_biases=True)
    answers = {"gradient bias → output": 14, "new bias → output": -0.14}
    answers |= {"gradient input_1 → output": 30, "new input_1 → output": 1.7}
    *wrong, gradient, bias = forward.mark_step(settings, answers).values()
    assert gradient.right and bias.right and "mend that first" in wrong[1].hint


@pytest.mark.parametrize("seed", range(5))
def test_a_new_exercise_has_whole_gradients(seed):
    settings = Settings(**backward_practice.exercise(Settings(), seed))
    gradients = forward.descend(settings).gradients[0].weights
    assert (gradients % 1 == 0).all() and forward.descend(settings).losses[0] in (1, 4, 9)


def test_each_view_keeps_its_own_answers():
    state = State("forward", screen_of("forward"), {"answers": "26", "backward_answers": "0"})
    state.update(view="backward")
    state.update(learning_rate=0.1)
    assert (state.screen.answers, state.screen.backward_answers) == ("26", "")
    state.undo()
    assert (state.screen.learning_rate, state.screen.backward_answers) == (0.00001, "0")


def test_the_page_opens_on_the_table_below_the_stage():
    app = opened("forward", {"view": "backward"})
    assert (
        app.tabs[0].label == "Backward" and "164 × 1 × 26|4264|7|6.95736" in app.markdown[-1].value
    )
    _, (loss, _) = autograd(Settings())
    assert numbers_in(*figures_of(app)) == near([loss], 6)


@pytest.mark.parametrize(("rate", "offered"), [("0.00001", True), ("1", False)])
def test_exploded_weights_are_not_offered(rate, offered):
    query = {"view": "backward", "activation": "linear", "steps": "5", "learning_rate": rate}
    labels = [button.label for button in opened("forward", query).button]
    assert ("Use the new weights" in labels) == offered


def test_a_long_descent_reports_now_and_then():
    shares = []
    forward.descend(forward.Settings(steps=400), progress=shares.append)
    assert shares == [0, 0.25, 0.5, 0.75]

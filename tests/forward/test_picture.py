"""The picture's geometry, worked out in pixels as view.js and layers.js lay it out."""

import itertools

import numpy as np
import pytest

from nnlib import classifier, forward
from nnlib.engine.blueprint import to_module
from nnlib.forward import Settings
from nnlib.forward.view.scene import scene
from nnlib.stage import arithmetic
from nnlib.stage.packing import pack
from nnlib.stage.scene import Labels
from tests.forward.test_forward import example, traced

CANVASES = [(310, 390), (358, 390), (600, 300), (800, 450), (1400, 765)]  # width, most height
# Source Sans at weight 600, in ems; digits and most letters are 0.513 or near it.
WIDTHS = {" ": 0.2, ".": 0.28, ",": 0.28, "-": 0.32, "(": 0.32, ")": 0.32, "i": 0.26, "m": 0.84}


def labels_of(picture):
    return [layer for layer in picture.acts[0].panels[0].layers if isinstance(layer, Labels)]


def weight_labels(picture):
    return [layer for layer in labels_of(picture) if layer.bold and layer.backed]


def texts_of(picture):
    return [text for layer in labels_of(picture) for text in layer.texts]


def assert_legible(picture):
    layers, aspect = labels_of(picture), picture.acts[0].panels[0].aspect
    texts = texts_of(picture)
    ems = np.array([(sum(WIDTHS.get(c, 0.513) for c in text), 0.8) for text in texts])
    xy = np.vstack([layer.xy for layer in layers])
    sizes = np.hstack([np.broadcast_to(layer.size, len(layer.xy)) for layer in layers])
    shown = np.hstack([layer.opacity.array for layer in layers]).astype(np.float32)
    first, second = np.nonzero(np.triu(shown.T @ shown, 1))  # the pairs that share a frame
    for width, tallest in CANVASES:
        width -= 2
        height = min(max(width / aspect, 0.9 * width), tallest - 2) // 1
        fonts = np.maximum(9, np.round(sizes * min(height, width / aspect) / 400))
        centres, halves = xy * (width, height), ems * fonts[:, None] / 2
        assert (centres >= halves - 1).all() and (centres + halves <= (width + 1, height + 1)).all()
        apart = abs(centres[first] - centres[second]) >= halves[first] + halves[second]
        covered = ~apart.any(axis=1)
        assert not [
            (texts[a], texts[b]) for a, b in zip(first[covered], second[covered], strict=True)
        ]


def assert_each_node_shows_its_weights(picture, trace):
    frame = itertools.count(1)
    for layer, labels in zip(trace.layers, weight_labels(picture), strict=True):
        for node in range(len(layer.names)):
            assert labels.opacity.array[next(frame)].reshape(layer.weights.shape)[node].all()


def shaped(inputs, width, depth, outputs, decimals):
    settings = Settings(inputs=(3,) * inputs, width=width, depth=depth, targets=(0,) * outputs)
    if not decimals:
        return settings
    random = np.random.RandomState(width)
    layers = [[0.3 * random.randn(*part.shape) for part in layer] for layer in settings.layers]
    return settings.replace(weights=settings.with_layers(layers))


@pytest.mark.parametrize("decimals", [False, True])
@pytest.mark.parametrize("depth", range(5))
def test_no_text_is_covered_or_cut_and_each_node_shows_its_weights(depth, decimals):
    """Every pair of neighbouring layers' sizes, at each end of a network of every depth."""
    for ends, width in itertools.product(range(1, 9), repeat=2):
        trace = traced(shaped(ends, width, depth, ends if depth else width, decimals))
        picture = scene(trace)
        assert_legible(picture)
        assert_each_node_shows_its_weights(picture, trace)


@pytest.mark.parametrize(
    "settings", [*map(example, forward.EXAMPLES), Settings(width=3), Settings(depth=4)]
)
@pytest.mark.parametrize("hidden", [False, True])
def test_a_small_network_shows_everything_at_once(settings, hidden):
    picture = scene(traced(settings), hidden)
    assert_legible(picture)
    assert all(layer.opacity.array[-1].all() for layer in labels_of(picture))


@pytest.mark.parametrize("outputs", [1, 3])
def test_crowded_labels_fall_into_line(outputs):
    trace = traced(shaped(2, 8, 4, outputs, True))
    assert_each_node_shows_its_weights(scene(trace), trace)


def test_the_weights_at_width_4_are_all_in_view():
    first, _, last = weight_labels(scene(traced(Settings(width=4))))
    assert first.opacity.array.all() and last.opacity.array.all() and "-5" in first.texts


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("width", "depth"), [(2, 2), (3, 4), (8, 4)])
def test_extreme_numbers_are_legible(width, depth, hidden):
    settings = shaped(width, width, depth, 1, True)
    layers = [[1e5 * part for part in layer] for layer in settings.layers]
    trace = traced(settings.replace(weights=settings.with_layers(layers)))
    picture = scene(trace, hidden)
    assert_legible(picture)
    assert_each_node_shows_its_weights(picture, trace)


def test_practice_draws_enough_digits():
    weights = (((1.25, 123.456, 2),), ((0, 1000),))
    settings = Settings(inputs=(1.23456, 5), width=5, depth=1, weights=weights)
    picture = scene(traced(settings), practice=True)
    assert {"bias 1.25", "123.456", "1.23456", "1000"} <= set(texts_of(picture))
    assert picture.acts[0].caption.texts[1] == (
        "Work out node_0_0: the weights are (123.456, 2) and the bias is 1.25."
    )


def test_one_input_is_singular():
    assert scene(traced(Settings(inputs=(1200,)))).acts[0].caption.texts[0] == "The input is 1200."


@pytest.mark.parametrize("hidden", [(11,), (30, 14)])
def test_the_classifiers_arithmetic_is_legible_and_free_of_dead_weights(hidden):
    run = classifier.train(classifier.Settings(hidden=hidden))
    network = to_module(run.layers, "relu").double()
    trace = forward.trace(network, (1.2, -0.4))
    picture = scene(trace)
    assert_legible(picture)
    assert 0 < abs(network[0].weight).min() < 1e-30
    assert not [text for text in texts_of(picture) if "e-2" in text or "e-3" in text]
    assert "e-3" not in "".join(picture.acts[0].caption.texts)
    values = np.array([1.2, -0.4])
    for weights, biases in run.layers:
        sums = weights @ values + biases
        values = np.maximum(sums, 0)
    np.testing.assert_allclose(trace.output, sums, atol=1e-10)


@pytest.mark.parametrize("settings", [Settings(), Settings(width=8, depth=3, inputs=(1, 2, 3, 4))])
def test_a_preview_is_the_last_frame(settings):
    whole, preview = (arithmetic.scene(traced(settings), final=final) for final in (False, True))
    assert pack(preview, final=True) == pack(whole, final=True)

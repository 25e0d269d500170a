import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nnlib import forward
from nnlib.forward import Settings
from tests.forward.test_forward import traced

SIZE = st.integers(1, 8)
SHAPES = st.fixed_dictionaries(
    {
        "inputs": SIZE.map(lambda size: (1,) * size),
        "targets": SIZE.map(lambda size: (0,) * size),
        "width": SIZE,
        "depth": st.integers(0, 4),
    }
)


def edited(settings, layer, node, column, value):
    """Column 0 is the bias."""
    layers = settings.layers
    if column:
        layers[layer].weights[node, column - 1] = value
    else:
        layers[layer].biases[node] = value
    return settings.replace(weights=settings.with_layers(layers))


def cells(settings):
    """Every number in view, by layer, node and column. The output layer is -1 at any depth."""
    return {
        (index if index < settings.depth else -1, *place): value
        for index, (weights, biases) in enumerate(settings.layers)
        for place, value in np.ndenumerate(np.column_stack([biases, weights]))
    }


def test_edits_out_of_view_survive_an_edit():
    deep = edited(edited(Settings(), 1, 1, 0, 5), 1, 1, 2, 3)
    assert traced(deep).output == 217
    assert traced(edited(deep.replace(depth=1), -1, 0, 0, 1).replace(depth=2)).output == 218


def test_edits_out_of_view_survive_new_weights_and_a_new_exercise():
    small = edited(Settings(), 1, 1, 0, 5).replace(width=1, depth=1)
    stepped = small.replace(weights=small.with_layers(forward.descend(small).after))
    for changed in stepped, small.replace(**forward.exercise(small, 1)):
        grown = cells(changed.replace(width=2, depth=2))
        assert (grown[1, 1, 0], grown[0, 1, 2], grown[-1, 0, 2]) == (5, -5, 7)
        assert grown[-1, 0, 1] == changed.layers[-1].weights[0, 0] != 2


@given(st.lists(SHAPES, min_size=2, max_size=4), st.data())
def test_an_edit_changes_one_number_whatever_the_shapes_between(shapes, data):
    settings, largest = (
        Settings(),
        {"inputs": (1,) * 8, "targets": (0,) * 8, "width": 8, "depth": 4},
    )
    expected = cells(settings.replace(**largest))
    for value, shape in enumerate(shapes, start=100):
        settings = settings.replace(**shape)
        cell = data.draw(st.sampled_from(list(cells(settings))))
        settings, expected[cell] = edited(settings, *cell, value), value
    assert cells(settings.replace(**shapes[0])).items() <= expected.items()
    assert cells(settings.replace(**largest)) == expected

import math
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnlib import forward
from nnlib.forward import Settings
from nnlib.forward.view.scene import scene
from tests.forward.test_forward import example, traced
from tests.forward.test_picture import shaped, texts_of, weight_labels

HALF = Settings(weights=(*Settings().weights[:2], ((0.5, 2, 7),)))


def one_node(bias, weight, activation="linear"):
    return Settings(
        inputs=(1,), depth=0, weights=(((bias, weight),),), output_activation=activation
    )


@pytest.mark.parametrize(
    ("settings", "right", "wrong"),
    [
        (HALF, [182.5, 182.5001], [182, 183, 181.6, 182.501, 1e300, -1e308]),
        (one_node(0, 0.00000226), [0, 0.00000226, 0.000002], [0.001]),
        (one_node(0, 0.0625), [0.062, 0.063, 0.0625], [0.06, 0.064]),
        (one_node(0, -0.0625), [-0.062, -0.063], [0, 0.063]),
        (one_node(0.0002, 0.5004), [0.501, 0.5006], [0.5, 0.5004]),
        (one_node(0, 0.15, "tanh"), [0.149, 0.1489], [0.15]),
        (one_node(0, -0.002, "relu"), [0], [-0.002]),
        (one_node(1, 1_000_000), [1_000_001], [1_000_000]),
    ],
)
def test_an_answer_must_match_to_three_places(settings, right, wrong):
    trace = traced(settings)
    marked = [
        each for each in right + wrong if forward.mark(trace, {"output": each})["output"].right
    ]
    assert marked == right


def test_hints():
    assert forward.mark(traced(HALF), {"output": 182})["output"].hint == "Add the bias."
    short = forward.mark(traced(example("mazur")), {"node_0_0": 0.59})
    assert short["node_0_0"].hint == "Give 3 decimal places."


def test_carried_rounding_is_right_unless_it_is_also_a_slip():
    def marks(bias, answers):
        weights = (((0, 0.1234),), ((bias, 100),))
        trace = traced(Settings(inputs=(1,), width=1, depth=1, weights=weights))
        return [mark.right for mark in forward.mark(trace, answers).values()]

    assert marks(0, {"node_0_0": 0.123, "output": 12.3}) == [True, True]
    assert marks(0, {"node_0_0": 0.123, "output": 12.34}) == [True, True]
    assert marks(0, {"output": 12.3}) == [True]
    assert marks(0, {"node_0_0": 0.12, "output": 12}) == [False, False]
    assert marks(0.04, {"node_0_0": 0.123, "output": 12.34}) == [True, False]  # bias forgotten


FUNCTIONS = {
    "relu": lambda total: max(total, 0),
    "tanh": math.tanh,
    "sigmoid": lambda total: 1 / (1 + math.exp(-total)),
}


@given(
    st.integers(1, 5),
    st.integers(0, 4),
    st.sampled_from(list(FUNCTIONS)),
    st.sampled_from(["0.001", "0.0001", "0.000001"]),
    st.booleans(),
)
def test_a_student_who_works_from_the_picture_is_right(width, depth, activation, unit, carries):
    trace = traced(shaped(2, width, depth, 2, True).replace(activation=activation))
    picture = scene(trace, practice=True)
    biases = iter(float(text[5:]) for text in texts_of(picture) if text.startswith("bias"))
    values, answers = [3, 3], {}
    for layer, labels in zip(trace.layers, weight_labels(picture), strict=True):
        function = float if layer is trace.layers[-1] else FUNCTIONS[activation]
        rows = np.array(labels.texts, float).reshape(layer.weights.shape)
        values = [function(row @ values + next(biases)) for row in rows]
        written = [float(Decimal(each).quantize(Decimal(unit), ROUND_HALF_UP)) for each in values]
        answers |= zip(layer.names, written, strict=True)
        values = written if carries else values
    assert all(mark.right for mark in forward.mark(trace, answers).values())


@pytest.mark.parametrize(
    ("settings", "uses"),
    [
        (Settings(), "ReLU at each hidden node and no activation at the output"),
        (example("mazur"), "Sigmoid at each hidden node and Sigmoid at the output"),
        (one_node(0, 1, "leaky_relu"), "Leaky ReLU (slope 0.01) at the output"),
    ],
)
def test_instructions(settings, uses):
    assert forward.instructions(traced(settings)) == f"Use {uses}, and answer to 3 decimal places."

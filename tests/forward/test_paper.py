from fractions import Fraction

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nnlib import forward
from nnlib.forward import Settings, export
from tests.forward.test_forward import traced

CANCELS = Settings(
    inputs=(1, 1),
    depth=1,
    weights=(((-0.3, 0.1, 0.2), (0, 0.5, 0.5)), ((0, 2, 1),)),
    targets=(2,),
    learning_rate=0.1,
    loss="half",
)


def test_a_sum_of_zero_is_off_and_gets_no_gradient(run_script):
    hidden = traced(CANCELS).layers[0]
    assert hidden.formula(0).endswith("= ReLU(0) = 0") and hidden.silent.tolist() == [True, False]
    descent = forward.descend(CANCELS)
    assert descent.gradients[0].weights.tolist() == [[0, 0], [-1, -1]]
    # The second node becomes 1.2 and its weight 1.1, so the output is 1.32.
    printed = run_script(export.script(CANCELS))
    np.testing.assert_allclose([descent.losses[-1], printed["loss"]], 0.68**2 / 2)


def test_an_output_on_target_has_no_loss():
    descent = forward.descend(
        Settings(inputs=(1, 1), depth=0, weights=(((0, 0.1, 0.2),),), targets=(0.3,))
    )
    assert not descent.losses.any() and not descent.gradients[0].weights.any()


def test_a_new_weight_can_be_zero():
    step = Settings(inputs=(1,), depth=0, weights=(((2.7, 0.3),),), targets=(0,), loss="half")
    assert forward.descend(step.replace(learning_rate=0.1)).after[0].weights.tolist() == [[0]]


def test_gradients_from_several_nodes_can_cancel():
    weights = (((0, 1),), ((0, 0.1), (0, 0.2), (0, -0.3)))
    three = Settings(inputs=(1,), width=1, depth=1, weights=weights, targets=(-0.9, -0.8, -1.3))
    hidden = forward.descend(three).gradients[0]
    assert (hidden.by_value.tolist(), hidden.weights.tolist()) == ([0], [[0]])


def test_small_numbers_that_are_real_stay():
    tiny = Settings(inputs=(1, 1, 1), depth=0, weights=(((1e-9, 1, -1, 1e-30),),), targets=(0,))
    assert traced(tiny).layers[0].formula(0).endswith("1e-30×1 + 1e-09 = 1e-09")
    np.testing.assert_allclose(forward.descend(tiny).gradients[0].weights, 2e-9, rtol=1e-6)


@settings(max_examples=150)
@given(st.lists(st.integers(-3, 3), min_size=18, max_size=18))
def test_signs_match_exact_fractions(tenths):
    tables = np.array([Fraction(each, 10) for each in tenths]).reshape(3, 2, 3)
    network = Settings(inputs=(1, 1), weights=tables.astype(float).tolist(), targets=(0, 0))
    values, slopes = np.array([1, 1]), []
    for table, layer in zip(tables, traced(network).layers, strict=True):
        sums = table[:, 1:] @ values + table[:, 0]
        assert np.sign(layer.sums).tolist() == np.sign(sums).tolist()
        slopes.append((sums > 0).astype(int))
        values = sums * slopes[-1]
    by_sum, gradients = 2 * sums, forward.descend(network).gradients
    for index in 1, 0:
        by_sum = by_sum @ tables[index + 1, :, 1:] * slopes[index]
        assert np.sign(gradients[index].biases).tolist() == np.sign(by_sum).tolist()

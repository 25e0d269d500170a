import pytest

from nnlib import car, classifier, forward, perceptron
from nnlib.settings import even_stops, log_stops
from nnlib.wording import number, products, vector


@pytest.mark.parametrize(
    ("model", "values", "sentence"),
    [
        (
            classifier.Settings,
            {"learning_rate": 99},
            "Learning rate must be between 0.000001 and 10.",
        ),
        (classifier.Settings, {"hidden": (8, 65)}, "Hidden size must be between 1 and 64."),
        (classifier.Settings, {"hidden": (1,) * 7}, "Hidden size should have at most 6 items."),
        (classifier.Settings, {"steps": "many"}, "Steps should be a valid integer."),
        (classifier.Settings, {"colour": 1}, "There is no setting called colour."),
        (car.Settings, {"map": "moon"}, "Map must be one of: open, dunes, road, walls."),
        (forward.Settings, {"inputs": (float("nan"),)}, "Inputs should be a finite number."),
        (perceptron.Settings, {"points": [(1, 2, 3)]}, "The label of point 1 must be 1 or -1."),
    ],
)
def test_a_bad_setting_gets_one_plain_sentence(model, values, sentence):
    with pytest.raises(ValueError) as caught:
        model(**values)
    assert str(caught.value) == sentence


def test_stops():
    assert log_stops(0.01, 1) == (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)
    assert even_stops(0, 0.3, 0.1) == (0, 0.1, 0.2, 0.3)


def test_numbers_read_as_people_write_them():
    values = 0.00001, 1 / 3, 70_000, -0.0, 1234.56, 2e20, float("nan")
    assert list(map(number, values)) == ["0.00001", "0.3333", "70,000", "0", "1,235", "2e+20", "–"]
    assert products([2, -5], [3, 0.5]) == "2×3 + (-5)×0.5"
    assert vector(range(9)) == "(0, 1, 2, 3, …)"


def test_lists_and_arithmetic_have_no_thousands_commas():
    assert vector([1, 1200, 3]) == "(1, 1200, 3)"
    assert products([-70_000], [1200]) == "(-70000)×1200"
    assert forward.trace(inputs=[600, 0]).layers[0].formula(0).endswith("ReLU(1200) = 1200")

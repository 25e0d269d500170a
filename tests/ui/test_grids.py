import pytest

from nnlib.ui.grids import edited_rows, parse_number


@pytest.mark.parametrize(("typed", "value"), [(" 2 ", 2), ("−0,5", -0.5), ("1e-3", 0.001)])
def test_numbers_as_people_type_them(typed, value):
    assert parse_number(typed, "cell") == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [(None, "is empty"), ("two", "not a number"), ("inf", "finite"), ("1,000", "ambiguous")],
)
def test_a_bad_cell_is_named_and_the_other_edits_stay(typed, cause):
    edits = {
        "edited_rows": {0: {"x": "9", "y": typed}},
        "added_rows": [{"x": "5", "y": "6"}, {"x": "7"}],
        "deleted_rows": [1],
    }
    rows, errors = edited_rows([[1, 2], [3, 4]], edits, ["x", "y"], ())
    assert rows == [[9, 2], [5, 6]]
    assert (
        errors[0].startswith("Row 1, y")
        and cause in errors[0]
        and errors[1] == "Row 4, y is empty."
    )

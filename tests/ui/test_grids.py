import pytest

from nnlib.ui.grids import Editor
from nnlib.ui.typed import parse_number


@pytest.mark.parametrize(("typed", "value"), [(" 2 ", 2), ("−0,5", -0.5), ("1e-3", 0.001)])
def test_numbers_as_people_type_them(typed, value):
    assert parse_number(typed, "cell") == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (None, "is empty"),
        ("two", "not a number"),
        ("inf", "not a number"),
        ("1e999", "finite"),
        ("1,000", "ambiguous"),
    ],
)
def test_a_bad_cell_is_named_and_the_other_edits_stay(typed, cause):
    edits = {
        "edited_rows": {0: {"x": "9", "y": typed}},
        "added_rows": [{"x": "5", "y": "6"}, {"x": "7"}],
        "deleted_rows": [1],
    }
    editor = Editor([[1, 2], [3, 4]], ["x", "y"])
    assert editor.read(edits) == [[9, 2], [5, 6]]
    (error,) = editor.errors
    assert error.startswith("Row 1, y") and cause in error and editor.unfinished == ["Row 3"]


def test_a_mistyped_cell_keeps_its_last_good_value():
    editor, nothing = Editor([[3]], ["x"]), {"added_rows": [], "deleted_rows": []}
    assert editor.read({"edited_rows": {0: {"x": "5"}}, **nothing}) == [[5]]
    assert editor.read({"edited_rows": {0: {"x": "5x"}}, **nothing}) == [[5]]
    assert editor.errors == ["Row 1, x: “5x” is not a number. It still counts as 5."]


def test_a_new_row_is_no_mistake_before_anything_is_typed():
    editor = Editor([[1, 2]], ["x", "y"])
    assert editor.read({"edited_rows": {}, "added_rows": [{}], "deleted_rows": []}) == [[1, 2]]
    assert editor.errors == []

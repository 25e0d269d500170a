import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnlib import data
from nnlib.data import drawing
from nnlib.data.drawing import Stroke


def test_format_1_is_fixed():
    (stroke,) = drawing.decode("1.AQIA8Hg8")
    assert (stroke.tool, stroke.path.tolist()) == (1, [[0, 1], [0.5, 0.25]])
    assert drawing.encode([stroke]) == "1.AQIA8Hg8"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.AQIA8H", "damaged"),
        ("1.", "damaged"),
        ("1.é", "damaged"),
        ("2.AQ", "newer"),
        ("1." + "A" * 3000, "too large"),
    ],
)
def test_bad_drawings(text, cause):
    with pytest.raises(ValueError, match=cause):
        drawing.decode(text)


@given(st.text("ABCQg8_-", max_size=30))
def test_any_text_is_refused_or_stays_inside_the_picture(body):
    with contextlib.suppress(ValueError):
        assert all(
            ((each.path >= 0) & (each.path <= 1)).all() for each in drawing.decode(f"1.{body}")
        )


def test_add_erase_and_clear():
    dataset, bounds = data.Dataset([[0, 0], [1, 1]], [-1, 1]), (-3, -3, 3, 3)
    strokes = [Stroke(0, np.array([[0.75, 0.25]])), Stroke(drawing.ERASE, np.array([[0.5, 0.5]]))]
    drawn, origin = drawing.draw_points(dataset, drawing.encode(strokes), bounds)
    assert drawn.points.tolist() == [[1, 1], [1.5, -1.5]]
    assert (drawn.labels.tolist(), origin.tolist()) == ([1, -1], [1, -1])
    assert len(drawing.draw_points(dataset, drawing.CLEARED, bounds)[0]) == 0

"""A small picture of each dataset, for its button."""

from functools import cache
from urllib.parse import quote

import numpy as np

from nnlib.charts.palette import CLASS_COLOURS
from nnlib.classifier.view.boundary import colours_of
from nnlib.data.generators import SHAPES, generate

_SIDE, _POINTS = 40, 130


@cache
def thumbnail(shape: str) -> str:
    """As a data URL. It is sent with every run of the page, so it is kept short."""
    dataset = generate(shape, 2 * _POINTS if SHAPES[shape].regression else _POINTS)
    places = np.rint((dataset.points * (1, -1) / SHAPES[shape].reach + 1) * _SIDE / 2).astype(int)
    colours = colours_of(dataset)
    if dataset.regression:
        colours[np.abs(dataset.labels) < 0.25] = len(CLASS_COLOURS)
    dots = (
        (colour, "".join(f"M{x},{y}h0" for x, y in np.unique(places[colours == at], axis=0)))
        for at, colour in enumerate(CLASS_COLOURS)
    )
    paths = "".join(f"<path stroke='{colour}' d='{path}'/>" for colour, path in dots if path)
    picture = (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {_SIDE} {_SIDE}' "
        f"stroke-width='3.2' stroke-linecap='round'>{paths}</svg>"
    )
    return "data:image/svg+xml," + quote(picture, safe=" ,'=/:<>")

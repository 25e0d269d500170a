"""Maps of sand: the built-in ones, and what a viewer paints on them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from nnlib.car.world import HEIGHT, WIDTH
from nnlib.data import drawing as drawings
from nnlib.engine.compiler import kernel
from nnlib.errors import InputError

MAPS = {"open": "Open", "dunes": "Dunes", "road": "Road", "walls": "Walls"}
BOUNDS = (0.0, 0.0, float(WIDTH), float(HEIGHT))
BRUSH_RADIUS = 16
ERASER_RADIUS = drawings.ERASER_RADIUS * WIDTH

_DUNES = (220, 430, 50), (400, 300, 60), (580, 170, 50), (330, 120, 40), (500, 470, 45)
_ROAD = (20, 580), (200, 540), (300, 360), (500, 300), (580, 100), (780, 20)
_WALLS = ((260, 600), (260, 260)), ((540, 0), (540, 340))


def sand_map(name: str = "dunes", drawing: str = "") -> np.ndarray:
    """A built-in map with `drawing` painted on it: a new boolean array [600, 800], y up."""
    if name not in MAPS:
        raise InputError(f"Map must be one of: {', '.join(MAPS)}.")
    return painted(_built_in(name), drawing)


def random_map(seed: int) -> np.ndarray:
    """Seven round dunes, somewhere between the goals."""
    random, sand = np.random.RandomState(seed), sand_map("open")
    for x, y, radius in random.uniform((180, 100, 25), (620, 500, 55), (7, 3)).tolist():
        paint(sand, [(x, y)], radius, True)
    return sand


def painted(sand: np.ndarray, drawing: str) -> np.ndarray:
    sand = sand.copy()
    for stroke in drawings.decode(drawing):
        if stroke.tool == drawings.CLEAR:
            sand[:] = False
        elif stroke.tool == drawings.ERASE:
            paint(sand, stroke.within(BOUNDS).tolist(), ERASER_RADIUS, False)
        else:
            paint(sand, stroke.within(BOUNDS).tolist(), BRUSH_RADIUS, True)
    return sand


def paint(sand: np.ndarray, path: Sequence[Sequence[float]], radius: float, value: bool) -> None:
    """Set every pixel within `radius` of the line through `path`."""
    _paint(sand, np.array([*path[:1], *path], float).reshape(-1, 2), float(radius), value)


@kernel
def _paint(sand: np.ndarray, path: np.ndarray, radius: float, value: bool) -> None:
    """In float32, whose rounding decides the pixels at the rim of every link's sand."""
    single, (height, width) = np.float32, sand.shape
    for at in range(1, len(path)):
        x0, y0, x1, y1 = path[at - 1, 0], path[at - 1, 1], path[at, 0], path[at, 1]
        left, right = max(0, int(min(x0, x1) - radius)), min(width, int(max(x0, x1) + radius) + 1)
        bottom, top = max(0, int(min(y0, y1) - radius)), min(height, int(max(y0, y1) + radius) + 1)
        across, up, reach = single(x1 - x0), single(y1 - y0), single(radius**2)
        length = single((x1 - x0) ** 2 + (y1 - y0) ** 2 or 1.0)
        for row in range(bottom, top):
            for column in range(np.uint32(left), np.uint32(max(left, right))):  # so, vectorised
                x, y = single(column) - single(x0), single(row) - single(y0)
                along = min(max((x * across + y * up) / length, single(0)), single(1))
                x, y = x - along * across, y - along * up
                sand[row, column] = value if x * x + y * y <= reach else sand[row, column]


@cache
def _built_in(name: str) -> np.ndarray:
    sand = np.full((HEIGHT, WIDTH), name == "road")
    if name == "dunes":
        for x, y, radius in _DUNES:
            paint(sand, [(x, y)], radius, True)
    elif name == "road":
        paint(sand, _ROAD, 55, False)
    elif name == "walls":
        for wall in _WALLS:
            paint(sand, wall, 12, True)
    return sand

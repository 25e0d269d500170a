"""Made-up datasets in two dimensions, in random order. Those here lie inside about [-3, 3].

A shape is a function of (random, rows, classes, noise) that returns points and labels.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from nnlib.data import playground
from nnlib.data.dataset import Dataset
from nnlib.data.playground import Sample
from nnlib.errors import InputError

Sampler = Callable[[RandomState, int, int, float], Sample]


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _circle(random: RandomState, rows: int, classes: int) -> Sample:
    points = random.randn(rows, 2)
    return points, np.square(points).sum(axis=1) < 2


def _ring(random: RandomState, rows: int, classes: int) -> Sample:
    inner = random.randint(2, size=rows)
    radius = np.where(inner, random.uniform(0, 1.4, rows), random.uniform(2, 2.8, rows))
    return _polar(radius, random.uniform(0, 2 * np.pi, rows)), inner


def _xor(random: RandomState, rows: int, classes: int) -> Sample:
    signs = random.choice([-1, 1], (rows, 2))
    return signs * random.uniform(0.15, 2.8, (rows, 2)), signs[:, 0] != signs[:, 1]


def _clouds(random: RandomState, rows: int, classes: int) -> Sample:
    labels = random.randint(2, size=rows)
    return 0.5 * random.randn(rows, 2) + np.where(labels, 1.2, -1.2)[:, None], labels


def _many_clouds(random: RandomState, rows: int, classes: int) -> Sample:
    labels = random.randint(classes, size=rows)
    spread = min(0.45, 2.2 / classes)
    return _polar(2, 2 * np.pi * labels / classes) + spread * random.randn(rows, 2), labels


def _moons(random: RandomState, rows: int, classes: int) -> Sample:
    labels = random.randint(2, size=rows)
    upper = _polar(random.normal(1.7, 0.1, rows), random.uniform(0, np.pi, rows)) - (0.85, 0.4)
    return np.where(labels[:, None], upper, -upper), labels


def _spirals(random: RandomState, rows: int, classes: int) -> Sample:
    labels, along = random.randint(2, size=rows), random.uniform(0, 1, rows)
    return _polar(0.1 + 2.7 * along, 1.75 * 2 * np.pi * along + np.pi * labels), labels


def _plane(random: RandomState, rows: int, classes: int) -> Sample:
    points = random.uniform(-3, 3, (rows, 2))
    return points, points.sum(axis=1) / 6


def _hills(random: RandomState, rows: int, classes: int) -> Sample:
    points = random.uniform(-3, 3, (rows, 2))
    return points, np.cos(points[:, 0] * np.pi / 2) * np.sin(points[:, 1] * np.pi / 3)


def _straying(exact: Callable[[RandomState, int, int], Sample]) -> Sampler:
    """With noise that moves the points after they are labelled."""

    def sample(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
        points, labels = exact(random, rows, classes)
        return points + noise * random.randn(rows, 2), labels

    return sample


class Shape(NamedTuple):
    label: str
    sample: Sampler
    regression: bool = False
    reach: float = 3.0  # of its picture, each way from the origin


def _playground(label: str, sample: Sampler, regression: bool = False) -> Shape:
    return Shape(f"Playground's {label}", sample, regression, playground.REACH)


SHAPES = {
    "circle": Shape("Circle", _straying(_circle)),
    "ring": Shape("Ring", _straying(_ring)),
    "xor": Shape("XOR", _straying(_xor)),
    "clouds": Shape("Two clouds", _straying(_clouds)),
    "moons": Shape("Moons", _straying(_moons)),
    "spirals": Shape("Two spirals", _straying(_spirals)),
    "many_clouds": Shape("Many clouds", _straying(_many_clouds)),
    "plane": Shape("Plane (regression)", _straying(_plane), regression=True),
    "hills": Shape("Hills (regression)", _straying(_hills), regression=True),
    "playground_circle": _playground("circle", playground.circle),
    "playground_xor": _playground("XOR", playground.xor),
    "playground_gauss": _playground("clouds", playground.gauss),
    "playground_spiral": _playground("spirals", playground.spiral),
    "playground_plane": _playground("plane (regression)", playground.plane, regression=True),
    "playground_cones": _playground("cones (regression)", playground.cones, regression=True),
}


def generate(
    shape: str = "circle", rows: int = 600, noise: float = 0, seed: int = 2, classes: int = 3
) -> Dataset:
    """Only `many_clouds` has more than two classes."""
    if shape not in SHAPES:
        raise InputError(f"Dataset must be one of: {', '.join(SHAPES)}.")
    random, classes = RandomState(seed), classes if shape == "many_clouds" else 2
    points, labels = SHAPES[shape].sample(random, rows, classes, noise)
    if SHAPES[shape].regression:
        return Dataset(points, labels, label_name="value", regression=True)
    return Dataset(points, labels.astype(int), classes=range(classes))

"""TensorFlow Playground's datasets, inside [-6, 6] and in random order. Its +1 is class 1."""

import numpy as np
from numpy.random import RandomState

Sample = tuple[np.ndarray, np.ndarray]
REACH = 6.0


def _halves(random: RandomState, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Whether each row is in the first half, and its share of the way through its half."""
    order = random.permutation(rows)
    return order % 2 == 0, order // 2 / (rows / 2)


def _moved(random: RandomState, points: np.ndarray, most: float) -> np.ndarray:
    return points + random.uniform(-most, most, points.shape)


def _round(radius: np.ndarray, angle: np.ndarray) -> np.ndarray:
    return radius[:, None] * np.column_stack([np.sin(angle), np.cos(angle)])


def circle(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
    inner, _ = _halves(random, rows)
    radius = random.uniform(np.where(inner, 0, 3.5), np.where(inner, 2.5, 5))
    points = _round(radius, random.uniform(0, 2 * np.pi, rows))
    return points, np.hypot(*_moved(random, points, 5 * noise).T) < 2.5


def xor(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
    points = random.uniform(-5, 5, (rows, 2))
    points += np.copysign(0.3, points)
    return points, _moved(random, points, 5 * noise).prod(axis=1) >= 0


def gauss(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
    upper, _ = _halves(random, rows)
    centres = np.where(upper, 2, -2)[:, None]
    return centres + np.sqrt(0.5 + 7 * noise) * random.randn(rows, 2), upper


def spiral(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
    first, along = _halves(random, rows)
    points = _round(5 * along, 3.5 * np.pi * along + np.where(first, 0, np.pi))
    return _moved(random, points, noise), first


def plane(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
    points = random.uniform(-REACH, REACH, (rows, 2))
    return points, _moved(random, points, REACH * noise).sum(axis=1) / 10


def cones(random: RandomState, rows: int, classes: int, noise: float) -> Sample:
    points = random.uniform(-REACH, REACH, (rows, 2))
    peaks = np.array([(x, y) for y in (2.5, -2.5) for x in (-4, 0, 4)])
    distances = np.linalg.norm(_moved(random, points, REACH * noise)[:, None] - peaks, axis=2)
    signs = np.array([1, -1, 1, -1, 1, -1])[distances.argmin(axis=1)]
    return points, signs * (1 - distances.min(axis=1) / 2).clip(0)

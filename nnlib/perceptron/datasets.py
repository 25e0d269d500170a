"""The perceptron's own datasets, labelled +1 and -1."""

import numpy as np

from nnlib.data import Dataset

DATASETS = {
    "six": "The six points",
    "and": "AND",
    "or": "OR",
    "xor": "XOR",
    "clouds": "Clouds",
    "many": "Many coordinates",
    "target": "Hidden target line",
}

_SIX = (1, 1, 1), (2, -2, -1), (-1, -1.5, -1), (-2, -1, -1), (-2, 1, 1), (1.5, -0.5, 1)
_REACH = 2.9  # of the points that a target labels, so that they fill the picture
_GATES = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor}


def from_rows(rows: object) -> Dataset:
    """Rows of coordinates, each followed by its label."""
    table = np.array(rows, float)
    return Dataset(table[:, :-1], table[:, -1].astype(int), classes=(-1, 1))


def built_in(name: str, gap: float, coordinates: int, seed: int) -> Dataset:
    if name == "six":
        return from_rows(_SIX)
    if name in _GATES:
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
        return from_rows(np.column_stack([corners, np.where(_GATES[name](*corners.T), 1, -1)]))
    return _clouds(*((40, 2) if name == "clouds" else (200, coordinates)), gap, seed)


def hidden_target(coordinates: int, seed: int) -> np.ndarray:
    """The weights, bias first, of a random plane that passes near the middle of the points."""
    random = np.random.RandomState([seed, 0])
    normal = random.randn(coordinates)
    normal /= np.linalg.norm(normal)
    return np.concatenate([[random.uniform(-1, 1)], normal])


def labelled_by(target: np.ndarray, rows: int, seed: int, fresh: bool = False) -> Dataset:
    """Evenly scattered points. More rows add to the same ones, and `fresh` ones are others."""
    random = np.random.RandomState([seed, 2 if fresh else 1])
    points = random.uniform(-_REACH, _REACH, (rows, len(target) - 1)).round(2)
    return Dataset(points, np.where(points @ target[1:] + target[0] > 0, 1, -1), classes=(-1, 1))


def _clouds(rows: int, coordinates: int, gap: float, seed: int) -> Dataset:
    """One cloud cut by a random plane, with the halves then moved `gap` apart."""
    random = np.random.RandomState(seed)
    normal = random.randn(coordinates)
    normal /= np.linalg.norm(normal)
    points = random.uniform(-1.6, 1.6, (rows, coordinates))
    labels = np.where(points @ normal > 0, 1, -1)
    points += np.outer(labels * gap / 2 + 0.3, normal)
    return from_rows(np.column_stack([points.round(2), labels]))

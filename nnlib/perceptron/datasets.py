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
}

_SIX = (1, 1, 1), (2, -2, -1), (-1, -1.5, -1), (-2, -1, -1), (-2, 1, 1), (1.5, -0.5, 1)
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


def _clouds(rows: int, coordinates: int, gap: float, seed: int) -> Dataset:
    """One cloud cut by a random plane, with the halves then moved `gap` apart."""
    random = np.random.RandomState(seed)
    normal = random.randn(coordinates)
    normal /= np.linalg.norm(normal)
    points = random.uniform(-1.6, 1.6, (rows, coordinates))
    labels = np.where(points @ normal > 0, 1, -1)
    points += np.outer(labels * gap / 2 + 0.3, normal)
    return from_rows(np.column_stack([points.round(2), labels]))

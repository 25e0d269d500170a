"""A dataset as the perceptron meets it: a constant 1 before each point, and labels of +1 and -1."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nnlib.data import Dataset
from nnlib.data.drawing import Bounds, draw_points, is_cleared
from nnlib.data.packed import blocks
from nnlib.data.preparation import Scale, frame_around, split
from nnlib.errors import InputError
from nnlib.perceptron import datasets
from nnlib.perceptron.settings import Settings

TRAIN_SHARE = 0.75  # of a table's rows
REST = "the rest"  # the negative side, where it is several classes


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    signs: np.ndarray  # [rows]: +1 or -1
    side_names: tuple[str, str]  # what -1 and +1 stand for
    train: np.ndarray  # row numbers, in the fixed visiting order
    test: np.ndarray  # empty unless the data came from a table
    scale: Scale
    bounds: Bounds
    target: np.ndarray | None  # the hidden weights that labelled the points, if any did

    @property
    def coordinates(self) -> int:
        return self.dataset.points.shape[1]

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """[rows, 1 + coordinates], scaled."""
        inputs = np.ones((len(rows), 1 + self.coordinates))
        for part in blocks(*inputs.shape):
            inputs[part, 1:] = self.scale.apply(self.dataset.points[rows[part]])
        return inputs

    def in_own_units(self, weights: np.ndarray) -> np.ndarray:
        """Weights [..., 1 + coordinates] that do the same for unscaled points."""
        slopes, bias = self.scale.for_raw_inputs(weights[..., 1:], weights[..., 0])
        return np.concatenate([np.expand_dims(bias, -1), slopes], axis=-1)


@dataclass(frozen=True, eq=False)
class TrainingInputs:
    """Stands in for `problem.inputs(problem.train)`, where that would dwarf the packed table."""

    problem: Problem

    def __len__(self) -> int:
        return len(self.problem.train)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self[:]

    def __getitem__(self, key: Any) -> np.ndarray:
        rows = self.problem.train[key]
        return self.problem.inputs(rows.ravel()).reshape(*rows.shape, 1 + self.problem.coordinates)


def pose(settings: Settings, dataset: Dataset | None = None, positive: Any = None) -> Problem:
    """`positive` is the class that counts as +1: by default the last in sorted order."""
    target = None
    if dataset is None:
        dataset, target = _own_data(settings)
        bounds = _square_around(dataset.points)  # before the drawing, whose strokes refer to it
        if dataset.points.shape[1] == 2:
            dataset, _ = draw_points(dataset, settings.drawing, bounds)
            target = None if is_cleared(settings.drawing) else target
    else:
        measured = dataset.from_table and len(dataset)
        bounds = frame_around(dataset.points) if measured else _square_around(dataset.points)
    if dataset.regression:
        raise InputError("The perceptron needs classes, not values to predict.")

    classes = (-1, 1) if set(dataset.classes) <= {-1, 1} else dataset.classes
    positive = classes[-1] if positive is None else positive
    if positive not in classes:
        raise InputError(f"The positive class must be one of: {', '.join(map(str, classes))}.")
    others = [str(name) for name in classes if name != positive]
    side_names = others[0] if len(others) == 1 else REST, str(positive)

    train, test = np.arange(len(dataset)), np.arange(0)
    scale = Scale.none(dataset.points.shape[1])
    if dataset.from_table and len(dataset):
        train, test = split(dataset, TRAIN_SHARE, settings.seed)
        dataset = dataset.filled_from(train)
        scale = Scale.of(dataset.points[train]) if dataset.scaled else scale
    signs = np.where(dataset.labels == positive, 1.0, -1.0)
    if target is not None and positive == -1:
        target = -target
    return Problem(dataset, signs, side_names, train, test, scale, bounds, target)


def _own_data(settings: Settings) -> tuple[Dataset, np.ndarray | None]:
    """The settings' points, and their hidden target if they have one."""
    if settings.points:
        return datasets.from_rows(settings.points), None
    if settings.dataset == "target":
        target = datasets.hidden_target(settings.target_coordinates, settings.seed)
        return datasets.labelled_by(target, settings.target_points, settings.seed), target
    name, gap, coordinates = settings.dataset, settings.gap, settings.coordinates
    return datasets.built_in(name, gap, coordinates, settings.seed), None


def _square_around(points: np.ndarray) -> Bounds:
    """Centred on the origin, where the weight vector starts; sized so drawn points are round."""
    reach = 3.0 * max(1, np.ceil(np.abs(points[:, :2]).max(initial=0) / 3))
    return -reach, -reach, reach, reach

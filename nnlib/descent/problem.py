"""Points as the network meets them: split, ordered into batches, and scaled."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nnlib.data import Dataset
from nnlib.data.dataset import LARGEST, Split
from nnlib.data.drawing import Bounds, draw_points
from nnlib.data.preparation import Scale, frame_around
from nnlib.descent.curves import CURVES
from nnlib.descent.settings import Settings
from nnlib.engine.blueprint import Layer
from nnlib.errors import InputError
from nnlib.wording import count


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    train: np.ndarray  # row numbers, in the order in which batches take them
    test: np.ndarray  # those held out
    x_scale: Scale
    y_scale: Scale
    standardised: bool
    bounds: Bounds  # of the picture

    @property
    def x(self) -> np.ndarray:
        return self.dataset.points[:, 0]

    @property
    def y(self) -> np.ndarray:
        return self.dataset.labels

    @property
    def names(self) -> tuple[str, str]:
        return self.dataset.feature_names[0], self.dataset.label_name

    @cached_property
    def inputs(self) -> np.ndarray:
        """[training rows, 1], scaled."""
        return self.x_scale.apply(self.x[self.train, None])

    @cached_property
    def targets(self) -> np.ndarray:
        """[training rows, 1], scaled."""
        return self.y_scale.apply(self.y[self.train, None])

    def for_own_units(self, layers: list[Layer]) -> list[Layer]:
        """A network or a stack of them for scaled values, in float64 for the data's own."""
        layers = [Layer(weights.astype(float), biases.astype(float)) for weights, biases in layers]
        layers[0] = Layer(*self.x_scale.for_raw_inputs(*layers[0]))
        (weights, biases), (mean, spread) = layers[-1], self.y_scale
        return [*layers[:-1], Layer(weights * spread, biases * spread + mean)]

    def for_scaled_units(self, layers: list[Layer]) -> list[Layer]:
        layers = [Layer(*self.x_scale.for_scaled_inputs(*layers[0])), *layers[1:]]
        (weights, biases), (mean, spread) = layers[-1], self.y_scale
        return [*layers[:-1], Layer(weights / spread, (biases - mean) / spread)]


def pose(settings: Settings, dataset: Dataset | None = None) -> Problem:
    """The settings' own points, or the user's."""
    standardised = (
        settings.standardise or bool(settings.hidden) or (dataset is not None and dataset.scaled)
    )
    if dataset is None:
        dataset, bounds = _lesson_points(settings), CURVES[settings.dataset].bounds
    else:
        dataset = as_curve(dataset)
        bounds = frame_around(np.column_stack([dataset.points, dataset.labels]))

    train, test = dataset.split or _split(dataset, settings.train_share if settings.hidden else 1)
    x_scale, y_scale = (
        Scale.of(column[train]) if standardised and len(train) else Scale.none(1)
        for column in (dataset.points, dataset.labels[:, None])
    )
    return Problem(dataset, train, test, x_scale, y_scale, standardised, bounds)


def _split(dataset: Dataset, share: float) -> Split:
    """Held-out points are spread evenly along the input, so that they leave no wide gap."""
    rows = len(dataset)
    held = max(0, min(round(rows * (1 - share)), rows - 2))
    order = np.argsort(dataset.points[:, 0], kind="stable")
    places = 1 + ((np.arange(held) + 0.5) * (rows - 2) / max(1, held)).astype(int)
    return Split(np.random.RandomState(0).permutation(np.delete(order, places)), order[places])


def as_curve(dataset: Dataset) -> Dataset:
    """With its labels as values to predict, and without the rows that lack the input."""
    if (features := dataset.points.shape[1]) != 1:
        raise InputError(f"A curve has one input, but the data has {count(features, 'feature')}.")
    kept = ~dataset.gaps[:, 0]
    if not kept.any():
        raise InputError("The dataset has no rows.")
    if dataset.labels.dtype.kind not in "biuf":
        raise InputError(f"The column to predict, “{dataset.label_name}”, must hold numbers.")
    if np.abs(dataset.labels).max() > LARGEST:
        raise InputError(f"Every value to predict must be at most {LARGEST:g} in size.")
    places = kept.cumsum() - 1
    split = dataset.split and Split(*(places[rows[kept[rows]]] for rows in dataset.split))
    return Dataset(
        dataset.points[kept],
        dataset.labels[kept],
        feature_names=dataset.feature_names,
        label_name=dataset.label_name,
        split=split if split and len(split.train) else None,
        scaled=dataset.scaled,
        regression=True,
        from_table=True,
    )


def _lesson_points(settings: Settings) -> Dataset:
    curve = CURVES[settings.dataset]
    made = curve.sample(settings.points, settings.noise, settings.sample)
    one_class = Dataset(made, np.zeros(len(made), int))
    x, y = np.hsplit(draw_points(one_class, settings.drawing, curve.bounds)[0].points, 2)
    return Dataset(x, y[:, 0], feature_names=["x"], label_name="y", regression=True)

"""A dataset as the network meets it: split, turned into inputs, scaled, and given targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnlib.classifier.inputs import INPUTS, PLAIN, make_inputs
from nnlib.classifier.settings import MAX_CLASSES, Settings
from nnlib.data import Dataset
from nnlib.data.drawing import Bounds, draw_points
from nnlib.data.generators import SHAPES, generate
from nnlib.data.preparation import Scale, frame_around, split, target_scale
from nnlib.errors import InputError
from nnlib.wording import number

_FOR_REGRESSION = {"cross_entropy": "squared", "tanh_squared": "half_squared"}


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    train: np.ndarray  # row numbers, in the order in which batches take them
    test: np.ndarray
    derived: tuple[str, ...]  # the named inputs; empty when the features go in as they are
    scale: Scale
    target_scale: Scale  # of a table's values to predict; the network's outputs are in its units
    loss: str
    bounds: Bounds  # of the picture, over the first two features
    centre: np.ndarray  # [features]: where the picture holds the other features

    @property
    def outputs(self) -> int:
        return len(self.dataset.classes) if len(self.dataset.classes) > 2 else 1

    @property
    def input_names(self) -> list[str]:
        return self.names_of(self.derived) or [*self.dataset.feature_names]

    @property
    def offers_inputs(self) -> bool:
        """Whether the network can be given squares, a product or sines."""
        return self.dataset.points.shape[1] == 2

    def names_of(self, inputs: Sequence[str]) -> list[str]:
        names = self.dataset.feature_names
        return [INPUTS[name].format(x1=names[0], x2=names[1]) for name in inputs]

    @property
    def threshold(self) -> float:
        """Where a lone output changes from the first class to the second."""
        aims_at_0_and_1 = self.loss in ("squared", "half_squared") and not self.dataset.regression
        return 0.5 if aims_at_0_and_1 else 0

    @property
    def margin(self) -> float:
        """How far past the threshold an output must be to look sure."""
        if self.dataset.regression:
            return 1
        return {"cross_entropy": 4, "tanh_squared": 1}.get(self.loss, 0.5)

    @property
    def loss_unit(self) -> float:
        """Turns a loss on standardised values into one in the table's own units."""
        return float(self.target_scale.spread[0] ** 2)

    @property
    def judged_rows(self) -> np.ndarray:
        return self.test if len(self.test) else self.train

    def inputs(self, points: np.ndarray) -> np.ndarray:
        """[rows, features] in the user's units to the network's [rows, inputs]."""
        return self.scale.apply(self.unscaled_inputs(points))

    def unscaled_inputs(self, points: np.ndarray) -> np.ndarray:
        return _unscaled_inputs(points, self.derived)

    def targets(self, rows: np.ndarray) -> np.ndarray:
        """[rows, outputs]"""
        if self.dataset.regression:
            return self.target_scale.apply(self.dataset.labels[rows, None])
        index = self.dataset.class_index[rows, None]
        wanted = (index == np.arange(self.outputs) if self.outputs > 1 else index).astype(float)
        return 2 * wanted - 1 if self.loss == "tanh_squared" else wanted

    def predicted(self, outputs: np.ndarray) -> np.ndarray:
        """The class numbers [..., rows] that outputs [..., outputs, rows] stand for."""
        if self.outputs > 1:
            return outputs.argmax(axis=-2)
        return (outputs[..., 0, :] > self.threshold).astype(int)

    def answers(self, outputs: np.ndarray) -> np.ndarray:
        """The labels, or values in their own units, [rows] for outputs [outputs, rows]."""
        if self.dataset.regression:
            return outputs[0] * self.target_scale.spread + self.target_scale.mean
        return np.array(self.dataset.classes).take(self.predicted(outputs), mode="clip")

    @property
    def halves(self) -> list[str]:
        """What the two colours mean in a regression."""
        return [f"{side} {number(self.target_scale.mean[0])}" for side in ("below", "above")]

    @property
    def rule(self) -> str:
        """How outputs become a class."""
        if self.outputs > 1:
            return "the highest output"
        return f"whether the output is above {self.threshold}"

    def leads(self, outputs: np.ndarray) -> np.ndarray:
        """How far each output [..., outputs, rows] is ahead of its best rival, squashed to ±1."""
        outputs = np.where(np.isnan(outputs), 0, outputs).clip(-1e30, 1e30)
        if self.dataset.regression:
            return outputs.clip(-1, 1)
        rival = self.threshold
        if self.outputs > 1:
            best = outputs.max(axis=-2, keepdims=True)
            second = np.where(outputs < best, outputs, -np.inf).max(axis=-2, keepdims=True)
            rival = np.where(outputs < best, best, second)
        return np.tanh((outputs - rival) / self.margin)

    @property
    def picture_note(self) -> str:
        """What a flat picture can show of more than two features."""
        if len(self.dataset.feature_names) <= 2:
            return ""
        return (
            "The colours are one slice, with the other inputs at their training means, "
            "so a point may sit on the wrong colour."
        )

    def grid(self, size: int) -> np.ndarray:
        """Points [size * size, features] across the picture, in rows from the bottom left."""
        left, bottom, right, top = self.bounds
        points = np.tile(self.centre, (size * size, 1))
        across, up = np.meshgrid(np.linspace(left, right, size), np.linspace(bottom, top, size))
        points[:, :2] = np.column_stack([across.ravel(), up.ravel()])[:, : len(self.centre)]
        return points


def pose(settings: Settings, dataset: Dataset | None = None) -> Problem:
    """The settings' own dataset as it is, or the user's shuffled, stratified and scaled."""
    measured = dataset is not None
    if dataset is None:
        dataset, origin = draw_points(_generated(settings), settings.drawing, _frame(settings))
        train, test = _lesson_split(origin, round(settings.points * settings.train_share))
    else:
        if not len(dataset):
            raise InputError("The dataset has no rows.")
        if len(dataset.classes) > MAX_CLASSES:
            raise InputError(
                f"The labels name {len(dataset.classes):,} classes; the limit is {MAX_CLASSES}."
            )
        train, test = split(dataset, settings.train_share, settings.sample)
        dataset = dataset.filled_from(train)

    points = dataset.points
    derived = settings.inputs if points.shape[1] == 2 and settings.inputs != PLAIN else ()
    inputs = _unscaled_inputs(points[train], derived)
    return Problem(
        dataset=dataset,
        train=train,
        test=test,
        derived=derived,
        scale=Scale.of(inputs) if measured and dataset.scaled else Scale.none(inputs.shape[1]),
        target_scale=target_scale(dataset, train),
        loss=_FOR_REGRESSION.get(settings.loss, settings.loss)
        if dataset.regression
        else settings.loss,
        bounds=frame_around(points) if measured else _frame(settings),
        centre=points[train].mean(axis=0) if measured else np.zeros(2),
    )


def _generated(settings: Settings) -> Dataset:
    made = generate(
        settings.dataset, settings.points, settings.noise, settings.sample, settings.classes
    )
    if made.regression or not settings.added_classes:
        return made
    classes = min(MAX_CLASSES, len(made.classes) + settings.added_classes)
    return Dataset(made.points, made.labels, classes=range(classes))


def _frame(settings: Settings) -> Bounds:
    reach = SHAPES[settings.dataset].reach
    return -reach, -reach, reach, reach


def _lesson_split(origin: np.ndarray, trained: int) -> tuple[np.ndarray, np.ndarray]:
    """The first rows train, as in the recipe. So do drawn points, mixed in to keep batches fair."""
    train = np.flatnonzero(origin < trained)
    if (origin < 0).any():
        train = np.random.RandomState(0).permutation(train)
    return train, np.flatnonzero(origin >= trained)


def _unscaled_inputs(points: np.ndarray, derived: tuple[str, ...]) -> np.ndarray:
    return make_inputs(points, derived, np) if derived else points

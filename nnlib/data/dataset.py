"""Labelled points: what the perceptron and the classifier learn from."""

import copy
import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib.data.packed import Packed, blocks
from nnlib.errors import InputError
from nnlib.wording import count

LARGEST = 1e30
_SUMMED_AT_ONCE = 16  # features


class Column(NamedTuple):
    """A column of a table, as a network takes it in: one number, or a 0 or 1 for each category."""

    name: str
    categories: tuple[str, ...] = ()
    unit: str = ""

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} = {self.categories[at]}" for at in self._marked] or [self.name]

    def encode(self, values: np.ndarray) -> np.ndarray:
        """Numbers, or places among the categories, [rows] to [rows, features]. NaN stays NaN."""
        values = values[:, None]
        if not self.categories:
            return values
        return np.where(np.isnan(values), np.nan, values == self._marked)

    def decode(self, features: np.ndarray) -> np.ndarray:
        """What the cells held, [rows]. A gap is NaN among numbers, and empty among categories."""
        if not self.categories:
            return features[:, 0]
        places = np.nan_to_num(features @ self._marked, nan=-1).astype(int)
        return np.array([*self.categories, ""])[places]

    @property
    def _marked(self) -> np.ndarray:
        """The categories that have a feature. One feature tells two apart."""
        return np.arange(1 if len(self.categories) == 2 else 0, len(self.categories))


class Split(NamedTuple):
    train: np.ndarray  # row numbers, in the order in which training takes them
    test: np.ndarray


class Dataset:
    """`points` [rows, features] and their `labels` [rows], both read-only.

    Labels are numbers or text. They name classes, which are sorted unless `classes` gives their
    order; with `regression=True` they are values to predict, and there are no classes.
    `from_table` marks measurements in any units, which even the perceptron splits and scales.

    A table's `columns` say what the features were made from. With them a point may hold NaN, which
    `gaps` then marks. `points` holds `fills` there if they are given, and otherwise the feature's
    mean, which `filled_from` narrows to the training rows. A downloaded data file also brings its
    `split`, and whether it was `scaled`.
    """

    def __init__(
        self,
        points: ArrayLike | Packed,
        labels: ArrayLike,
        *,
        feature_names: Sequence[str] = (),
        label_name: str = "label",
        classes: Sequence[Any] = (),
        regression: bool = False,
        from_table: bool = False,
        columns: Sequence[Column] = (),
        label_unit: str = "",
        fills: np.ndarray | None = None,
        split: Split | None = None,
        scaled: bool = True,
    ) -> None:
        try:
            given: Any = (
                points if isinstance(points, Packed) else _frozen(np.array(points, dtype=float))
            )
            self.points: np.ndarray = given
            self.labels = np.array(labels, dtype=float if regression else None)
        except (TypeError, ValueError):
            raise InputError("Points must be rows of numbers, all of the same length.") from None
        if regression and self.points.ndim == 1:  # a curve's one input
            self.points = self.points[:, None]
        if self.points.ndim != 2 or self.points.shape[1] == 0:
            raise InputError("Points must be rows of numbers, all of the same length.")
        if self.labels.shape != (len(self.points),):
            raise InputError("There must be one label for each point.")
        self.gaps, self.fills = np.concatenate([*map(np.isnan, self._blocks())]), fills
        if columns and self.gaps.any():
            self.points = _filled(self.points, self.gaps, self.fills_from(np.arange(len(self))))
        if not all((np.abs(block) <= LARGEST).all() for block in self._blocks()):
            raise InputError(
                f"Every coordinate must be a finite number, at most {LARGEST:g} in size."
            )
        if self.labels.dtype == object:
            self.labels = self.labels.astype(str)
        if self.labels.dtype.kind == "f" and not np.isfinite(self.labels).all():
            raise InputError("Every label must be text or a finite number.")
        self.labels.flags.writeable = False

        features = self.points.shape[1]
        made = tuple(name for column in columns for name in column.feature_names)
        self.feature_names = (
            made or tuple(feature_names) or tuple(f"x{i + 1}" for i in range(features))
        )
        if len(self.feature_names) != features:
            raise InputError("There must be one feature name for each coordinate.")
        self.columns = tuple(columns) or tuple(map(Column, self.feature_names))
        self.label_name, self.label_unit = label_name, label_unit
        self.split, self.scaled = split, scaled
        self.regression, self.from_table = regression, from_table
        present = [] if regression else np.unique(self.labels).tolist()
        self.classes: tuple[Any, ...] = tuple(classes) or tuple(present)
        if not set(present) <= set(self.classes):
            raise InputError("Every label must be one of the classes.")

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, features={self.feature_names}, classes={self.classes})"

    @property
    def headline(self) -> str:
        return f"Predicting {self.label_name} from {count(len(self.columns), 'column')}."

    @property
    def is_measured(self) -> bool:
        """Whether it is a user's own table, and not a lesson's points that came back as one."""
        return self.from_table and self.scaled

    @cached_property
    def class_index(self) -> np.ndarray:
        """Each label's position in `classes`, [rows]."""
        order = np.argsort(self.classes)
        return order[np.searchsorted(np.array(self.classes)[order], self.labels)]

    @cached_property
    def fingerprint(self) -> str:
        """Equal only for datasets with equal contents, so it can key a shared cache."""
        label = self.label_name, self.label_unit, self.labels.dtype
        facts = self, label, self.columns, self.from_table, self.scaled, self.fills is None
        digest = hashlib.sha256(repr(facts).encode())
        digest.update(b"%d:" % self.points.size)
        for block in self._blocks():
            digest.update(block.tobytes())
        for array in self.labels, self.gaps, *(self.split or ()):
            digest.update(b"%d:" % array.size + array.tobytes())
        return digest.hexdigest()

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each column's features are."""
        ends = np.cumsum([len(column.feature_names) for column in self.columns]).tolist()
        places = zip(self.columns, [0, *ends[:-1]], ends, strict=True)
        return {column.name: slice(start, end) for column, start, end in places}

    def cells(self, rows: slice = slice(None)) -> Iterator[tuple[str, np.ndarray]]:
        """Each column's name and values [rows], with its gaps unfilled."""
        for column in self.columns:
            place = rows, self.spans[column.name]
            yield column.name, column.decode(np.where(self.gaps[place], np.nan, self.points[place]))

    def fills_from(self, rows: np.ndarray) -> np.ndarray:
        """[features]: each one's mean over `rows`. For a category, that is its share of them."""
        if self.fills is not None:
            return self.fills
        # No span is a lone feature among others, since NumPy would sum that in another order.
        starts = range(_SUMMED_AT_ONCE, self.points.shape[1] - 1, _SUMMED_AT_ONCE)
        means = []
        for span in map(slice, [0, *starts], [*starts, None]):
            known = ~self.gaps[rows, span]
            totals = np.where(known, self.points[rows, span], 0).sum(axis=0)
            means.append(totals / known.sum(axis=0).clip(1))
        return np.concatenate(means)

    def filled_from(self, rows: np.ndarray) -> "Dataset":
        """With gaps filled from these rows alone, so that no test row shapes the training."""
        return self._refilled(self.fills, rows) if self.gaps.any() else self

    def filled_with(self, fills: np.ndarray) -> "Dataset":
        """With a saved model's values [features] in the gaps."""
        return self._refilled(fills, np.arange(0))

    def _refilled(self, fills: np.ndarray | None, rows: np.ndarray) -> "Dataset":
        other = copy.copy(self)
        vars(other).pop("fingerprint", None)
        other.fills = fills
        other.points = _filled(self.points, self.gaps, other.fills_from(rows))
        return other

    def _blocks(self) -> Iterator[np.ndarray]:
        return (self.points[rows] for rows in blocks(*self.points.shape))

    def with_rows(self, points: ArrayLike, labels: ArrayLike) -> "Dataset":
        """Other rows under the same names and classes."""
        return Dataset(
            points,
            labels,
            feature_names=self.feature_names,
            label_name=self.label_name,
            classes=self.classes,
            regression=self.regression,
            from_table=self.from_table,
        )

    def sample_rows(self, most: int) -> np.ndarray:
        """The sorted indices of at most `most` rows, the same each time, for drawing."""
        if len(self) <= most:
            return np.arange(len(self))
        return np.sort(np.random.RandomState(0).choice(len(self), most, replace=False))


def _filled(points: np.ndarray, gaps: np.ndarray, fills: np.ndarray) -> Any:
    if isinstance(points, Packed):
        return points.filled(fills)
    return _frozen(np.where(gaps, fills, points))


def _frozen(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array

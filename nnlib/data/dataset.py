"""Labelled points: what the perceptron and the classifier learn from."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlib.errors import InputError

LARGEST = 1e30


class Dataset:
    """`points` [rows, features] and their `labels` [rows], both read-only.

    Labels are numbers or text. They name classes, which are sorted unless `classes` gives their
    order; with `regression=True` they are values to predict, and there are no classes.
    `from_table` marks measurements in any units, which even the perceptron splits and scales.
    """

    def __init__(
        self,
        points: ArrayLike,
        labels: ArrayLike,
        *,
        feature_names: Sequence[str] = (),
        label_name: str = "label",
        classes: Sequence[Any] = (),
        regression: bool = False,
        from_table: bool = False,
    ) -> None:
        try:
            self.points = np.array(points, dtype=float)
            self.labels = np.array(labels, dtype=float if regression else None)
        except (TypeError, ValueError):
            raise InputError("Points must be rows of numbers, all of the same length.") from None
        if regression and self.points.ndim == 1:  # a curve's one input
            self.points = self.points[:, None]
        if self.points.ndim != 2 or self.points.shape[1] == 0:
            raise InputError("Points must be rows of numbers, all of the same length.")
        if self.labels.shape != (len(self.points),):
            raise InputError("There must be one label for each point.")
        if not (np.abs(self.points) <= LARGEST).all():
            raise InputError(
                f"Every coordinate must be a finite number, at most {LARGEST:g} in size."
            )
        if self.labels.dtype == object:
            self.labels = self.labels.astype(str)
        if self.labels.dtype.kind == "f" and not np.isfinite(self.labels).all():
            raise InputError("Every label must be text or a finite number.")
        self.points.flags.writeable = self.labels.flags.writeable = False

        features = self.points.shape[1]
        self.feature_names = tuple(feature_names) or tuple(f"x{i + 1}" for i in range(features))
        if len(self.feature_names) != features:
            raise InputError("There must be one feature name for each coordinate.")
        self.label_name = label_name
        self.regression, self.from_table = regression, from_table
        present = [] if regression else np.unique(self.labels).tolist()
        self.classes: tuple[Any, ...] = tuple(classes) or tuple(present)
        if not set(present) <= set(self.classes):
            raise InputError("Every label must be one of the classes.")

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return f"Dataset({len(self)} rows, features={self.feature_names}, classes={self.classes})"

    @cached_property
    def class_index(self) -> np.ndarray:
        """Each label's position in `classes`, [rows]."""
        order = np.argsort(self.classes)
        return order[np.searchsorted(np.array(self.classes)[order], self.labels)]

    @cached_property
    def fingerprint(self) -> str:
        """Equal only for datasets with equal contents, so it can key a shared cache."""
        digest = hashlib.sha256(
            f"{self!r}{self.label_name!r}{self.labels.dtype}{self.from_table}".encode()
        )
        digest.update(self.points.tobytes())
        digest.update(self.labels.tobytes())
        return digest.hexdigest()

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

"""Readying measured data: a fair split, a common scale, and a frame to draw it in."""

from typing import NamedTuple

import numpy as np

from nnlib.data.dataset import Dataset, Split
from nnlib.data.drawing import Bounds


def split(dataset: Dataset, train_share: float, seed: int) -> Split:
    """Shuffled training and test rows, with each class shared out alike and always trained on."""
    if dataset.split:
        return dataset.split
    order = np.random.RandomState(seed).permutation(len(dataset))
    groups = np.zeros(len(order), int) if dataset.regression else dataset.class_index[order]
    in_training = np.zeros(len(order), bool)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        in_training[members[: max(1, round(len(members) * train_share))]] = True
    return Split(order[in_training], order[~in_training])


class Scale(NamedTuple):
    """Standardises columns, and converts an outer layer's weights between the two units."""

    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> "Scale":
        varies = rows.min(axis=0) < rows.max(axis=0)
        spread = rows.std(axis=0)
        return cls(rows.mean(axis=0), np.where(varies & (spread > 0), spread, 1))

    @classmethod
    def none(cls, columns: int) -> "Scale":
        return cls(np.zeros(columns), np.ones(columns))

    def apply(self, rows: np.ndarray) -> np.ndarray:
        scaled = np.array(rows, float)  # the only copy, which matters for a large table
        scaled -= self.mean
        scaled /= self.spread
        return scaled

    def for_raw_inputs(self, weights: np.ndarray, biases: np.ndarray) -> tuple:
        raw = weights / self.spread
        return raw, biases - raw @ self.mean

    def for_scaled_inputs(self, weights: np.ndarray, biases: np.ndarray) -> tuple:
        return weights * self.spread, biases + weights @ self.mean

    def for_raw_outputs(self, weights: np.ndarray, biases: np.ndarray) -> tuple:
        return weights * self.spread[:, None], biases * self.spread + self.mean

    def for_scaled_outputs(self, weights: np.ndarray, biases: np.ndarray) -> tuple:
        return weights / self.spread[:, None], (biases - self.mean) / self.spread


def target_scale(dataset: Dataset, train: np.ndarray) -> Scale:
    """A table's values to predict are standardised too: prices would swamp any learning rate."""
    if dataset.regression and dataset.is_measured:
        return Scale.of(dataset.labels[train, None])
    return Scale.none(1)


def guessing(labels: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    """The accuracy of always naming the commonest training label: in the test, if there is one."""
    names, rows = np.unique(labels[train], return_counts=True)
    return float(np.mean(labels[test if len(test) else train] == names[rows.argmax()]))


def frame_around(points: np.ndarray) -> Bounds:
    """Bounds that hold the first two columns with a margin. A missing column counts as zeros."""
    plane = on_plane(points)
    low, high = plane.min(axis=0), plane.max(axis=0)
    margin = np.where(high > low, 0.08 * (high - low), np.maximum(1, 0.08 * abs(high)))
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return left, bottom, right, top


def on_plane(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points[:, :2], np.zeros(len(points))])[:, :2]

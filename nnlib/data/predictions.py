"""A user's table, with a model's answer beside every row."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from nnlib.data.dataset import Dataset
from nnlib.data.export import PREDICTED, USED_FOR, Column, csv_in_parts, inert
from nnlib.data.packed import blocks

if TYPE_CHECKING:
    from nnlib.data.tables import Table


def predictions_csv(
    table: "Table", dataset: Dataset, train: np.ndarray, predict: Callable[[np.ndarray], np.ndarray]
) -> bytes:
    """Every cell as it was written. `predict` learnt from the `train` rows of `dataset`.

    A row with no label gets a prediction too. There, a cell that does not fit counts as a gap.
    """
    points, fills = table.points(dataset.columns, strict=False), dataset.fills_from(train)
    used = np.flatnonzero(table.usable(dataset.label_name, dataset.spans))
    part = np.full(len(points), "left out")
    part[used] = "test"
    part[used[train]] = "train"

    def columns(rows: slice) -> list[Column]:
        gaps = np.isnan(given := points[rows])
        answers = predict(np.where(gaps, fills, given)).astype(str)
        cells = [(name, _inert(table.cells[name].array[rows].tolist())) for name in table.names]
        predicted = np.where(gaps.all(axis=1), "", answers)
        return [*cells, (USED_FOR, part[rows]), (PREDICTED + dataset.label_name, predicted)]

    return csv_in_parts(map(columns, blocks(len(points), max(len(table.names), points.shape[1]))))


def _inert(texts: list[str]) -> np.ndarray:
    written = {text: inert(text) for text in set(texts)}
    return np.array([written[text] for text in texts], object)

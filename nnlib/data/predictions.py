"""A user's table, with a model's answer beside every row."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from nnlib.data.dataset import Dataset
from nnlib.data.export import PREDICTED, USED_FOR, inert, to_csv

if TYPE_CHECKING:
    from nnlib.data.tables import Table


def predictions_csv(
    table: "Table", dataset: Dataset, train: np.ndarray, predict: Callable[[np.ndarray], np.ndarray]
) -> bytes:
    """Every cell as it was written. `predict` learnt from the `train` rows of `dataset`.

    A row with no label gets a prediction too. There, a cell that does not fit counts as a gap.
    """
    points = table.points(dataset.columns, strict=False)
    gaps = np.isnan(points)
    answers = predict(np.where(gaps, dataset.fills_from(train), points))
    used = np.flatnonzero(table.usable(dataset.label_name, dataset.spans))
    part = np.full(len(points), "left out")
    part[used] = "test"
    part[used[train]] = "train"
    cells = [
        (str(name), np.array([inert(text) for text in column.tolist()], object))
        for name, column in table.cells.items()
    ]
    predicted = np.where(gaps.all(axis=1), "", answers.astype(str))
    return to_csv([*cells, (USED_FOR, part), (PREDICTED + dataset.label_name, predicted)])

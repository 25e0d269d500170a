"""What the stage says of a user's table at every step."""

import numpy as np

from nnlib.data import Dataset
from nnlib.data.preparation import guessing
from nnlib.stage.scene import Readout
from nnlib.wording import percent


def task_readouts(
    dataset: Dataset, classes: np.ndarray | None, train: np.ndarray, test: np.ndarray, frames: int
) -> list[Readout]:
    """What is predicted, and the score to beat. `classes` [rows] is None for values to predict."""
    if not dataset.from_table or not len(train):
        return []
    if classes is None:
        guess = "Guessing the mean explains 0%."
    else:
        guess = f"Guessing gives {percent(guessing(classes, train, test), 1)}."
    return [Readout(dataset.headline, [guess] * frames, small=True, vital=True)]

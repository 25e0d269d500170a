"""Recognise a data file that a lesson wrote, so that nothing about it has to be guessed."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from nnlib.data import numerals
from nnlib.data.dataset import Split
from nnlib.data.export import ORDER, PART, REGRESSION, UNSCALED

_PART = re.compile(rf"{PART}( \({UNSCALED}\))?( \({REGRESSION}\))?")


class Download(NamedTuple):
    tested: np.ndarray  # [rows]
    order: np.ndarray  # [rows]
    scaled: bool
    regression: bool | None  # the first release did not say

    def split(self, kept: np.ndarray) -> Split | None:
        rows = np.argsort(self.order[kept], kind="stable")
        tested = self.tested[kept][rows]
        return None if tested.all() else Split(rows[~tested], rows[tested])


def recognise(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str], Download] | None:
    """The data rows and names, without the columns that only record the split."""
    if len(cells) < 2 or cells.shape[1] < 3:
        return None
    names, body = cells.iloc[0].tolist(), cells.iloc[1:]
    notes, part = _PART.fullmatch(names[-2]), body.iloc[:, -2]
    if not notes or not part.isin(["train", "test"]).all():
        return None
    if names[-3] == ORDER and len(names) > 3:
        features, regression = len(names) - 3, bool(notes[2])
        order = numerals.parse(body.iloc[:, -3], ".")
    else:
        features, regression = len(names) - 2, None
        order = np.random.RandomState(0).permutation(len(body))
    download = Download((part == "test").to_numpy(), order, not notes[1], regression)
    kept = [*range(features), -1]
    return body.iloc[:, kept], [names[at].removeprefix("'") for at in kept], download

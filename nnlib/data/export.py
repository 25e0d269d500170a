"""Tables as CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from nnlib.data.dataset import Dataset

Column = tuple[str, Sequence | np.ndarray]

# A data file ends with these two columns and then the label. The heading of the second notes what
# the cells could not tell.
ORDER, PART = "order", "part"
UNSCALED, REGRESSION = "unscaled", "regression"
USED_FOR, PREDICTED = "used for", "predicted "  # the two columns that end a file of predictions

_FORMULA = re.compile(r"\s*[-+=@]|[\t\r']")  # an apostrophe too, so that one can always come off
_NUMBER_LIKE = re.compile(r"[-+−.,]*\d[-+−\d.,eE '’]*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def to_csv(columns: Iterable[Column]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. NaN becomes an empty cell."""
    names, arrays = zip(*columns, strict=True)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, names))
    for start in range(0, len(arrays[0]), 5_000):
        parts = (_cells(np.asarray(array[start : start + 5_000])) for array in arrays)
        writer.writerows(zip(*parts, strict=True))
    return text.getvalue().encode("utf-8-sig")


def dataset_csv(
    dataset: Dataset, test_rows: np.ndarray, train_rows: np.ndarray | None = None
) -> bytes:
    """A file that reads back to the same dataset and split. Training takes `train_rows` in turn."""
    if train_rows is None:
        train_rows = np.setdiff1d(np.arange(len(dataset)), test_rows)
    part = np.full(len(dataset), "train")
    part[test_rows] = "test"
    order = np.argsort(np.concatenate([train_rows, test_rows])) + 1
    notes = {UNSCALED: not dataset.is_measured, REGRESSION: dataset.regression}
    heading = " ".join([PART, *(f"({note})" for note, holds in notes.items() if holds)])
    features = [(name, _kept_as_text(values)) for name, values in dataset.cells()]
    return to_csv(
        [*features, (ORDER, order), (heading, part), (dataset.label_name, dataset.labels)]
    )


def _kept_as_text(values: np.ndarray) -> np.ndarray:
    """Categories such as 1, 2 and 3 must not come back as numbers."""
    if values.dtype.kind != "U":
        return values
    texts = values.tolist()
    cells = {text: f"'{text}" if _NUMBER_LIKE.fullmatch(text) else inert(text) for text in {*texts}}
    return np.array([cells[text] for text in texts], object)


def _cells(values: np.ndarray) -> list:
    if values.dtype.kind == "U":
        return [inert(value) for value in values.tolist()]
    return [value if value == value else "" for value in values.tolist()]


def inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text

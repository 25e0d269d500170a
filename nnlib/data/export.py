"""Tables as CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from nnlib.data.dataset import Dataset
from nnlib.data.packed import blocks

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
    whole = list(columns)
    parts = blocks(len(whole[0][1]), len(whole))
    return csv_in_parts([(name, values[rows]) for name, values in whole] for rows in parts)


def csv_in_parts(parts: Iterable[Sequence[Column]]) -> bytes:
    """The same from a few rows at a time, so that nothing but the file is ever whole."""
    file = io.BytesIO()
    for part in parts:
        names, arrays = zip(*part, strict=True)
        text = io.StringIO()
        writer = csv.writer(text)
        if not file.tell():
            text.write("\N{BYTE ORDER MARK}")
            writer.writerow(map(inert, names))
        writer.writerows(zip(*(_cells(np.asarray(array)) for array in arrays), strict=True))
        file.write(text.getvalue().encode())
    return file.getvalue()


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
    return csv_in_parts(
        [
            *((name, _kept_as_text(values)) for name, values in dataset.cells(rows)),
            (ORDER, order[rows]),
            (heading, part[rows]),
            (dataset.label_name, dataset.labels[rows]),
        ]
        for rows in blocks(len(dataset), len(dataset.columns))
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

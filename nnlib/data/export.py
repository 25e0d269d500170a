"""Tables as CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from nnlib.data.dataset import Dataset

Column = tuple[str, Sequence | np.ndarray]

_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def to_csv(columns: Iterable[Column]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs. NaN becomes an empty cell."""
    names, arrays = zip(*columns, strict=True)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, names))
    for start in range(0, len(arrays[0]), 5_000):
        parts = (_cells(np.asarray(array[start : start + 5_000])) for array in arrays)
        writer.writerows(zip(*parts, strict=True))
    return text.getvalue().encode("utf-8-sig")


def dataset_csv(dataset: Dataset, test_rows: np.ndarray) -> bytes:
    part = np.full(len(dataset), "train")
    part[test_rows] = "test"
    features = zip(dataset.feature_names, dataset.points.T, strict=True)
    return to_csv([*features, ("part", part), (dataset.label_name, dataset.labels)])


def _cells(values: np.ndarray) -> list:
    if values.dtype.kind == "U":
        return [_inert(value) for value in values.tolist()]
    return [value if value == value else "" for value in values.tolist()]


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text

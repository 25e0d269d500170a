"""A table's points in few bytes: as float64, digits and categories would dwarf their file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

_VALUES_AT_ONCE = 100_000
_FEATURES_AT_ONCE = 16


class Feature(NamedTuple):
    values: np.ndarray  # each different one, or without `codes` one for each row
    codes: np.ndarray | None = None  # [rows]: places in `values`


@dataclass(frozen=True, eq=False)
class Packed:
    """Stands in for a read-only float64 array [rows, features]. Indexing it gives a real one."""

    rows: int
    features: tuple[Feature, ...]
    fills: np.ndarray | None = None  # [features], shown in place of NaN

    ndim = 2

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, len(self.features)

    @property
    def size(self) -> int:
        return self.rows * len(self.features)

    def __len__(self) -> int:
        return self.rows

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self[:].astype(dtype or float, copy=False)

    def __getitem__(self, key: Any) -> np.ndarray:
        rows, across = key if isinstance(key, tuple) else (key, slice(None))
        wanted = np.arange(len(self.features))[across]
        points = np.empty((*np.arange(self.rows)[rows].shape, wanted.size))
        for start in range(0, wanted.size, _FEATURES_AT_ONCE):
            span = slice(start, start + _FEATURES_AT_ONCE)
            some = [self._feature(at, rows) for at in wanted.ravel()[span]]
            points[..., span] = np.transpose(some)
        return points if wanted.ndim else points[..., 0]

    def filled(self, fills: np.ndarray) -> "Packed":
        return replace(self, fills=fills)

    def _feature(self, at: int, rows: Any) -> np.ndarray:
        values, codes = self.features[at]
        found = values[rows] if codes is None else values.take(codes[rows])
        return found if self.fills is None else np.where(np.isnan(found), self.fills[at], found)


def coded(values: np.ndarray) -> Feature:
    """In whichever form is the smaller. Values are told apart by their bits, so none changes."""
    kinds, codes = np.unique(values.view(np.int64), return_inverse=True)
    codes = codes.astype(np.min_scalar_type(len(kinds)))
    if kinds.nbytes + codes.nbytes < values.nbytes:
        return Feature(kinds.view(float), codes)
    return Feature(values)


def blocks(length: int, width: int) -> Iterable[slice]:
    """Slices of `length` lines of `width` values each, small enough to unpack. At least one."""
    step = max(1, _VALUES_AT_ONCE // max(1, width))
    return (slice(start, start + step) for start in range(0, max(1, length), step))

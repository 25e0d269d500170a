"""All that a saved model must know of its table, to take in another table or one typed row."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from nnlib.data.dataset import LARGEST, Column, Dataset
from nnlib.data.preparation import Scale, target_scale
from nnlib.errors import InputError

if TYPE_CHECKING:
    from nnlib.data.tables import Table

_Spread = Annotated[float, Field(gt=0)]


class Preparation(BaseModel):
    """`fills`, `mean` and `spread` have a number for each feature, from the training rows."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    columns: Annotated[tuple[Column, ...], Field(min_length=1)]
    fills: tuple[Annotated[float, Field(ge=-LARGEST, le=LARGEST)], ...]
    mean: tuple[float, ...]
    spread: tuple[_Spread, ...]
    label: str
    label_unit: str
    classes: tuple[int | float | str, ...]  # none for regression
    label_mean: float
    label_spread: _Spread
    scaled: bool

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        features = sum(len(column.feature_names) for column in self.columns)
        if not features == len(self.fills) == len(self.mean) == len(self.spread):
            raise ValueError("there must be one number for each feature")
        return self

    @classmethod
    def of(cls, dataset: Dataset, train: ArrayLike) -> Self:
        train = np.asarray(train)
        scaled, points = dataset.is_measured, dataset.filled_from(train).points
        scale = Scale.of(points[train]) if scaled else Scale.none(points.shape[1])
        target = target_scale(dataset, train)
        return cls(
            columns=dataset.columns,
            fills=dataset.fills_from(train).tolist(),
            mean=scale.mean.tolist(),
            spread=scale.spread.tolist(),
            label=dataset.label_name,
            label_unit=dataset.label_unit,
            classes=dataset.classes,
            label_mean=target.mean[0],
            label_spread=target.spread[0],
            scaled=scaled,
        )

    def to_plain(self) -> dict[str, Any]:
        """Only lists, text and numbers, which `torch.load(weights_only=True)` accepts."""
        plain = self.model_dump(mode="json")
        names = Column._fields
        return plain | {
            "columns": [dict(zip(names, each, strict=True)) for each in plain["columns"]]
        }

    @classmethod
    def from_plain(cls, plain: object) -> Self:
        try:
            return cls.model_validate(plain)
        except ValidationError:
            raise InputError("The file's record of its table is damaged.") from None

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def scale(self) -> Scale:
        return Scale(np.array(self.mean), np.array(self.spread))

    @property
    def target_scale(self) -> Scale:
        return Scale(np.array([self.label_mean]), np.array([self.label_spread]))

    def points(self, table: "Table") -> np.ndarray:
        """Every row as [rows, features], unscaled. The table need not have the label."""
        points = table.points(self.columns)[:]
        return np.where(np.isnan(points), self.fills, points)

    def row(self, cells: Mapping[str, object]) -> np.ndarray:
        """One typed row as [features], unscaled. An empty cell or None is a gap."""
        return read_row(cells, self.columns, self.fills)

    def dataset(self, table: "Table") -> Dataset:
        """The rows that have the label, with the model's own categories, fills and classes."""
        table.require([*self.names, self.label])
        kept = table.usable(self.label, self.names)
        return Dataset(
            table.points(self.columns, kept),
            self._labels(table, kept),
            columns=self.columns,
            label_name=self.label,
            label_unit=self.label_unit,
            classes=self.classes,
            regression=not self.classes,
            from_table=True,
            fills=np.array(self.fills),
            split=table.download.split(kept) if table.download else None,
            scaled=self.scaled,
        )

    def conform(self, dataset: Dataset, table: "Table | None" = None) -> Dataset:
        """`dataset` as the model takes it. Its `table` has any columns that it left out."""
        from nnlib.data.tables import Table

        found = dataset.columns, dataset.label_name, dataset.classes
        if found == (self.columns, self.label, self.classes):
            return dataset.filled_with(np.array(self.fills))
        table = table.opened() if table else Table.of(dataset)
        require_columns([*self.names, self.label], table.names)
        return self.dataset(table)

    def _labels(self, table: "Table", kept: np.ndarray) -> np.ndarray:
        from nnlib.data import columns

        cells, classes = table.cells[self.label][kept], np.array(self.classes)
        if classes.dtype.kind == "U":
            return classes[columns.places(cells, tuple(classes.tolist())).astype(int)]
        values = table.points([Column(self.label, (), self.label_unit)], kept)[:, 0]
        if not self.classes:
            return values
        listed = ", ".join(map(str, self.classes))
        columns.refuse(cells[~np.isin(values, classes)], f"is not one of {listed}")
        return values.astype(classes.dtype)


def read_row(
    cells: Mapping[str, object], columns: Sequence[Column], fills: ArrayLike
) -> np.ndarray:
    import pandas as pd

    from nnlib.data.columns import find_numbers, refuse
    from nnlib.data.tables import Table

    texts = {name: "" if cell is None else str(cell).strip() for name, cell in cells.items()}
    line = pd.DataFrame(texts, index=[0], dtype="str")
    # Each cell has its own decimal mark, as one may be typed and the next pasted.
    numbers = {
        name: written for name in line for written in find_numbers(line[[name]], ",", None).values()
    }
    for name in numbers.keys() & {each.name for each in columns if not each.categories}:
        if not numbers[name].mark:
            refuse(line[name], "could be read in two ways: leave out any thousands mark")
    point = Table(line, numbers, {}).points(columns)[0]
    return np.where(np.isnan(point), fills, point)


def facts_of(dataset: Dataset, train: np.ndarray) -> dict[str, Any]:
    """What a model file records of its data. Only a table needs preparing."""
    facts: dict[str, Any] = {"features": list(dataset.feature_names)}
    if dataset.from_table and len(train):
        facts["preparation"] = Preparation.of(dataset, train).to_plain()
    return facts


def preparation_in(facts: Mapping[str, Any]) -> Preparation | None:
    return Preparation.from_plain(facts["preparation"]) if "preparation" in facts else None


def names_in(facts: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """Empty if the file does not say."""
    names = facts.get(key, [])
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"The model's {key} must be a list of names.")
    return tuple(names)


def require_columns(needed: Sequence[str], present: Sequence[str]) -> None:
    if missing := [name for name in needed if name not in present]:
        raise InputError(f"The model needs the column “{missing[0]:.100}”, which this data lacks.")

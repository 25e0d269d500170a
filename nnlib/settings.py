"""Each setting is declared once; validation, widgets and links all read that declaration.

learning_rate: Annotated[float, Control("Learning rate", stops=log_stops(1e-4, 1))] = 0.01
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from nnlib.errors import InputError
from nnlib.wording import number


@dataclass(frozen=True, eq=False)
class Control:
    """How a setting is named and what it may be. For a tuple, the rules hold for each item."""

    label: str
    help: str = ""
    stops: tuple[float, ...] = ()  # a slider's positions; any value between its ends is allowed
    limits: tuple[float, float] | None = None  # the range of a typed number
    choices: Mapping[str, str] = field(default_factory=dict)  # stored name -> shown name
    words: Mapping[float, str] = field(default_factory=dict)  # for numbers that stand for something
    costly: bool = False  # a higher value takes longer
    layers: bool = False  # a tuple of layers' widths, which one slider sets all at once

    def check(self, value: object) -> None:
        limits = self.limits or ((self.stops[0], self.stops[-1]) if self.stops else None)
        if isinstance(value, tuple):
            for item in value:
                self.check(item)
        elif self.choices and value not in self.choices:
            raise InputError(f"{self.label} must be one of: {', '.join(self.choices)}.")
        elif limits and isinstance(value, int | float) and not limits[0] <= value <= limits[1]:
            low, high = (number(limit, digits=10) for limit in limits)
            raise InputError(f"{self.label} must be between {low} and {high}.")

    def describe(self, value: object) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, int | float):
            return self.words.get(value) or number(value)
        if (
            isinstance(value, tuple)
            and len(value) <= 7
            and not any(isinstance(item, tuple) for item in value)
        ):
            return ", ".join(map(self.describe, value)) or "none"
        return self.choices.get(str(value), "yours" if value else "none")


def log_stops(low: float, high: float, per_decade: tuple[float, ...] = (1, 2, 5)) -> tuple:
    """Round values from `low` to `high`, evenly spread on a logarithmic scale."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    between = (float(f"{digit}e{power}") for power in powers for digit in per_decade)
    return tuple(sorted({low, high, *(stop for stop in between if low < stop < high)}))


def even_stops(low: float, high: float, step: float = 1) -> tuple:
    """Values from `low` to `high` inclusive, `step` apart."""
    return tuple(round(low + index * step, 10) for index in range(round((high - low) / step) + 1))


Seed = Annotated[int, Control("Seed", "The same seed gives the same run.", limits=(0, 999_999))]
Part = TypeVar("Part", bound="BaseSettings")


class BaseSettings(BaseModel):
    """Frozen settings that refuse a bad value with an `InputError` holding one plain sentence."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(self._sentence(error)) from None

    @classmethod
    def control(cls, name: str) -> Control:
        return _controls(cls)[name]

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        return type(self)(**{**self.__dict__, **changes})

    def changes(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].default}

    def part(self, model: type[Part]) -> Part:
        """Only the settings that `model` declares."""
        return model(**{name: getattr(self, name) for name in model.model_fields})

    @field_validator("*")
    @classmethod
    def _obey_control(cls, value: Any, info: ValidationInfo) -> Any:
        cls.control(str(info.field_name)).check(value)
        return value

    @classmethod
    def _sentence(cls, error: ValidationError) -> str:
        first = error.errors()[0]
        if first["type"] == "value_error":
            if not isinstance(cause := first["ctx"]["error"], InputError):
                raise cause
            return str(cause)
        name = str(first["loc"][0])
        if name not in cls.model_fields:
            return f"There is no setting called {name}."
        reason = first["msg"].split(", unable")[0].split(" after validation")[0]
        return f"{cls.control(name).label} {reason.split(' ', 1)[1]}."


@cache
def _controls(model: type[BaseSettings]) -> dict[str, Control]:
    return {
        name: next(item for item in declared.metadata[::-1] if isinstance(item, Control))
        for name, declared in model.model_fields.items()
    }

"""Settings that change part of the way through a run."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from nnlib.classifier.settings import Settings

CHANGEABLE = "learning_rate", "batch_size", "l1", "l2"
Change = tuple[int, str, float]  # after this many steps, this setting takes this value
Model = TypeVar("Model", bound="Settings")


class Phase(NamedTuple):
    start: int
    stop: int
    settings: "Settings"  # those in force


def in_order(changes: Iterable[Change]) -> tuple[Change, ...]:
    """Of two changes to one setting at one step, the later stands."""
    values = {(step, name): value for step, name, value in changes}
    return tuple((*when, value) for when, value in sorted(values.items()))


def in_force(settings: Model, done: int) -> Model:
    """The settings for the step that follows `done` steps."""
    values = {name: value for step, name, value in settings.schedule if step <= done}
    return settings.replace(**values) if values else settings


def phases(settings: "Settings") -> list[Phase]:
    """The run, cut at each change. One at or past its end has no effect."""
    starts = sorted({0, *(step for step, _, _ in settings.schedule if step < settings.steps)})
    stops = [*starts[1:], settings.steps]
    return [
        Phase(start, stop, in_force(settings, start))
        for start, stop in zip(starts, stops, strict=True)
    ]


def with_change(settings: "Settings", step: int, name: str, value: float) -> tuple[Change, ...]:
    """The schedule with this change, or with none if the setting would have that value anyway."""
    others = tuple(change for change in settings.schedule if change[:2] != (step, name))
    if getattr(in_force(settings.replace(schedule=others), step), name) == value:
        return others
    return (*others, (step, name, value))

"""All that a page shows, as settings. A link is a screen, written down."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field

from nnlib.data import drawing
from nnlib.errors import InputError
from nnlib.settings import BaseSettings, Control
from nnlib.ui import links
from nnlib.ui.reports import Report
from nnlib.ui.typed import parse_number

UploadName = Annotated[str, Field(pattern="^[0-9a-f]{0,12}$")]  # the file stays in its session


class Work(NamedTuple):
    """A setting that holds something that the viewer made, so a change to it can be undone."""

    noun: str
    rests_on: tuple[str, ...] = ()  # it is dropped when one of these settings changes
    uploaded_in: str = ""  # for an upload, the tab that takes it
    slid: bool = False  # a slider changes it too, so only its replacement is worth undoing


class BaseScreen(BaseSettings):
    """What every page's link can hold besides its lesson's settings."""

    WORK: ClassVar[Mapping[str, Work]] = {}
    VIEWING: ClassVar[tuple[str, ...]] = ("present", "extra", "at", "tab")  # presets leave these
    UNLISTED: ClassVar[tuple[str, ...]] = ()  # for neither the summary nor the lecturer's menu
    CAN_PIN: ClassVar[bool] = True

    present: Annotated[bool, Control("Present")] = False
    extra: Annotated[tuple[str, ...], Field(max_length=30), Control("Controls on the stage")] = ()
    at: Annotated[float, Control("Paused step", limits=(-1, 10_000_000))] = -1
    pin: Annotated[str, Control("Pinned run")] = ""  # its query, after a "?"
    tab: Annotated[str, Field(max_length=40), Control("Open tab")] = ""  # empty for the first

    @property
    def next_seed(self) -> int:
        return (getattr(self, "seed", 0) + 1) % 1_000_000

    @property
    def unlisted(self) -> tuple[str, ...]:
        """`UNLISTED`, and any settings that this screen makes no use of."""
        return self.UNLISTED

    @property
    def draws_on(self) -> str:
        """The setting that takes the stage's strokes, if any."""
        return "drawing" if "drawing" in self.WORK else ""

    @property
    def own_work(self) -> list[str]:
        """The settings that hold work which no menu could bring back."""
        changes = self.changes()
        return [name for name in self.WORK if changes.get(name, drawing.CLEARED) != drawing.CLEARED]

    @property
    def pinned(self) -> Self | None:
        return links.from_text(type(self), self.pin[1:])[0] if self.pin else None

    @property
    def as_pin(self) -> str:
        return "?" + links.to_text(links.to_query(self.reset(*self.VIEWING, "pin")))

    @classmethod
    def defaults(cls, *names: str) -> dict[str, Any]:
        return {name: cls.model_fields[name].default for name in names}

    @classmethod
    def contents(cls) -> list[str]:
        """The settings that say what is shown, and not how it is looked at."""
        return [name for name in cls.model_fields if name not in cls.VIEWING]

    @classmethod
    def opening(cls, link: str) -> tuple[Mapping[str, Any], list[str]]:
        """What another site's link changes from the defaults, and a sentence on each loss."""
        raise InputError("This page cannot open that link.")

    def reset(self, *names: str) -> Self:
        return self.replace(**self.defaults(*names))

    def differences(self, other: Self) -> list[str]:
        return [name for name in self.contents() if getattr(self, name) != getattr(other, name)]

    def after(self, changes: Mapping[str, Any]) -> Self:
        """With `changes`, and without any other work that rested on what they change."""
        screen = self.replace(**{"at": -1, **changes})
        moved = set(self.differences(screen))
        outdated = [
            name
            for name, work in self.WORK.items()
            if name not in changes and moved.intersection(work.rests_on)
        ]
        return screen.reset(*outdated) if outdated else screen

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        """What the viewer changed in the browser. None leaves a click to the page's dialogs."""
        match report.name:
            case "set" if report.setting:
                return self.setting_to(report.setting, self._value_in(report))
            case "set":
                return report.changes
            case "clear" if self.draws_on:
                return {self.draws_on: drawing.CLEARED}
            case "stroke" if self.draws_on:
                drawn = getattr(self, self.draws_on)
                return {self.draws_on: drawing.extended(drawn, report.tool, report.path)}
        return None

    def shown(self, name: str) -> Any:
        """The value that a setting's control shows. `setting_to` is the way back."""
        return getattr(self, name)

    def setting_to(self, dial: str, value: Any) -> Mapping[str, Any]:
        """The change that gives one of the stage's dials this value."""
        name, _, place = dial.partition(".")
        if self.control(name).layers:
            return {name: (value,) * max(1, len(getattr(self, name)))}
        if place:
            items = enumerate(getattr(self, name))
            return {name: [value if str(at) == place else item for at, item in items]}
        return {name: value}

    def _value_in(self, report: Report) -> Any:
        if report.typed is None:
            return report.value
        name = report.setting.partition(".")[0]
        whole = type(self).model_fields[name].annotation in (int, tuple[int, ...])
        return parse_number(report.typed, self.control(name).label, math.inf, whole)

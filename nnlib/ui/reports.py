"""What the browser sends. Anyone can write it, so it is checked like a link."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from nnlib.data.drawing import ERASE

Name = Annotated[str, Field(max_length=40)]
Link = Annotated[str, Field(max_length=100_000)]  # a query


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class UndoStep(_Message):
    link: Link
    names: list[Name] = Field(max_length=60)  # the settings to take from it
    restores: Name = ""  # what the viewer lost, if the change was not itself an edit of it


class Kept(_Message):
    """A page as the viewer left it."""

    link: Link = ""
    undo_steps: list[UndoStep] = Field(default=[], max_length=100)


class Report(_Message):
    """One thing that the viewer did. The browser sends it until its number is acknowledged."""

    number: int = 0
    page: Name = ""
    name: Name
    at: float = Field(default=-1, ge=-1, le=10_000_000)  # the step on screen; -1 is the last
    ids: tuple[Annotated[int, Field(ge=0)], ...] = Field(default=(), max_length=3)
    tool: int = Field(default=0, ge=0, le=ERASE)
    path: list[tuple[float, float]] = Field(default=[], max_length=20_000)
    setting: Name = ""
    value: JsonValue = None  # for the setting, or the clicked item
    typed: Annotated[str, Field(max_length=100)] | None = None  # in place of `value`
    changes: dict[Name, JsonValue] = Field(default={}, max_length=20)  # in place of `setting`
    charts: list[Name] | None = Field(default=None, max_length=20)  # those in view
    pages: dict[Name, Kept] = Field(default={}, max_length=10)  # from an earlier session


class Wish(_Message):
    key: Annotated[str, Field(max_length=300)]  # the browser's own name for the preview
    report: Report


class Wishes(_Message):
    """The previews that the browser wants, most wanted first."""

    number: int = 0  # which its answer repeats
    basis: Name = ""
    wishes: list[Wish] = Field(default=[], max_length=100)

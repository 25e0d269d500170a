"""What a talk holds, and its limits."""

from dataclasses import dataclass, replace
from typing import Self

from nnlib.errors import InputError
from nnlib.lessons import LESSONS
from nnlib.talks import goals

MOST_SCREENS, MOST_STEPS, MOST_CONTROLS = 60, 30, 12
LONGEST_TITLE, LONGEST_CAPTION = 80, 300
_LAST_STEP = 10_000_000
PICTURE = "picture"  # as a control: drawing, dragging and the lesson's own buttons


def _one_line(owner: object, name: str, longest: int) -> None:
    text = " ".join(getattr(owner, name).split())
    if len(text) > longest:
        raise InputError(f"A {name} can have {longest} characters, and this has {len(text):,}.")
    object.__setattr__(owner, name, text)


@dataclass(frozen=True)
class Slide:
    """One screen of a talk."""

    lesson: str
    query: str = ""
    title: str = ""
    caption: str = ""
    reveal: str = ""  # takes the caption's place at the last step
    steps: tuple[float, ...] = ()  # where the clicker stops before the last
    controls: tuple[str, ...] | None = None  # None for the lesson's own
    goal: str = ""

    def __post_init__(self) -> None:
        paths = [lesson.path for lesson in LESSONS]
        if self.lesson not in paths:
            raise InputError(f"A screen's link must lead to one of: {', '.join(paths)}.")
        _one_line(self, "title", LONGEST_TITLE)
        for name in "caption", "reveal", "goal":
            _one_line(self, name, LONGEST_CAPTION)
        if len(self.steps) > MOST_STEPS or not all(0 <= at <= _LAST_STEP for at in self.steps):
            raise InputError(f"A screen can stop at {MOST_STEPS} steps, from 0 to {_LAST_STEP:,}.")
        if len(self.controls or ()) > MOST_CONTROLS:
            raise InputError(f"A screen can show {MOST_CONTROLS} controls.")
        object.__setattr__(self, "steps", tuple(sorted(set(self.steps))))
        goals.conditions(self.goal)


@dataclass(frozen=True)
class Talk:
    title: str = "Your talk"
    slides: tuple[Slide, ...] = ()

    def __post_init__(self) -> None:
        _one_line(self, "title", LONGEST_TITLE)
        if len(self.slides) > MOST_SCREENS:
            raise InputError(f"A talk can have {MOST_SCREENS} screens.")

    def spliced(self, start: int, stop: int, *slides: Slide) -> Self:
        """With `slides` in place of those from `start` up to `stop`."""
        return replace(self, slides=(*self.slides[:start], *slides, *self.slides[stop:]))

    def extended(self, *slides: Slide) -> Self:
        return replace(self, slides=(*self.slides, *slides))

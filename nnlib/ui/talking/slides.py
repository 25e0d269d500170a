"""A talk's screen on the stage: its lesson's, with the author's words, controls and goal."""

from typing import Any, NoReturn

from streamlit.delta_generator import DeltaGenerator

from nnlib import talks
from nnlib.errors import InputError
from nnlib.talks import goals
from nnlib.talks.talk import PICTURE
from nnlib.ui import links, staging, uploads
from nnlib.ui.desk import Desk, Showing, Staged, screen_of, staged_by
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import State

_SLIDERS_IN_A_ROW = 3


def state_of(slide: talks.Slide) -> State:
    return State(talks.PATH, screen_of(slide.lesson), links.parsed(slide.query))


def check(slide: talks.Slide) -> None:
    """Refuse a screen that its lesson would not show as the author meant."""
    state = state_of(slide)
    if state.problems:
        raise InputError(state.problems[0].removesuffix(links.REPLACED))
    if uploads.in_use(state):
        raise InputError("It uses an upload, which cannot travel in a talk.")
    offered = controls_of(state.screen)
    if unknown := [name for name in slide.controls or () if name not in offered]:
        raise InputError(f"It has no control called {unknown[0]}. Try: {', '.join(offered)}.")


def check_all(talk: talks.Talk) -> None:
    for number, slide in enumerate(talk.slides, 1):
        try:
            check(slide)
        except InputError as error:
            raise InputError(f"Screen {number}: {error}") from None


def controls_of(screen: BaseScreen) -> dict[str, str]:
    """The labels of all that an author can pick."""
    slid = {name: screen.control(name).label for name, work in screen.WORK.items() if work.slid}
    return {PICTURE: "The picture and its buttons", **slid, **staging.offered(screen, ())}


def showing(
    link: str, number: int, status: DeltaGenerator | None = None, state: State | None = None
) -> Showing:
    """A screen of the talk in `link`: as its author made it, or as the viewer's `state` has it."""
    slide = talks.from_link(link).slides[number - 1]
    check(slide)
    original = state_of(slide)
    desk = Desk(state or original, status)
    staged = staged_by(slide.lesson, desk)
    locked = slide.controls is not None and PICTURE not in slide.controls
    if slide.controls is not None:
        dials = staging.dials(desk.screen, *(name for name in slide.controls if name != PICTURE))
        staged = staged._replace(dials=dials, buttons=() if locked else staged.buttons)
    untouched = desk.screen == original.screen
    words = _words(link, number)
    words["goal"] = slide.goal and _goal(slide.goal, desk, staged)
    if not untouched:
        words["reveal"] = ""
    opening = words["steps"][0] if words["steps"] and untouched else -1
    options = {"talk": words, "locked": locked, "at": opening}
    return Showing(desk, staged, options | {"whole": _needs_whole_stage(slide, staged)})


def _needs_whole_stage(slide: talks.Slide, staged: Staged) -> bool:
    """Whether a small frame, with its one row of sliders, would hide what the author chose."""
    if slide.goal or slide.controls is None:
        return bool(slide.goal)
    fits = len(staged.dials) <= _SLIDERS_IN_A_ROW and all(dial.slides for dial in staged.dials)
    return PICTURE in slide.controls or not fits


def refused(link: str, number: int, desk: Desk, error: InputError) -> Showing:
    """A screen that says what is wrong with it, and that the clicker can pass."""

    def refuse(*_: object) -> NoReturn:
        raise InputError(f"This screen cannot be shown. {error}")

    return Showing(desk, Staged(refuse, refuse, ""), {"talk": _words(link, number), "locked": True})


def _words(link: str, number: int) -> dict[str, Any]:
    slides = talks.from_link(link).slides
    slide = slides[number - 1]
    return {
        "id": uploads.name_of(link),
        "number": number,
        "count": len(slides),
        "title": slide.title,
        "caption": slide.caption,
        "reveal": slide.reveal,
        "steps": slide.steps or ((0,) if slide.reveal else ()),
    }


def shortfalls(goal: str, desk: Desk, staged: Staged) -> list[str]:
    return goals.shortfalls(goal, _settings(desk.screen) | desk.figures(staged))


def _goal(goal: str, desk: Desk, staged: Staged) -> dict[str, Any]:
    goal = goal.rstrip(".")
    try:
        short = shortfalls(goal, desk, staged)
    except InputError:  # the stage says why there is no run
        return {"text": goal, "met": False, "verdict": ""}
    verdict = f"Not yet: {'; '.join(short)}." if short else "Reached."
    return {"text": goal, "met": not short, "verdict": verdict}


def _settings(screen: BaseScreen) -> dict[str, str]:
    """By label and by name. Layers count as their neurons, all told."""
    said: dict[str, str] = {}
    for name in screen.contents():
        control, value = screen.control(name), screen.shown(name)
        text = str(sum(value)) if control.layers else control.describe(value)
        said |= dict.fromkeys([name, control.label], text)
        if control.layers:
            said.setdefault("neurons", text)
    return said

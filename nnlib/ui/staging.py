"""What the stage shows around the picture: dials, buttons, and a line of the other settings."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.ui.screen import BaseScreen
from nnlib.wording import count, number

_MOST_NAMED = 7


class Button(NamedTuple):
    label: str
    report: Mapping[str, Any] | None  # what a press sends; None if it is unavailable just now
    help: str = ""
    place: str = "tools"  # above the picture; "shelf" is before it, and "side" is under the dials
    image: str = ""  # a URL, shown in place of the label
    pressed: bool | None = None  # for one of several choices
    at_end: str = ""  # if it acts on the step on screen: its label at the last, where it cannot


class Dial(NamedTuple):
    """A setting on the stage. A name such as `inputs.0` is one number of a tuple setting."""

    name: str
    control: Control
    value: Any

    @property
    def slides(self) -> bool:
        return not (isinstance(self.value, bool) or self.control.choices)


def dials(screen: BaseScreen, *names: str) -> list[Dial]:
    return [dial for name in names for dial in _dials_for(screen, name)]


def settings_of(dials: Sequence[Dial]) -> list[str]:
    return [dial.name.partition(".")[0] for dial in dials]


def _dials_for(screen: BaseScreen, name: str) -> list[Dial]:
    control, value = screen.control(name), screen.shown(name)
    if control.layers:
        return [Dial(name, control, max(value, default=0))]
    if not isinstance(value, tuple) or control.choices:
        return [Dial(name, control, value)]
    noun = control.label.removesuffix("s")
    return [
        Dial(f"{name}.{at}", replace(control, label=f"{noun} {at}"), item)
        for at, item in enumerate(value)
    ]


def offered(screen: BaseScreen, taken: Sequence[str]) -> dict[str, str]:
    """The labels of the settings that could join those on the stage. Work is on the picture."""
    left_out = {*screen.WORK, *BaseScreen.model_fields, *screen.unlisted, *taken}
    return {name: screen.control(name).label for name in screen.contents() if name not in left_out}


def describe(screen: BaseScreen, dial: Dial, uploads: object) -> dict[str, Any]:
    """A dial as `controls.js` takes it. A preview holds for as long as its `basis` does."""
    name, control, value = dial
    shared: dict[str, Any] = {"name": name, "label": control.label, "help": control.help}
    if isinstance(value, bool):
        return {**shared, "kind": "switch", "texts": [control.label], "ticked": [value]}
    if control.choices:
        stops = list(control.choices)
        shared |= {"stops": stops, "texts": list(control.choices.values())}
        if isinstance(value, tuple):
            return {**shared, "kind": "choices", "ticked": [stop in value for stop in stops]}
        return {**shared, "kind": "choice", "stop": stops.index(value)}

    values = list(control.stops) if value in control.stops else sorted({*control.stops, value})
    try:
        others = screen.after(screen.setting_to(name, (control.stops or values)[0]))
    except InputError:
        others = screen
    return {
        **shared,
        "kind": "slider",
        "stops": values,
        "texts": [control.words.get(stop) or number(stop, 12) for stop in values],
        "stop": values.index(value),
        "costly": control.costly,
        "basis": basis_of(others, uploads),
    }


def basis_of(screen: BaseScreen, uploads: object) -> str:
    """Equal for screens that show the same run."""
    contents = screen.model_dump_json(exclude=set(screen.VIEWING) - {"practice"})
    return hashlib.sha256(f"{contents}{uploads}".encode()).hexdigest()[:16]


def summary(screen: BaseScreen, named: Sequence[str], on_stage: Sequence[str]) -> str:
    """What is set but folded away: the `named` settings, and any others that were changed."""

    def said(name: str, labelled: bool) -> str:
        control, value = screen.control(name), screen.shown(name)
        text = control.describe(value)
        if not control.choices:
            return f"{control.label} {text}"
        return f"{control.label}: {text}" if labelled else text

    changes = screen.changes()
    changed = [name for name in offered(screen, [*named, *on_stage]) if name in changes]
    # Whatever a preview would change is left out, so that the line stays true during a drag.
    left_out = {*on_stage, *screen.unlisted}
    works = (screen.WORK[name] for name in screen.own_work if name not in left_out)
    lasting = [work.noun for work in works if not set(work.rests_on) & set(on_stage)]
    depths = [len(getattr(screen, name)) for name in on_stage if screen.control(name).layers]
    parts = [said(name, labelled=False) for name in named if name not in on_stage]
    parts += [f"your {noun}" for noun in dict.fromkeys(lasting)]
    parts += [count(depth, "hidden layer") for depth in depths if depth > 1]
    parts += [said(name, labelled=True) for name in changed]
    if len(parts) > _MOST_NAMED:
        parts[_MOST_NAMED - 1 :] = [f"{len(parts) - _MOST_NAMED + 1} more"]
    return " · ".join(parts)

"""What the player can draw. It knows these layers, and nothing of networks or cars.

Positions run from 0 to 1 across a panel, y up. Sizes are pixels in a panel 400 high, and scale with
it. Any array may be wrapped in `Frames` to change over time. Colours are CSS, or the theme's "ink"
and "paper". Where a layer has `values`, its texts are templates: `{2}` takes the item's next value
with two decimals, `{g}` with four significant digits, and `{w}` uses it to pick one of `words`.
A sentence that starts with "Click" or "Drag" is left out where the viewer cannot do that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True)
class Frames:
    """An array with a leading axis of frames. With `glide`, playback blends them."""

    array: np.ndarray
    glide: bool = False


Array = np.ndarray | Frames
Amount = float | Array  # one for the layer, or one for each item


@dataclass(frozen=True, kw_only=True)
class Layer:
    xy: Array
    colours: Sequence[str] = ("ink",)
    colour: Amount = 0  # an index into `colours`
    size: Amount = 1
    opacity: Amount = 1
    texts: Sequence[str] = ()  # one for each item: drawn by Labels, shown on pointing by the rest
    values: Array | None = None  # [items, values]
    words: Sequence[str] = ()
    pick: str = ""  # if named, a click reports this name and the item's `ids`
    ids: np.ndarray | None = None  # [items, numbers]
    drag: str = ""  # "place" reports where an item is dragged to; "value" changes its amount
    amounts: Sequence[str] = ()  # one for each item, to drag from or to type over
    tool: bool = False  # only there to be pressed, so left out where the picture is locked


@dataclass(frozen=True, kw_only=True)
class Points(Layer):
    """`xy` is [items, 2] and `size` the radius. `colour` picks the shape too."""

    shapes: Sequence[str] = ("circle",)
    hollow: bool = False
    stretch: float = 1  # width over height, for the shape "box"


@dataclass(frozen=True, kw_only=True)
class Lines(Layer):
    """`xy` is [items, 2 ends, 2] and `size` the width."""

    reach: Amount = 1  # how much of each line to draw; negative goes the other way
    arrow: bool = False


@dataclass(frozen=True, kw_only=True)
class Path(Layer):
    """One line through the first `length` of `xy` [corners, 2]."""

    length: Amount


@dataclass(frozen=True, kw_only=True)
class Polygons(Layer):
    """`xy` is [items, corners, 2]."""

    corners: int


@dataclass(frozen=True, kw_only=True)
class Labels(Layer):
    """`xy` is [items, 2] and `size` the font size."""

    size: Amount = 14
    align: str = "center"
    bold: bool = False
    backed: bool = False  # on a patch of paper, to be read over lines


@dataclass(frozen=True, kw_only=True)
class Rasters(Layer):
    """Squares of side `size` centred on `xy`, or with size 0 one that fills the panel."""

    size: Amount = 0
    levels: Array  # uint8 [items, rows, columns], from the bottom left; blended, then coloured
    columns: int
    ramp: np.ndarray  # uint8 [256, 4]: the RGBA of each level


class Axis(NamedTuple):
    name: str
    ticks: list[tuple[float, str]]


@dataclass(frozen=True)
class Panel:
    layers: Sequence[Layer]
    aspect: float = 1  # width over height
    stretches: bool = False  # takes any spare width
    framed: bool = True
    axes: tuple[Axis, Axis] | None = None


@dataclass(frozen=True)
class Caption:
    """A text for each frame, or one template with a row of `values` for each."""

    texts: Sequence[str]
    values: Frames | None = None
    words: Sequence[str] = ()
    pinned_line: int = 0  # the one line that there is room for beside another run


@dataclass(frozen=True)
class Readout:
    """A large figure, with a text for each frame. An empty one is not known yet."""

    label: str
    texts: Sequence[str]
    small: bool = False
    vital: bool = False  # a small one that stays on a phone and in Present


@dataclass(frozen=True)
class Curve:
    """A line along the scrubber. All of a scene's share one scale."""

    name: str
    colour: str
    heights: np.ndarray  # [frames]
    rises: bool = False  # so that its name goes where it leaves room


@dataclass(frozen=True)
class Act:
    """One run."""

    steps: np.ndarray  # [frames], rising; a half is the first beat of a step
    panels: Sequence[Panel]  # the main picture first
    caption: Caption
    readouts: Sequence[Readout] = ()
    curves: Sequence[Curve] = ()
    title: str = ""
    counted: np.ndarray | None = None  # [frames]: the step to announce, if not that in `steps`
    marks: Sequence[int] = ()  # steps to mark on the curves


class Tool(NamedTuple):
    number: int  # as in nnlib.data.drawing
    label: str
    colour: str
    shape: str = ""  # puts down points of this shape; empty for a brush
    radius: float = 0  # of the brush, as a share of the panel's width


@dataclass(frozen=True)
class Scene:
    acts: Sequence[Act]  # played side by side, step for step
    description: str  # for screen readers
    rate: float  # frames a second at normal speed
    legend: Sequence[Tool] = field(default_factory=tuple)
    drawable: bool = False  # the legend's tools draw on the last act's main picture
    unfolds: bool = False  # the viewer chose a later panel, so a phone opens it too


BLANK = Scene([Act(np.zeros(1), [Panel([], aspect=2, stretches=True)], Caption([""]))], "", rate=1)


def side_by_side(pinned: Scene, now: Scene, titles: tuple[str, str]) -> Scene:
    acts = [
        replace(act, panels=act.panels[:1], title=title)
        for (act,), title in zip((pinned.acts, now.acts), titles, strict=True)
    ]
    return replace(now, acts=acts)

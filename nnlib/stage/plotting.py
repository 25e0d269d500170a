"""Pieces that several lessons' scenes share: axes, colour ramps and labelled points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnlib.charts.palette import CLASS_COLOURS, CLASS_SHAPES, channels
from nnlib.data.drawing import ERASE, ERASER_RADIUS, Bounds
from nnlib.data.preparation import on_plane
from nnlib.stage.scene import Axis, Frames, Lines, Points, Tool
from nnlib.wording import number

ERASER = Tool(ERASE, "Erase", "paper", radius=ERASER_RADIUS)
MOST_POINTS = 1_500
SIGN_COLOURS = CLASS_COLOURS[:2]  # negative, positive


def to_panel(points: np.ndarray, bounds: Bounds) -> np.ndarray:
    """[..., 2] within `bounds` to between 0 and 1."""
    low, high = np.array(bounds[:2]), np.array(bounds[2:])
    return (points - low) / (high - low)


def axis(name: str, low: float, high: float) -> Axis:
    """With a few round ticks, clear of the corners."""
    power = 10.0 ** np.floor(np.log10((high - low) / 6))
    gap = next(power * digit for digit in (1, 2, 5, 10) if (high - low) / (power * digit) <= 7)
    ticks = np.arange(np.ceil(low / gap), np.floor(high / gap) + 1) * gap
    digits = max(4, int(np.log10(max(abs(low), abs(high)) / gap)) + 2)
    places = ((float((tick - low) / (high - low)), number(tick, digits)) for tick in ticks)
    return Axis(name, [place for place in places if 0.03 < place[0] < 0.97])


def axes(names: Sequence[str], bounds: Bounds) -> tuple[Axis, Axis]:
    left, bottom, right, top = bounds
    up = axis(names[1], bottom, top) if len(names) > 1 else Axis("", [])
    return axis(names[0], left, right), up


def ramp(below: str, above: str, opacity: np.ndarray) -> np.ndarray:
    """One colour below the middle level and one above, with an opacity for each of the 256."""
    colours = np.repeat([channels(below), channels(above)], 128, axis=0)
    return np.column_stack([colours, 255 * opacity]).astype(np.uint8)


def levels(signed: np.ndarray) -> np.ndarray:
    """Values from -1 to 1 as raster levels."""
    return (np.where(np.isnan(signed), 0, signed) * 127.5 + 127.999).clip(0, 255).astype(np.uint8)


def class_tools(names: Sequence[str], erasable: bool) -> list[Tool]:
    tools = [Tool(at, name, CLASS_COLOURS[at], CLASS_SHAPES[at]) for at, name in enumerate(names)]
    return [*tools, ERASER] if erasable else tools


def class_points(points: np.ndarray, classes: np.ndarray, bounds: Bounds, **style: Any) -> Points:
    return Points(
        xy=to_panel(on_plane(points), bounds),
        colours=CLASS_COLOURS,
        shapes=CLASS_SHAPES,
        colour=classes.astype(np.uint8),
        **style,
    )


def point_size(count: int) -> float:
    return float(np.clip(26 / max(1, count) ** 0.3, 2.5, 9))


def column_of(x: float, count: int, spacing: float, middle: float = 0.5) -> np.ndarray:
    """Positions [count, 2] down a column."""
    return np.column_stack(
        [np.full(count, x), middle + spacing * ((count - 1) / 2 - np.arange(count))]
    )


def edges_between(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """[targets * sources, 2 ends, 2], in the order of a weight matrix."""
    return np.stack(np.broadcast_arrays(sources[None], targets[:, None]), axis=2).reshape(-1, 2, 2)


def weight_lines(xy: np.ndarray, weights: np.ndarray, **style: Any) -> Lines:
    """Edges whose colour and width show `weights` [frames, edges]."""
    size = np.abs(weights)
    strength = size / np.maximum(size.max(axis=1, keepdims=True), 1)
    return Lines(
        xy=xy,
        colours=SIGN_COLOURS,
        colour=Frames(weights > 0),
        size=Frames(0.4 + 4 * strength, glide=True),
        values=Frames(weights),
        **style,
    )

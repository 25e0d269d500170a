"""A network's boxes and edges, and the places for their texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlib.charts.palette import GREY
from nnlib.stage import lettering, plotting
from nnlib.stage.lettering import Texts
from nnlib.stage.scene import Frames, Labels, Layer, Points

_MOST_NODES = 12  # drawn in a layer
_LABELLED_EDGES = 12  # between two layers; with more, only the current node's weights are written
_ROOMY = 4  # nodes in a layer that still leave room for each one's name
_SPACED = 5  # nodes in a layer that still leave room for a label between two boxes
_BOX_WIDTH = 88


class Rank(IntEnum):
    """What stays when texts compete for room. The current node's own outrank them all."""

    NAME = 0
    SUM = 1
    BIAS = 2
    VALUE = 3
    WEIGHT = 4
    CURRENT = 5


@dataclass(frozen=True)
class Column:
    places: np.ndarray  # [nodes drawn, 2]
    age: np.ndarray  # [frames, nodes drawn]: 0 in a node's own frame, and negative before it
    left_out: int
    aspect: float  # of the panel

    @property
    def roomy(self) -> bool:
        return len(self.places) <= _ROOMY

    @property
    def half_height(self) -> float:
        return 20 if self.roomy else min(21, 190 / len(self.places) - 1)

    @cached_property
    def box_sides(self) -> np.ndarray:
        return np.array([_BOX_WIDTH / self.aspect, 2 * self.half_height]) / 400

    @cached_property
    def boxes(self) -> np.ndarray:
        """[nodes drawn, 4]: each one's centre and sides."""
        return np.hstack([self.places, np.tile(self.box_sides, (len(self.places), 1))])

    def write(
        self, texts: ArrayLike, lift: float, rank: Rank, shown: Any = 1, *, size: Any, **style: Any
    ) -> Texts:
        """Texts [nodes] or [frames, nodes], `lift` above each node's centre."""
        widest = lettering.widest(texts)
        xy = lettering.inside(self.places + np.array([0, lift]), widest, size, self.aspect)
        return Texts(
            Labels(xy=xy, texts=widest, size=size, **style),
            np.full(self.age.shape, shown),
            np.where(self.age == 0, rank + Rank.CURRENT, int(rank)),
            np.array(texts) if np.ndim(texts) == 2 else None,
        )

    def note(self, texts: ArrayLike, rank: Rank, shown: Any = 1, **style: Any) -> Texts:
        """Small print: a bias and then a sum under the box if there is room, or else one in it."""
        if not self.roomy:
            return self.write(texts, -0.018, rank, shown, size=11, **style)
        lift = -0.073 if rank == Rank.BIAS else -0.109
        return self.write(texts, lift, rank, shown, size=14, backed=True, **style)

    @property
    def value_lift(self) -> float:
        return 0 if self.roomy else 0.015


@lru_cache(64)
def columns_of(*sizes: int) -> tuple[Column, ...]:
    counts = np.minimum(sizes, _MOST_NODES)
    edge, aspect = 0.5 / (len(sizes) + 1.2), max(1, 0.32 * len(sizes))
    frames = np.arange(counts[1:].sum() + 1)[:, None]
    turns = [np.full(counts[0], -1), *np.split(frames[1:, 0], np.cumsum(counts[1:-1]))]
    columns = []
    for x, size, turn in zip(np.linspace(edge, 1 - edge, len(sizes)), sizes, turns, strict=True):
        note = 0.04 if size > len(turn) else 0  # room to say how many more there are
        spacing = min(0.42, (0.98 - note) / len(turn))
        places = plotting.column_of(x, len(turn), spacing, 0.5 + note / 2)
        columns.append(Column(places, frames - turn, size - len(turn), aspect))
    return tuple(columns)


def boxes_of(column: Column, opacity: float | Frames, tips: Sequence[str] = ()) -> list[Layer]:
    return [
        box_of(column, colours=["paper"], texts=tips),
        box_of(column, colours=[GREY], hollow=True, opacity=opacity),
    ]


def box_of(column: Column, **style: Any) -> Points:
    half = column.half_height
    return Points(
        xy=column.places, shapes=["box"], size=half, stretch=_BOX_WIDTH / 2 / half, **style
    )


def headings(column: Column, names: Sequence[str]) -> list[Texts]:
    """The nodes' names if there is room, or how many nodes are not drawn."""
    if column.roomy:
        return [column.write(names, 0.076, Rank.NAME, size=15, backed=True)]
    if not column.left_out:
        return []
    last = replace(column, places=column.places[-1:], age=column.age[:, -1:])
    return [last.write([f"and {column.left_out:,} more"], -0.065, Rank.NAME, size=11, backed=True)]


def in_boxes(column: Column, values: ArrayLike, lift: float, shown: Any) -> Texts:
    """In type that shrinks to fit the box."""
    largest = 22 if column.roomy else 15 if len(column.places) <= 8 else 13
    size = np.minimum(largest, _BOX_WIDTH / lettering.ems(lettering.widest(values)))
    return column.write(values, lift, Rank.VALUE, shown, size=size, bold=True)


def has_room(texts: Sequence[str], sources: Column, targets: Column) -> bool:
    """Whether these labels on the edges could keep clear of the boxes."""
    gap = 400 * targets.aspect * (targets.places[0, 0] - sources.places[0, 0]) - _BOX_WIDTH
    return len(sources.places) <= _SPACED or bool(14 * lettering.ems(texts).max() <= gap)


def edge_labels(
    xy: np.ndarray, texts: list[str], sources: Column, targets: Column, taken: np.ndarray
) -> tuple[Labels, bool]:
    """Placed to be seen all at once if there is room, and otherwise one node's at a time."""
    boxes = np.concatenate([sources.boxes, targets.boxes])

    def placed(size: float, turns: int) -> tuple[Labels, float]:
        sides = lettering.extents(texts, size, targets.aspect).reshape(turns, -1, 2)
        places, cost = lettering.along(xy.reshape(turns, -1, 2, 2), sides, taken, boxes)
        centres = lettering.inside(places, texts, size, targets.aspect)
        return Labels(xy=centres, texts=texts, size=size, bold=True, backed=True), cost

    if len(xy) <= _LABELLED_EDGES:
        for size in (18, 14, 12) if len(xy) <= 6 else (14, 12):
            labels, cost = placed(size, 1)
            if cost < 1:
                return labels, True
    return placed(14, len(targets.places))[0], False

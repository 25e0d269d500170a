"""The scene of one input's way through a network, node by node."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise, product
from typing import Any

import numpy as np

from nnlib.charts.palette import GREEN, GREY
from nnlib.engine.tracing import LayerTrace, Trace
from nnlib.stage import lettering, plotting
from nnlib.stage.lettering import Texts
from nnlib.stage.scene import Act, Caption, Frames, Labels, Layer, Lines, Panel, Points, Scene
from nnlib.wording import numeral, vector

_MOST_NODES = 12  # drawn in a layer
_LABELLED_EDGES = 12  # between two layers; with more, only the current node's weights are written
_ROOMY = 4  # nodes in a layer that still leave room for each one's name
_CAPTION_TERMS = 8
_BOX_WIDTH = 88


class _Rank(IntEnum):
    """What stays when texts compete for room. The current node's own outrank them all."""

    NAME = 0
    SUM = 1
    BIAS = 2
    VALUE = 3
    WEIGHT = 4
    CURRENT = 5


@dataclass(frozen=True)
class _Column:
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

    @property
    def box_sides(self) -> np.ndarray:
        return np.array([_BOX_WIDTH / self.aspect, 2 * self.half_height]) / 400

    def write(
        self, texts: Sequence[str], lift: float, rank: _Rank, shown: Any = 1, **style: Any
    ) -> Texts:
        """A text for each node, `lift` above its centre."""
        labels = Labels(xy=self.places + np.array([0, lift]), texts=texts, **style)
        return Texts(
            lettering.inside(labels, self.aspect),
            np.broadcast_to(shown, self.age.shape),
            np.where(self.age == 0, rank + _Rank.CURRENT, rank),
        )


def scene(
    trace: Trace,
    hidden: bool = False,
    input_names: Sequence[str] = (),
    digits: int = 4,
    editable: bool = False,
) -> Scene:
    """With `hidden`, for practice, no sum or value is in the scene at all.

    If it is `editable`, each input, weight and bias can be dragged or typed. A pick is named
    "input" with the input's place, or "weight" with its layer, node and place, the bias first.
    """
    inputs = trace.layers[0].inputs
    columns = _columns([len(inputs), *(len(layer.sums) for layer in trace.layers)])
    first = columns[0]
    shown = range(len(first.places))
    names = [input_names[at][:16] if input_names else f"input_{at}" for at in shown]

    boxes = _boxes(first, 1)
    texts = _headings(first, names)
    texts.append(_values(first, [numeral(inputs[at], digits) for at in shown], 0, 1))
    captions = [f"{_listed('input', inputs, digits).capitalize()}."]
    for layer, column in zip(trace.layers, columns[1:], strict=True):
        boxes += _nodes(layer, column, hidden)
        texts += _node_texts(layer, column, hidden, digits)
        captions += [
            _task(layer, node, digits) if hidden else layer.formula(node, most=_CAPTION_TERMS)
            for node in range(len(column.places))
        ]

    lines: list[Layer] = []
    taken = np.vstack([lettering.rectangles(each.labels, first.aspect) for each in texts])
    for layer, (sources, targets) in zip(trace.layers, pairwise(columns), strict=True):
        edges, weights = _edges(layer, sources, targets, taken, digits)
        lines += edges
        texts.append(weights)
    layers = [*lines, *boxes, *lettering.uncovered(texts, first.aspect)]
    if editable:
        layers += _handles(trace, columns, names)
    panel = Panel(layers, aspect=first.aspect, stretches=True, framed=False)
    return Scene(
        acts=[Act(np.arange(len(captions)), [panel], Caption(captions))],
        description="The network, with every weight, bias, sum and activation",
        rate=0.9 if len(captions) < 12 else 2.5,
    )


def _handles(trace: Trace, columns: list[_Column], input_names: list[str]) -> list[Layer]:
    """Unseen layers over the edges and boxes, which take the pointer."""

    def handle(
        over: Layer, pick: str, ids: Iterable[tuple], values: np.ndarray, names: Sequence[str]
    ) -> Layer:
        tips = [
            f"{name}: {numeral(value, 6)}. Drag it sideways, or click to type."
            for name, value in zip(names, values, strict=True)
        ]
        amounts = [f"{value:.12g}" for value in values]
        touch: dict[str, Any] = {"drag": "value", "pick": pick, "ids": np.array(list(ids))}
        return replace(over, opacity=0, texts=tips, amounts=amounts, **touch)

    inputs, sources = trace.layers[0].inputs, input_names
    places = [(at,) for at in range(len(inputs))]
    edges, boxes = [], [handle(_boxes(columns[0], 1)[0], "input", places, inputs, sources)]
    for index, (layer, pair) in enumerate(zip(trace.layers, pairwise(columns), strict=True)):
        nodes = range(len(layer.names))
        lines = Lines(xy=plotting.edges_between(pair[0].places, pair[1].places), size=3)
        ids = product([index], nodes, range(1, len(sources) + 1))
        names = [f"Weight from {source} to {node}" for node in layer.names for source in sources]
        edges.append(handle(lines, "weight", ids, layer.weights.ravel(), names))
        names = [f"Bias of {node}" for node in layer.names]
        box = _boxes(pair[1], 1)[0]
        boxes.append(handle(box, "weight", product([index], nodes, [0]), layer.biases, names))
        sources = layer.names
    return [*edges, *boxes]


def _columns(sizes: list[int]) -> list[_Column]:
    counts = np.minimum(sizes, _MOST_NODES)
    edge, aspect = 0.5 / (len(sizes) + 1.2), max(1, 0.32 * len(sizes))
    frames = np.arange(counts[1:].sum() + 1)[:, None]
    turns = [np.full(counts[0], -1), *np.split(frames[1:, 0], np.cumsum(counts[1:-1]))]
    columns = []
    for x, size, turn in zip(np.linspace(edge, 1 - edge, len(sizes)), sizes, turns, strict=True):
        note = 0.04 if size > len(turn) else 0  # room to say how many more there are
        spacing = min(0.42, (0.98 - note) / len(turn))
        places = plotting.column_of(x, len(turn), spacing, 0.5 + note / 2)
        columns.append(_Column(places, frames - turn, size - len(turn), aspect))
    return columns


def _listed(noun: str, values: np.ndarray, digits: int) -> str:
    if len(values) == 1:
        return f"the {noun} is {numeral(values[0], digits)}"
    return f"the {noun}s are {vector(values, digits, _CAPTION_TERMS)}"


def _task(layer: LayerTrace, node: int, digits: int) -> str:
    weights, bias = _listed("weight", layer.weights[node], digits), layer.biases[node]
    return f"Work out {layer.names[node]}: {weights} and the bias is {numeral(bias, digits)}."


def _edges(
    layer: LayerTrace, sources: _Column, targets: _Column, taken: np.ndarray, digits: int
) -> tuple[list[Layer], Texts]:
    xy = plotting.edges_between(sources.places, targets.places)
    weights = layer.weights[: len(targets.places), : len(sources.places)].ravel()
    age = np.repeat(targets.age, len(sources.places), axis=1)
    texts = [numeral(weight, digits) for weight in weights]
    labels, all_at_once = _weight_labels(xy, texts, sources, targets, taken)
    strength = np.abs(weights) / max(np.abs(weights).max(), 1e-9)
    signed = Lines(xy=xy, size=1 + 3 * strength, colours=plotting.SIGN_COLOURS, colour=weights > 0)
    lines: list[Layer] = [
        replace(signed, opacity=0.25, texts=[f"Weight {text}" for text in texts]),
        replace(
            signed,
            reach=Frames(age >= 0, glide=True),
            opacity=Frames(np.where(age == 0, 1, 0.5 if all_at_once else 0.1)),
        ),
    ]
    rank = np.where(age == 0, _Rank.CURRENT + _Rank.WEIGHT, _Rank.SUM)
    return lines, Texts(labels, (age == 0) | all_at_once, rank)


def _weight_labels(
    xy: np.ndarray, texts: list[str], sources: _Column, targets: _Column, taken: np.ndarray
) -> tuple[Labels, bool]:
    """Placed to be seen all at once if there is room, and otherwise one node's at a time."""
    boxes = np.array(
        [(*place, *column.box_sides) for column in (sources, targets) for place in column.places]
    )

    def placed(size: float, turns: int) -> tuple[Labels, float]:
        sides = lettering.extents(texts, size, targets.aspect)
        parts = zip(np.split(xy, turns), np.split(sides, turns), strict=True)
        places, costs = zip(*(lettering.along(*part, taken, boxes) for part in parts), strict=True)
        labels = Labels(xy=np.vstack(places), texts=texts, size=size, bold=True, backed=True)
        return lettering.inside(labels, targets.aspect), sum(costs)

    if len(xy) <= _LABELLED_EDGES:
        for size in (18, 14, 12) if len(xy) <= 6 else (14, 12):
            labels, cost = placed(size, 1)
            if cost < 1:
                return labels, True
    return placed(14, len(targets.places))[0], False


def _boxes(column: _Column, opacity: float | Frames, tips: Sequence[str] = ()) -> list[Layer]:
    half = column.half_height
    box = Points(xy=column.places, shapes=["box"], size=half, stretch=_BOX_WIDTH / 2 / half)
    return [
        replace(box, colours=["paper"], texts=tips),
        replace(box, colours=[GREY], hollow=True, opacity=opacity),
    ]


def _silent(layer: LayerTrace, column: _Column, hidden: bool) -> np.ndarray:
    return layer.silent[: len(column.places)] & (not hidden)


def _nodes(layer: LayerTrace, column: _Column, hidden: bool) -> list[Layer]:
    age, silent, shown = column.age, _silent(layer, column, hidden), range(len(column.places))
    tips = [] if hidden else [layer.formula(node, most=_CAPTION_TERMS) for node in shown]
    boxes = _boxes(column, Frames(np.where((age >= 0) & silent, 0.35, 1)), tips)
    lit = np.select([silent | (age < 0), age == 0], [0, 0.3], 0.13)
    return [*boxes, replace(boxes[0], colours=[GREEN], opacity=Frames(lit), texts=())]


def _node_texts(layer: LayerTrace, column: _Column, hidden: bool, digits: int) -> list[Texts]:
    count, done, silent = len(column.places), column.age >= 0, _silent(layer, column, hidden)
    shown = range(count)
    values = [
        "?" if hidden else "0 (off)" if silent[node] else numeral(layer.values[node])
        for node in shown
    ]
    biases = [f"bias {numeral(layer.biases[node], digits)}" for node in shown]
    sums = [] if hidden else [numeral(layer.sums[node]) for node in shown]
    lift = 0 if column.roomy else 0.015
    texts = _headings(column, layer.names[:count])
    texts.append(_values(column, values, lift, done * np.where(silent, 0.55, 1)))

    if column.roomy:
        texts.append(column.write(biases, -0.073, _Rank.BIAS, size=14, backed=True))
        if sums:
            below = [f"sum {total}" for total in sums]
            texts.append(column.write(below, -0.109, _Rank.SUM, done, size=14, backed=True))
        return texts

    drop = -0.018
    both = [f"{bias}, Σ {total}" for bias, total in zip(biases, sums, strict=False)]
    if both and lettering.extents(both, 11, column.aspect)[:, 0].max() <= column.box_sides[0]:
        texts.append(column.write(both, drop, _Rank.BIAS, done, size=11))
        return [*texts, column.write(biases, drop, _Rank.BIAS, ~done, size=11)]
    return [*texts, column.write(biases, drop, _Rank.BIAS, size=11)]


def _values(column: _Column, values: list[str], lift: float, shown: Any) -> Texts:
    """In type that shrinks to fit the box."""
    largest = 22 if column.roomy else 15 if len(values) <= 8 else 13
    size = np.minimum(largest, _BOX_WIDTH / lettering.ems(values))
    return column.write(values, lift, _Rank.VALUE, shown, size=size, bold=True)


def _headings(column: _Column, names: Sequence[str]) -> list[Texts]:
    """The nodes' names if there is room, or how many nodes are not drawn."""
    if column.roomy:
        return [column.write(names, 0.076, _Rank.NAME, size=15, backed=True)]
    if not column.left_out:
        return []
    last = replace(column, places=column.places[-1:], age=column.age[:, -1:])
    return [last.write([f"and {column.left_out:,} more"], -0.065, _Rank.NAME, size=11, backed=True)]

"""The scene of one input's way through a network, node by node."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

import numpy as np

from nnlib.charts.palette import GREEN
from nnlib.engine.tracing import LayerTrace, Trace
from nnlib.stage import diagram, lettering, plotting
from nnlib.stage.diagram import Column, Rank
from nnlib.stage.lettering import Texts
from nnlib.stage.scene import Act, Caption, Frames, Layer, Lines, Panel, Scene
from nnlib.wording import numeral, vector

CAPTION_TERMS = 8


def scene(
    trace: Trace,
    hidden: bool = False,
    input_names: Sequence[str] = (),
    digits: int = 4,
    editable: bool = False,
    final: bool = False,
) -> Scene:
    """With `hidden`, for practice, no sum or value is in the scene at all.

    If it is `editable`, each input, weight and bias can be dragged or typed. A pick is named
    "input" with the input's place, or "weight" with its layer, node and place, the bias first.
    """
    inputs = trace.layers[0].inputs
    columns = diagram.columns_of(len(inputs), *(len(layer.sums) for layer in trace.layers))
    if final:
        columns = tuple(replace(column, age=column.age[-1:]) for column in columns)
    first = columns[0]
    shown = range(len(first.places))
    names = [input_names[at][:16] if input_names else f"input_{at}" for at in shown]

    boxes = diagram.boxes_of(first, 1)
    texts = diagram.headings(first, names)
    texts.append(diagram.in_boxes(first, [numeral(inputs[at], digits) for at in shown], 0, 1))
    captions = [f"{listed('input', inputs, digits).capitalize()}."]
    for layer, column in zip(trace.layers, columns[1:], strict=True):
        said = [
            _task(layer, node, digits) if hidden else layer.formula(node, most=CAPTION_TERMS)
            for node in range(len(column.places))
        ]
        boxes += _nodes(layer, column, hidden, tips=[] if hidden else said)
        texts += _node_texts(layer, column, hidden, digits)
        captions += said

    lines: list[Layer] = []
    taken = lettering.rectangles(texts, first.aspect)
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


def _handles(trace: Trace, columns: Sequence[Column], input_names: list[str]) -> list[Layer]:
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
    edges, boxes = (
        [],
        [handle(diagram.box_of(columns[0], colours=["paper"]), "input", places, inputs, sources)],
    )
    for index, (layer, pair) in enumerate(zip(trace.layers, pairwise(columns), strict=True)):
        nodes = range(len(layer.names))
        lines = Lines(xy=plotting.edges_between(pair[0].places, pair[1].places), size=3)
        ids = product([index], nodes, range(1, len(sources) + 1))
        names = [f"Weight from {source} to {node}" for node in layer.names for source in sources]
        edges.append(handle(lines, "weight", ids, layer.weights.ravel(), names))
        names = [f"Bias of {node}" for node in layer.names]
        box = diagram.box_of(pair[1], colours=["paper"])
        boxes.append(handle(box, "weight", product([index], nodes, [0]), layer.biases, names))
        sources = layer.names
    return [*edges, *boxes]


def listed(noun: str, values: np.ndarray, digits: int) -> str:
    if len(values) == 1:
        return f"the {noun} is {numeral(values[0], digits)}"
    return f"the {noun}s are {vector(values, digits, CAPTION_TERMS)}"


def _task(layer: LayerTrace, node: int, digits: int) -> str:
    weights, bias = listed("weight", layer.weights[node], digits), layer.biases[node]
    return f"Work out {layer.names[node]}: {weights} and the bias is {numeral(bias, digits)}."


def _edges(
    layer: LayerTrace, sources: Column, targets: Column, taken: np.ndarray, digits: int
) -> tuple[list[Layer], Texts]:
    xy = plotting.edges_between(sources.places, targets.places)
    weights = layer.weights[: len(targets.places), : len(sources.places)].ravel()
    age = np.repeat(targets.age, len(sources.places), axis=1)
    texts = [numeral(weight, digits) for weight in weights]
    labels, all_at_once = diagram.edge_labels(xy, texts, sources, targets, taken)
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
    rank = np.where(age == 0, Rank.CURRENT + Rank.WEIGHT, Rank.SUM)
    return lines, Texts(labels, (age == 0) | all_at_once, rank)


def _silent(layer: LayerTrace, column: Column, hidden: bool) -> np.ndarray:
    return layer.silent[: len(column.places)] & (not hidden)


def _nodes(layer: LayerTrace, column: Column, hidden: bool, tips: list[str]) -> list[Layer]:
    age, silent = column.age, _silent(layer, column, hidden)
    boxes = diagram.boxes_of(column, Frames(np.where((age >= 0) & silent, 0.35, 1)), tips)
    lit = np.where(silent | (age < 0), 0, np.where(age == 0, 0.3, 0.13))
    return [*boxes, diagram.box_of(column, colours=[GREEN], opacity=Frames(lit))]


def _node_texts(layer: LayerTrace, column: Column, hidden: bool, digits: int) -> list[Texts]:
    count, done, silent = len(column.places), column.age >= 0, _silent(layer, column, hidden)
    shown = range(count)
    values = [
        "?" if hidden else "0 (off)" if silent[node] else numeral(layer.values[node])
        for node in shown
    ]
    biases = [f"bias {numeral(layer.biases[node], digits)}" for node in shown]
    sums = [] if hidden else [numeral(layer.sums[node]) for node in shown]
    texts = diagram.headings(column, layer.names[:count])
    texts.append(
        diagram.in_boxes(column, values, column.value_lift, done * np.where(silent, 0.55, 1))
    )

    if column.roomy:
        texts.append(column.note(biases, Rank.BIAS))
        if sums:
            below = [f"sum {total}" for total in sums]
            texts.append(column.note(below, Rank.SUM, done))
        return texts

    both = [f"{bias}, Σ {total}" for bias, total in zip(biases, sums, strict=False)]
    if both and lettering.extents(both, 11, column.aspect)[:, 0].max() <= column.box_sides[0]:
        texts.append(column.note(both, Rank.BIAS, done))
        return [*texts, column.note(biases, Rank.BIAS, ~done)]
    return [*texts, column.note(biases, Rank.BIAS)]

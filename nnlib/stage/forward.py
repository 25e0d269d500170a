"""Forward propagation's scene: values flow through the network, node by node."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nnlib.charts.palette import GREEN, GREY
from nnlib.forward import Trace
from nnlib.forward.tracing import LayerTrace
from nnlib.stage import plotting
from nnlib.stage.scene import Act, Caption, Frames, Labels, Layer, Lines, Panel, Points, Scene
from nnlib.wording import number, vector

_MOST_NODES = 12  # drawn in a layer
_LABELLED_EDGES = 12  # between two layers; with more, only the current node's weights are written
_ROOMY = 4  # nodes in a layer that still leave room for each one's name
_CAPTION_TERMS = 8


def scene(trace: Trace, hidden: bool = False, input_names: Sequence[str] = ()) -> Scene:
    """With `hidden`, for practice, no sum or value is in the scene at all."""
    inputs = trace.layers[0].inputs
    counts = [
        min(count, _MOST_NODES)
        for count in (len(inputs), *(len(each.sums) for each in trace.layers))
    ]
    edge = 0.5 / (len(counts) + 1.2)
    places = [
        plotting.column_of(x, count, min(0.42, 0.98 / count))
        for x, count in zip(np.linspace(edge, 1 - edge, len(counts)), counts, strict=True)
    ]
    frames = np.arange(sum(counts[1:]) + 1)[:, None]
    turns = np.split(
        frames[1:, 0], np.cumsum(counts[1:-1])
    )  # the frame in which each node is worked out

    edges, nodes = [], []
    captions = [f"The inputs are {vector(inputs)}."]
    for layer, sources, targets, turn in zip(trace.layers, places, places[1:], turns, strict=False):
        edges += _edges(layer, sources, targets, frames - turn)
        nodes += _nodes(layer, targets, frames - turn, hidden)
        captions += [
            f"Work out {layer.names[node]}." if hidden else layer.formula(node, most=_CAPTION_TERMS)
            for node in range(len(targets))
        ]
    names = [name[:16] for name in input_names] or [f"input_{at}" for at in range(len(inputs))]
    nodes += _boxes(places[0], 1)
    if counts[0] <= _ROOMY:
        nodes.append(Labels(xy=places[0] + (0, 0.078), texts=names, size=15))
    nodes.append(
        Labels(
            xy=places[0],
            texts=[number(value) for value in inputs],
            size=_type_size(counts[0]),
            bold=True,
        )
    )
    panel = Panel([*edges, *nodes], aspect=max(1, 0.32 * len(counts)), stretches=True, framed=False)
    return Scene(
        acts=[Act(frames[:, 0], [panel], Caption(captions))],
        description="The network, with every weight, bias, sum and activation",
        rate=0.9 if len(frames) < 12 else 2.5,
    )


def _type_size(count: int) -> float:
    return 22 if count <= _ROOMY else 15 if count <= 8 else 13


def _edges(
    layer: LayerTrace, sources: np.ndarray, targets: np.ndarray, age: np.ndarray
) -> list[Layer]:
    """`age` [frames, nodes] is 0 in a node's own frame, and negative before it."""
    xy = plotting.edges_between(sources, targets)
    weights = layer.weights[: len(targets), : len(sources)].ravel()
    age = np.repeat(age, len(sources), axis=1)
    few = len(xy) <= _LABELLED_EDGES
    level = np.isclose(xy[:, :1, 1], xy[:, 1:, 1])
    crossing = len(sources) > 1 and len(targets) > 1
    along = np.where(level | (not crossing), 0.5, 0.63 if few else 0.38)  # clear of the crossings
    strength = np.abs(weights) / max(np.abs(weights).max(), 1e-9)
    signed: dict[str, Any] = {"colours": plotting.SIGN_COLOURS, "colour": weights > 0}
    texts = [number(weight) for weight in weights]
    return [
        Lines(
            xy=xy,
            size=1 + 3 * strength,
            opacity=0.25,
            texts=[f"Weight {text}" for text in texts],
            **signed,
        ),
        Lines(
            xy=xy,
            size=1 + 3 * strength,
            reach=Frames(age >= 0, glide=True),
            opacity=Frames(np.where(age == 0, 1, 0.5 if few else 0.1)),
            **signed,
        ),
        Labels(
            xy=xy[:, 0] + along * (xy[:, 1] - xy[:, 0]),
            texts=texts,
            size=18 if len(xy) <= 6 else 14,
            opacity=1 if few else Frames(age == 0),
            bold=True,
            backed=True,
        ),
    ]


def _boxes(places: np.ndarray, opacity: float | Frames, tips: Sequence[str] = ()) -> list[Layer]:
    half = 20 if len(places) <= _ROOMY else min(21, 190 / len(places) - 1)
    return [
        Points(
            xy=places, shapes=["box"], size=half, stretch=44 / half, colours=["paper"], texts=tips
        ),
        Points(
            xy=places,
            shapes=["box"],
            size=half,
            stretch=44 / half,
            colours=[GREY],
            hollow=True,
            opacity=opacity,
        ),
    ]


def _nodes(layer: LayerTrace, places: np.ndarray, age: np.ndarray, hidden: bool) -> list[Layer]:
    shown, roomy = range(len(places)), len(places) <= _ROOMY
    silent = layer.silent[: len(places)] & (not hidden)
    done = (age >= 0) * np.where(silent, 0.55, 1)
    biases = [f"bias {number(layer.biases[node], 4 if roomy else 2)}" for node in shown]
    if hidden:
        values, details, tips = ["?"] * len(places), biases, []
    else:
        values = ["0 (off)" if silent[node] else number(layer.values[node]) for node in shown]
        sums = [number(layer.sums[node], 4 if roomy else 3) for node in shown]
        details = [
            f"{bias}, {'sum' if roomy else 'Σ'} {total}"
            for bias, total in zip(biases, sums, strict=True)
        ]
        tips = [layer.formula(node, most=_CAPTION_TERMS) for node in shown]

    boxes = _boxes(places, Frames(np.where((age >= 0) & silent, 0.35, 1)), tips)
    lit = np.where(age == 0, 0.3, 0.13 * (age > 0)) * ~silent
    lift, drop, size = (
        (0, 0.078, 14) if roomy else (0.13 / len(places) + 0.002, 0.2 / max(8, len(places)), 11)
    )
    layers = [
        *boxes,
        replace(boxes[0], colours=[GREEN], opacity=Frames(lit), texts=()),
        Labels(
            xy=places + np.array([0, lift]),
            texts=values,
            size=_type_size(len(places)),
            bold=True,
            opacity=Frames(done),
        ),
        Labels(
            xy=places - (0, drop), texts=details, size=size, backed=roomy, opacity=Frames(age >= 0)
        ),
        Labels(
            xy=places - (0, drop), texts=biases, size=size, backed=roomy, opacity=Frames(age < 0)
        ),
    ]
    if roomy:
        layers.append(
            Labels(xy=places + np.array([0, 0.078]), texts=layer.names, size=15, backed=True)
        )
    if len(layer.names) > len(places):
        layers.append(
            Labels(
                xy=np.array([(places[0, 0], 0.008)]),
                texts=[f"and {len(layer.names) - len(places)} more"],
                size=11,
                backed=True,
            )
        )
    return layers

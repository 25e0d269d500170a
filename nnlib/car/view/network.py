"""The car's network on the stage, from what it senses to a Q-value for each action."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from nnlib.car.explanation import Decisions
from nnlib.car.world import ACTIONS
from nnlib.charts.palette import ACTION_COLOURS, GREY, RED, translucent
from nnlib.engine import blueprint
from nnlib.stage import plotting
from nnlib.stage.scene import Frames, Labels, Layer, Lines, Panel, Points

_MOST_ALONE, _MOST_EACH = 30, 12  # neurons drawn in a lone hidden layer, and in each of several
_LEFT, _RIGHT, _MIDDLE, _TALL = 0.4, 0.75, 0.46, 0.88
_SHADES = 8
_LIT = [translucent(RED, shade / (_SHADES - 1)) for shade in range(_SHADES)]
_EDGE_OPACITIES = (0.05, 0.16, 0.35, 0.6)
_EDGES = [translucent(sign, each) for sign in plotting.SIGN_COLOURS for each in _EDGE_OPACITIES]


def network_panel(
    brains: Sequence[list[blueprint.Layer]],
    owners: np.ndarray,
    chosen: Decisions,
    labels: Sequence[str],
) -> Panel:
    """`owners` gives each frame's brain."""
    _, *hidden, _ = blueprint.sizes_of(brains[0])
    drawn = [min(size, _MOST_ALONE if len(hidden) == 1 else _MOST_EACH) for size in hidden]
    sizes = [len(labels), *drawn, len(ACTIONS)]
    gaps = [min(0.14, _TALL / size) for size in sizes[:-1]] + [0.26]
    places = np.linspace(_LEFT, _RIGHT, len(sizes))
    columns = [plotting.column_of(*each, _MIDDLE) for each in zip(places, sizes, gaps, strict=True)]

    some = f"{sum(drawn)} of " if drawn != hidden else ""
    headings = {"It senses": 0.15, f"{some}{sum(hidden)} neurons": 0.56, "Q-values": 0.88}
    layers: list[Layer] = [
        Labels(xy=np.array([(x, 0.97) for x in headings.values()]), texts=[*headings], bold=True),
        _edges(brains, owners, columns),
        *_inputs(columns[0], chosen.states, labels),
        *_outputs(columns[-1], chosen),
    ]
    firsts = np.cumsum([0, *hidden])
    for column, first in zip(columns[1:-1], firsts, strict=False):
        values = chosen.hidden[:, first : first + len(column)]
        layers += _nodes(column, values / values.max(axis=1, initial=1e-9, keepdims=True))
    return Panel(layers, aspect=0.9, framed=False)


def _edges(
    brains: Sequence[list[blueprint.Layer]], owners: np.ndarray, columns: Sequence[np.ndarray]
) -> Lines:
    colours, shades = [], len(_EDGE_OPACITIES)
    for at, (sources, targets) in enumerate(pairwise(columns)):
        weights = np.stack(
            [each[at].weights[: len(targets), : len(sources)].ravel() for each in brains]
        )
        strengths = np.abs(weights) / np.abs(weights).max(axis=1, initial=1e-9, keepdims=True)
        colours.append(_shades(strengths, shades) + np.where(weights > 0, shades, 0))
    colour = np.hstack(colours).astype(np.uint8)
    return Lines(
        xy=np.concatenate([plotting.edges_between(*pair) for pair in pairwise(columns)]),
        colours=_EDGES,
        colour=Frames(colour[owners]) if len(brains) > 1 else colour,
    )


def _shades(shares: np.ndarray, count: int) -> np.ndarray:
    return np.rint(np.nan_to_num(shares).clip(0, 1) * (count - 1)).astype(np.uint8)


def _nodes(column: np.ndarray, brightness: np.ndarray) -> list[Layer]:
    size = min(9, 150 / len(column))
    return [
        Points(xy=column, colours=["paper"], size=size),
        Points(xy=column, colours=_LIT, colour=Frames(_shades(brightness, _SHADES)), size=size),
        Points(xy=column, colours=[GREY], size=size, hollow=True),
    ]


def _inputs(column: np.ndarray, states: np.ndarray, labels: Sequence[str]) -> list[Layer]:
    values, size = Frames(states.round(2)), 14 if len(labels) < 10 else 12
    return [
        Labels(xy=column * (0, 1), texts=labels, align="left", size=size),
        Labels(xy=column - (0.035, 0), texts=["{2}"], values=values, align="right", size=size),
        *_nodes(column, states),
    ]


def _outputs(column: np.ndarray, chosen: Decisions) -> list[Layer]:
    """The action taken stands out."""
    opacity = Frames(np.where(chosen.actions[:, None] == np.arange(len(ACTIONS)), 1, 0.45))
    names, q_values, chances = (column + np.array([0.045, up]) for up in (0.05, 0, -0.05))
    percents = Frames(_shades(chosen.chances, 101))
    return [
        Points(xy=column, colours=["paper"], size=11),
        Points(xy=column, colours=ACTION_COLOURS, colour=np.arange(3), size=11, opacity=opacity),
        Labels(xy=names, texts=ACTIONS, align="left", size=15, bold=True, opacity=opacity),
        Labels(
            xy=q_values,
            texts=["Q {3}"],
            values=Frames(chosen.q_values.round(3)),
            align="left",
            size=15,
        ),
        Labels(
            xy=chances,
            texts=["{0}% chance"],
            values=percents,
            align="left",
            size=12,
            opacity=opacity,
        ),
    ]

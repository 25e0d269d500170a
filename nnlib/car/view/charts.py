"""The car's charts."""

from collections.abc import Mapping, Sequence

import numpy as np

from nnlib.car import Drive, Run, world
from nnlib.car.explanation import policy_map
from nnlib.car.maps import BOUNDS
from nnlib.charts import figures
from nnlib.charts.figures import Figure
from nnlib.charts.palette import (
    ACTION_COLOURS,
    BLUE,
    CLASS_COLOURS,
    CLASS_SHAPES,
    RED,
    SAND,
    translucent,
)
from nnlib.engine.blueprint import Layer


def score(run: Run) -> Figure:
    line = figures.curve(run.curve_steps, run.scores, "score", BLUE)
    return figures.figure(
        "Score: mean of last 1,000 rewards",
        [line],
        figures.axis("training step"),
        figures.axis(""),
        figures.SMALL,
    )


def losses(run: Run) -> Figure:
    line = figures.curve(run.curve_steps, run.losses, "loss", RED)
    return figures.figure(
        "Loss",
        [line],
        figures.axis("training step"),
        figures.axis("", rangemode="tozero"),
        figures.SMALL,
    )


def trips(run: Run, counts: Sequence[int]) -> Figure:
    line = figures.curve(np.arange(len(counts)), np.array(counts), "trips", BLUE)
    return figures.figure(
        "Trips in a test drive, over training",
        [line | {"mode": "lines+markers"}],
        _checkpoint_axis(run.checkpoint_steps),
        figures.axis("", rangemode="tozero"),
        figures.SMALL,
    )


def parts(steps: np.ndarray, curves: Mapping[str, Sequence[Sequence[int]]]) -> Figure:
    """Each recipe's median over its seeds, in a band that holds the middle half of them."""
    across, traces = np.arange(len(steps)), []
    for at, (name, trips) in enumerate(curves.items()):
        colour, group = CLASS_COLOURS[at], {"legendgroup": name}
        low, median, high = np.percentile(trips, (25, 50, 75), axis=0)
        outline = np.append(low, high[::-1])
        band = figures.curve(np.append(across, across[::-1]), outline, name, colour, width=0)
        filled = {"fill": "toself", "fillcolor": translucent(colour, 0.13), "hoverinfo": "skip"}
        line = figures.curve(across, median, name, colour, width=2 if at else 4)
        marked = {"mode": "lines+markers", "marker": {"symbol": CLASS_SHAPES[at], "size": 7}}
        traces += [band | filled | group | {"showlegend": False}, line | marked | group]
    return figures.figure(
        "Trips: median and middle half of the seeds",
        traces,
        _checkpoint_axis(steps),
        figures.axis("", rangemode="tozero"),
        height=460,
        legend={"orientation": "h", "y": -0.2, "yanchor": "top"},
    )


def _checkpoint_axis(steps: np.ndarray) -> dict:
    """Checkpoints evenly spaced: much like a logarithmic axis, but with a place for step 0."""
    labels = {str(at): f"{step:,}" for at, step in enumerate(steps)}
    return figures.axis("training step", labelalias=labels, dtick=3 if len(steps) > 6 else 1)


def path(drive: Drive, sand: np.ndarray) -> Figure:
    x, y = drive.path.round().astype(np.int16).T.copy()
    line = {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": "lines",
        "line": {"color": BLUE, "width": 1},
        "hoverinfo": "skip",
    }
    return _on_map("The test drive's path", [_sand(sand), line])


def visits(run: Run) -> Figure:
    colours = [translucent(BLUE, 0), BLUE]
    most = max(1, float(np.percentile(run.visits, 99)))
    return _on_map(
        "Where the car was in training",
        [figures.heatmap(run.visits, (5, 5, 795, 595), colours, zmin=0, zmax=most)],
    )


def policy(layers: list[Layer], sensor: int, name: str) -> Figure:
    angles, readings = np.linspace(-180, 180, 73), np.linspace(0, 1, 21)
    actions = policy_map(layers, sensor, angles, readings).astype(np.uint8)
    colours = [translucent(colour, 0.6) for colour in ACTION_COLOURS]
    cells = figures.heatmap(actions, (-180, 0, 180, 1), colours, zmin=0, zmax=2, hoverinfo="x+y")
    # Each region is also marked with an arrow, so colour is not the only clue.
    rows, columns = (grid.ravel() for grid in np.mgrid[2:21:4, 3:73:6])
    arrows = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": angles[columns[actions[rows, columns] == action]],
            "y": readings[rows[actions[rows, columns] == action]],
            "name": world.ACTIONS[action],
            "hoverinfo": "name",
            "marker": {"symbol": symbol, "color": ACTION_COLOURS[action], "size": 10},
        }
        for action, symbol in enumerate(("triangle-up", "triangle-left", "triangle-right"))
    ]
    across = figures.axis("goal's angle in degrees (left is negative)", dtick=90, range=[-180, 180])
    return figures.figure(
        "The policy",
        [cells, *arrows],
        across,
        figures.axis(f"sand at sensor: {name}", range=[0, 1]),
    )


def _sand(sand: np.ndarray) -> figures.Series:
    colours = [translucent(SAND, 0.06), translucent(SAND, 0.75)]
    return figures.heatmap(
        sand[2::5, 2::5].astype(np.uint8),
        (2, 2, 797, 597),
        colours,
        zmin=0,
        zmax=1,
        hoverinfo="skip",
    )


def _on_map(title: str, traces: list[figures.Series]) -> Figure:
    return figures.figure(
        title, traces, *figures.plane_axes(("x", "y"), BOUNDS, square=True), showlegend=False
    )

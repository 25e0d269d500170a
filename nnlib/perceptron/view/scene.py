"""The perceptron's scene: each visited point lights up, and the line swings on a mistake."""

from typing import Any

import numpy as np

from nnlib.charts.palette import BLUE, CLASS_COLOURS, CLASS_SHAPES, GREEN, GREY, PURPLE, RED
from nnlib.data.drawing import Bounds
from nnlib.perceptron import Run, steps_of
from nnlib.perceptron.explanation import Step, captions
from nnlib.perceptron.geometry import distances, half_planes
from nnlib.perceptron.settings import MAX_TYPED_POINTS
from nnlib.stage import plotting
from nnlib.stage.scene import (
    Act,
    Axis,
    Caption,
    Curve,
    Frames,
    Labels,
    Layer,
    Lines,
    Panel,
    Points,
    Polygons,
    Readout,
    Scene,
)
from nnlib.stage.tasks import task_readouts
from nnlib.wording import count, percent, vector

_EARLIER_LINES, _MOST_INPUTS, _DISTANCE_POINTS, _CURVE_POINTS = 12, 7, 200, 1_000
_DASHES, _PIXELS = 80, 2**10


def scene(run: Run, final: bool = False) -> Scene:
    """A step has two beats: the point and its sum, then the verdict and the swing."""
    problem, history = run.problem, run.history
    beats = np.repeat(run.snapshot_steps, 2)[1:] - np.arange(2 * len(run.snapshots) - 1) % 2 / 2
    steps = steps_of(run, run.snapshot_steps[1:][-1 if final else 0 :])
    weights = np.repeat(run.snapshots, 2, axis=0)[:-1]
    if steps:  # where steps are skipped, the weights have moved since the frame before
        weights[-2 * len(steps) :: 2] = [step.before for step in steps]

    size = f"{count(len(problem.dataset), 'point')} with {count(problem.coordinates, 'coordinate')}"
    start = "loaded weights are" if run.is_loaded else "weights start at"
    texts = [f"{size}. The {start} {vector(problem.in_own_units(history.start))}, bias first."]
    for step, text in zip(steps, captions(run, steps), strict=True):
        texts += [text.partition(step.verdict)[0] + ".", text]
    if final and len(run.snapshot_steps) > 2:  # its account of skipped steps needs the one before
        texts[-1] = captions(run, steps_of(run, run.snapshot_steps[-2:]))[-1]

    flat = problem.coordinates == 2
    drawable = flat and not problem.dataset.from_table
    names = ("-1", "+1") if problem.side_names == ("-1", "1") else problem.side_names
    picture = (_plane if flat else _distances)(run, steps, weights)
    panels, readouts = [picture, _neuron(run, steps)], _readouts(run, beats, weights, final)
    caption = Caption(texts, pinned_line=-1)
    return Scene(
        acts=[Act(beats, panels, caption, readouts, [_wrong_points(run, weights)])],
        description=f"{size}, and the perceptron's boundary",
        rate=2 if len(beats) <= 80 else 10,
        legend=plotting.class_tools(names, erasable=drawable),
        drawable=drawable,
    )


def _readouts(run: Run, beats: np.ndarray, weights: np.ndarray, final: bool) -> list[Readout]:
    drawn = slice(-1 if final else 0, None)
    updates = np.concatenate([[0], np.cumsum(run.history.mistakes)])[beats[drawn].astype(int)]
    if len(run.problem.test):
        tested = [*[""] * (len(updates) - 1), percent(run.test_accuracy, 1)]
        first = Readout("Best weights' test", tested)
    else:
        first = Readout("Weights, bias first", [vector(each, 3, most=3) for each in weights[drawn]])
    problem = run.problem
    task = task_readouts(problem.dataset, problem.signs, problem.train, problem.test, len(updates))
    return [first, Readout("Updates", [f"{so_far:,}" for so_far in updates]), *task]


def _wrong_points(run: Run, weights: np.ndarray) -> Curve:
    inputs, labels = run.history.inputs[:_CURVE_POINTS], run.history.labels[:_CURVE_POINTS]
    wrong = (weights @ inputs.T > 0) != (labels > 0)
    return Curve("points wrong", BLUE, np.count_nonzero(wrong, axis=1) / max(1, len(inputs)))


def _plane(run: Run, steps: list[Step], scaled: np.ndarray) -> Panel:
    problem, bounds = run.problem, run.problem.bounds
    weights = problem.in_own_units(scaled)
    positive, negative, has_line = half_planes(weights, bounds)
    lines = positive[:, :2]
    moved = np.flatnonzero((np.diff(weights, axis=0) != 0).any(axis=1) & has_line[:-1])
    earlier = moved[-_EARLIER_LINES:]
    frames = np.arange(len(weights))[:, None]

    rows = problem.dataset.sample_rows(plotting.MOST_POINTS)
    points, radius = problem.dataset.points, plotting.point_size(len(rows))
    layers: list[Layer] = [
        Polygons(
            xy=Frames(np.stack([negative, positive], 1), True),
            corners=4,
            colours=(BLUE, RED),
            colour=np.arange(2),
            opacity=0.14,
        ),
        Lines(
            xy=lines[earlier],
            colours=[GREY],
            size=1.5,
            opacity=Frames(np.where(frames > earlier, 0.7, 0)),
        ),
        Lines(xy=Frames(lines, True), size=3, opacity=Frames(has_line)),
    ]
    if problem.target is not None:
        layers += _target(problem.target, bounds)
    if not problem.dataset.from_table:  # with unequal axes it would not look square to the line
        arrows = plotting.to_panel(
            np.stack([0 * weights[:, 1:], weights[:, 1:]], 1).clip(-1e9, 1e9), bounds
        )
        layers += [
            Lines(xy=np.array([[(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]]), opacity=0.15),
            Lines(xy=Frames(arrows, True), colours=[RED], size=2.5, arrow=True),
            Labels(
                xy=Frames(arrows[:, 1] + (0.03, 0.03), True),
                texts=["w"],
                colours=[RED],
                size=17,
                bold=True,
            ),
        ]
        if not run.is_loaded:
            layers += _start_handles(lines[0], arrows[0, 1], bool(has_line[0]))
    listed = len(points) <= MAX_TYPED_POINTS
    style: dict[str, Any] = {}
    if listed and not problem.dataset.from_table:
        tips = [f"Point {row + 1}: {vector(points[row])}. Drag it." for row in rows]
        style = {"texts": tips, "pick": "point", "ids": rows, "drag": "place"}
    elif listed:
        style = {"texts": [f"Point {row + 1}: {vector(points[row])}" for row in rows]}
    layers.append(
        plotting.class_points(points[rows], problem.signs[rows] > 0, bounds, size=radius, **style)
    )
    visited = plotting.to_panel(points[[step.row for step in steps]].repeat(2, axis=0), bounds)
    layers.append(_spotlight(visited, radius))
    return Panel(layers, axes=plotting.axes(problem.dataset.feature_names, bounds))


def _target(target: np.ndarray, bounds: Bounds) -> list[Layer]:
    """The hidden line, in dashes."""
    start, end = half_planes(target[None], bounds)[0][0, :2]
    along = np.linspace(start, end, 2 * _DASHES)
    name = along[(np.abs(along - 0.5) < 0.41).all(axis=1)][-1:]
    return [
        Lines(xy=along.reshape(-1, 2, 2), colours=[PURPLE], size=3),
        Labels(xy=name, texts=["target"], colours=[PURPLE], size=16, bold=True, backed=True),
    ]


def _start_handles(line: np.ndarray, tip: np.ndarray, in_view: bool) -> list[Layer]:
    """The starting line slides, and the tip of its weight vector turns it."""
    handle: dict[str, Any] = {"colours": [GREEN], "ids": np.zeros(1), "drag": "place"}
    tip = tip.clip(0.02, 0.98)
    return [
        Lines(
            xy=line if in_view else line[:0],
            size=2,
            opacity=0.7,
            texts=["The starting line. Drag it."],
            pick="start_line",
            **handle,
        ),
        Points(
            xy=tip,
            size=7,
            hollow=True,
            texts=["The starting weights. Drag them to turn the line."],
            pick="start_weights",
            **handle,
        ),
        Labels(xy=tip - (0, 0.04), texts=["start"], colours=[GREEN], size=13),
    ]


def _distances(run: Run, steps: list[Step], weights: np.ndarray) -> Panel:
    """True in any number of coordinates: each point's signed distance from the plane."""
    problem = run.problem
    rows = problem.dataset.sample_rows(_DISTANCE_POINTS)
    away = distances(problem.inputs(rows), weights)
    reach = 1.1 * max(float(np.percentile(np.abs(away).max(axis=1, initial=0), 90)), 1e-9)
    top = len(problem.dataset) + 1

    def placed(distance: np.ndarray, row: np.ndarray) -> np.ndarray:
        across = (distance / (2 * reach)).clip(-0.49, 0.49) + 0.5
        places = np.empty((*distance.shape, 2), np.float32)
        for axis, share in enumerate((across, (row + 1) / top)):
            places[..., axis] = np.rint(share * _PIXELS) / _PIXELS  # which compresses well
        return places

    visited = distances(
        np.reshape([step.inputs for step in steps], (-1, 1, weights.shape[1])),
        np.reshape([(step.before, step.after) for step in steps], (-1, 2, weights.shape[1])),
    )
    radius = plotting.point_size(len(rows))
    halves = np.array([[(side, 0), (0.5, 0), (0.5, 1), (side, 1)] for side in (0, 1)])
    layers = [
        Polygons(xy=halves, corners=4, colours=(BLUE, RED), colour=np.arange(2), opacity=0.14),
        Lines(xy=np.array([(0.5, 0), (0.5, 1)]), size=3),
        Points(
            xy=Frames(placed(away, rows), True),
            colours=CLASS_COLOURS,
            shapes=CLASS_SHAPES,
            colour=problem.signs[rows] > 0,
            size=radius,
        ),
        _spotlight(placed(visited.ravel(), np.repeat([step.row for step in steps], 2)), radius),
    ]
    name = f"signed distance from the boundary, in {count(problem.coordinates, 'dimension')}"
    axes: tuple[Axis, Axis] = (
        plotting.axis(name, -reach, reach),
        plotting.axis("point", 0, top),
    )
    return Panel(layers, axes=axes)


def _spotlight(visited: np.ndarray, radius: float) -> Layer:
    """A ring round each beat's point; frame 0 has none."""
    xy = np.vstack([(-1, -1), visited.reshape(-1, 2)])
    return Points(xy=Frames(xy), size=radius + 8, hollow=True)


def _by_beat(values: list) -> np.ndarray:
    """The first value is the start's, and each of the others lasts for a step's two beats."""
    return np.repeat(values, 2, axis=0)[1:]


def _neuron(run: Run, steps: list[Step]) -> Panel:
    """The step's inputs, the weights that met them, their sum and the verdict."""
    shown = min(len(run.history.start), _MOST_INPUTS)
    names = ["bias", *run.problem.dataset.feature_names][:shown]
    sources = plotting.column_of(0.13, shown, min(0.28, 0.88 / shown), 0.52)
    centre, verdict = np.array([(0.64, 0.52)]), np.array([(0.9, 0.52)])
    inputs = _by_beat([np.full(shown, np.nan), *(step.inputs[:shown] for step in steps)])
    weights = _by_beat([run.history.start[:shown], *(step.before[:shown] for step in steps)])
    totals = _by_beat([np.nan, *(step.total for step in steps)])
    wrong = _by_beat([0, *(1 + (step.prediction != step.label) for step in steps)])
    wrong[1::2] = 0  # the verdict waits for the second beat
    boxes, half = np.vstack([sources, centre]), 17 if shown < 6 else 13

    notes = (
        ["scaled inputs"] if run.problem.dataset.from_table and run.problem.dataset.scaled else []
    )
    if shown < len(run.history.start):
        notes.append(f"{shown - 1} of {run.problem.coordinates} coordinates shown")
    layers = [
        plotting.weight_lines(
            plotting.edges_between(sources, centre), weights, texts=["Weight {g}"]
        ),
        Lines(xy=np.vstack([centre, verdict - (0.06, 0)]), size=2, arrow=True),
        Points(xy=boxes, colours=["paper"], shapes=["box"], size=half, stretch=34 / half),
        Points(xy=boxes, colours=[GREY], shapes=["box"], size=half, stretch=34 / half, hollow=True),
        Labels(xy=boxes, texts=["{g}"], values=Frames(np.column_stack([inputs, totals])), size=17),
        Labels(
            xy=boxes + np.array([0, (half + 10) / 400]),
            texts=[*(name[:16] for name in names), "sum"],
            size=13,
            opacity=0.8,
        ),
        Labels(
            xy=0.52 * sources + 0.48 * centre,
            texts=["× {g}"],
            values=Frames(weights),
            size=17,
            bold=True,
            backed=True,
        ),
        Labels(
            xy=verdict,
            texts=["{w}"],
            values=Frames(totals > 0),
            words=["-1", "+1"],
            colours=plotting.SIGN_COLOURS,
            colour=Frames(totals > 0),
            opacity=Frames(wrong > 0),
            size=26,
            bold=True,
        ),
        Labels(
            xy=verdict - (0, 0.08),
            texts=["{w}"],
            values=Frames(wrong),
            words=["", "right", "mistake"],
            size=16,
        ),
        Labels(
            xy=np.array([(0.98, 0.02)]),
            texts=["; ".join(notes)],
            align="right",
            size=13,
            opacity=0.8,
        ),
    ]
    return Panel(layers, stretches=True, framed=False)

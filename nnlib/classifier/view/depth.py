"""The two views that explain depth. Each gives its panel, and a note for each frame."""

import numpy as np

from nnlib import classifier
from nnlib.charts.palette import CLASS_COLOURS, CLASS_SHAPES, GREY
from nnlib.classifier import Run
from nnlib.classifier.view.boundary import colours_of, shading
from nnlib.classifier.view.look import Look
from nnlib.stage import plotting
from nnlib.stage.scene import Frames, Labels, Layer, Lines, Panel, Path, Points
from nnlib.wording import number

_MOST_POINTS = 300
_GRID, _LINE_EVERY, _SHADES = 25, 3, 24
_LOWEST, _HIGHEST = -8, 2  # powers of ten, fixed so that two runs can be compared
_CHART = (0.14, 0.11, 0.98, 0.86)  # left, bottom, right and top, in the panel


def hidden_layer(run: Run, frames: slice, look: Look) -> tuple[Panel, list[str]]:
    problem, dataset = run.problem, run.problem.dataset
    rows = problem.train[:_MOST_POINTS]
    lattice = problem.grid(_GRID).reshape(_GRID, _GRID, -1)
    lines = np.concatenate([lattice[::_LINE_EVERY], lattice.swapaxes(0, 1)[::_LINE_EVERY]])
    points = np.concatenate([dataset.points[rows], *lines])
    places, directions, decides = classifier.hidden_view(run, points, frames)

    # Each frame fits the points, since the values may grow or shrink a hundredfold.
    fitted = places[:, : len(rows) or None]
    least, most = fitted.min(axis=1, keepdims=True), fitted.max(axis=1, keepdims=True)
    span = 1.3 * (most - least).clip(1e-4)
    low = (least + most - span) / 2
    xy = np.round(((places - low) / span).clip(-20, 20) * 1024) / 1024  # which packs smaller

    layers: list[Layer] = []
    if decides:
        square = np.stack(np.meshgrid(*[np.linspace(0, 1, _SHADES)] * 2), axis=-1).reshape(-1, 2)
        weights, biases = (part[frames] for part in run.history[-1])
        outputs = weights @ directions @ (low + square * span).swapaxes(1, 2) + biases[..., None]
        layers += shading(problem, outputs, _SHADES, look.hard)
    layers += [
        Path(xy=Frames(line, glide=True), length=_GRID, opacity=0.35)
        for line in np.split(xy[:, len(rows) :], len(lines), axis=1)
    ]
    layers.append(
        Points(
            xy=Frames(xy[:, : len(rows)], glide=True),
            colours=CLASS_COLOURS,
            shapes=CLASS_SHAPES,
            colour=colours_of(dataset, run.problem.target_scale.mean[0])[rows],
            size=0.8 * plotting.point_size(len(rows)),
        )
    )
    across, up, note = _bearings(run, decides)
    ranges = np.stack([low[:, 0], (low + span)[:, 0]], axis=-1)  # [frames, axes, ends]
    layers += [
        Labels(
            xy=np.array(place),
            texts=["{w}: {2} to {2}"],
            words=[f"{arrow} {name}"],
            values=Frames(np.column_stack([np.zeros(len(ranges)), ranges[:, axis]])),
            size=13,
            align=align,
            backed=True,
        )
        for axis, (name, arrow, place, align) in enumerate(
            [(across, "→", (0.98, 0.035), "right"), (up, "↑", (0.02, 0.965), "left")]
        )
        if name
    ]
    return Panel(layers), [note] * len(places)


def _bearings(run: Run, decides: bool) -> tuple[str, str, str]:
    """What is across, what is up, and a sentence on the whole."""
    hidden = run.settings.hidden
    names, source = run.problem.input_names, "the inputs"
    if hidden:
        names = [f"node_{len(hidden) - 1}_{at}" for at in range(hidden[-1])]
        source = "the last hidden layer"
    if len(names) <= 2:
        first, second = [*names, ""][:2]
        return first, second, f"Training points and a grid, at their exact values in {source}."
    projected = f"Training points and a grid in {source}, projected from {len(names)} dimensions"
    if run.problem.outputs == 1:
        return "along the output's weights", "widest spread that is left", f"{projected}."
    loss = "" if decides else ", so classes that are apart may overlap"
    return "main direction that the outputs read", "second direction", f"{projected}{loss}."


def gradients(run: Run, frames: slice, look: Look) -> tuple[Panel, list[str]]:
    sizes = classifier.gradient_sizes(run)
    snapshots, depth = sizes.shape
    left, bottom, right, top = _CHART

    def height(power: np.ndarray) -> np.ndarray:
        return np.interp(power, (_LOWEST, _HIGHEST), (bottom, top))

    across = np.linspace(left, right, snapshots)
    powers = np.log10(np.nan_to_num(sizes, nan=np.inf if len(run.problem.train) else 0) + 1e-30)
    xy = np.stack(np.broadcast_arrays(across[:, None], height(powers)), axis=-1)
    colours = [*CLASS_COLOURS[2 : depth + 1], "ink"]
    names = [*(f"Hidden layer {layer}" for layer in range(1, depth)), "Output layer"]

    ticks = np.arange(_LOWEST, _HIGHEST + 1, 2)
    rules = np.stack(np.broadcast_arrays([[left, right]], height(ticks)[:, None]), axis=-1)
    marked = np.unique(np.linspace(0, snapshots - 1, 5).astype(int))[:-1]
    layers: list[Layer] = [
        Lines(xy=rules, colours=[GREY], opacity=0.3),
        Labels(
            xy=rules[:, 0] - (0.015, 0),
            texts=["≤ 1e-8", "1e-6", "1e-4", "0.01", "1", "≥ 100"],
            size=13,
            align="right",
        ),
        Labels(
            xy=np.column_stack([across[marked], np.full(len(marked), bottom - 0.04)]),
            texts=[f"{step:,}" for step in run.steps[marked]],
            size=13,
        ),
        Labels(xy=np.array([right, bottom - 0.04]), texts=["step"], size=13, align="right"),
        Labels(
            xy=np.array([left, 0.97]),
            texts=["Each layer's gradient, without the penalty"],
            align="left",
        ),
        Labels(
            xy=np.column_stack([left + 0.1 * np.arange(depth), np.full(depth, 0.91)]),
            texts=[*map(str, range(1, depth)), "output"],
            colours=colours,
            colour=np.arange(depth),
            align="left",
            bold=True,
        ),
        *(
            Path(xy=xy[:, at], length=Frames(np.arange(snapshots) + 1), colours=[colour], size=2)
            for at, colour in enumerate(colours)
        ),
        Points(
            xy=Frames(xy, glide=True),
            size=4.5,
            colours=colours,
            colour=np.arange(depth),
            texts=[f"{name}: gradient {{g}}" for name in names],
            values=Frames(sizes),
        ),
    ]
    notes = [
        f"The gradient's size is {number(first, 2)} in the first layer and {number(last, 2)} in "
        "the last."
        if depth > 1
        else f"The gradient's size is {number(last, 2)}."
        for first, last in sizes[frames][:, [0, -1]]
    ]
    return Panel(layers, stretches=True, framed=False), notes

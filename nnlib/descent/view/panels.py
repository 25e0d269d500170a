"""The stage's two pictures: the fit over its points, and the contours of the loss."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.charts.palette import BLUE, CLASS_COLOURS, GREEN, GREY, PURPLE, RED
from nnlib.descent import Run, hand, line
from nnlib.descent.surface import Surface
from nnlib.engine.blueprint import Layer as Weights
from nnlib.engine.fitting import snapshots
from nnlib.engine.optimizers import OPTIMIZERS
from nnlib.engine.supervised import evaluate, one_frame
from nnlib.stage import plotting
from nnlib.stage.scene import Frames, Labels, Layer, Lines, Panel, Path, Points, Rasters

OPTIMIZER_COLOURS = dict(zip(OPTIMIZERS, (RED, PURPLE, CLASS_COLOURS[4]), strict=True))
# Racers start from one place, so each has its name at another height.
_NAME_OFFSETS = dict(zip(OPTIMIZERS, ((0, 0.05), (0, -0.05), (0, -0.095)), strict=True))
_MOST_POINTS, _MOST_ERRORS = 500, 100
_SUMS = np.array([-6, -4, -3, -2.2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2.2, 3, 4, 6])  # along a piece
_BAND, _WITHIN = np.divmod(np.arange(256), 20)  # of each level, from the lowest loss up
_RAMP = plotting.ramp(BLUE, BLUE, 0.46 * 0.78**_BAND + np.where(_WITHIN == 19, 0.14, 0))


class Track(NamedTuple):
    run: Run
    frames: np.ndarray  # its snapshot at each of the scene's frames: the last, once it has diverged


def _moving(xy: np.ndarray) -> Frames:
    """Rounded to less than a pixel, which packs far smaller."""
    return Frames(np.round(np.nan_to_num(xy).clip(-1e4, 1e4) * 2048) / 2048, glide=True)


def _on_fit(run: Run, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return plotting.to_panel(np.stack(np.broadcast_arrays(x, y), axis=-1), run.problem.bounds)


def fit(tracks: Sequence[Track]) -> Panel:
    run, problem = tracks[0].run, tracks[0].run.problem
    layers = [*(_errors if run.is_line else _pieces)(tracks[0])]
    shown = problem.dataset.sample_rows(_MOST_POINTS)
    held_out = np.isin(shown, problem.test)
    layers += [
        Points(
            xy=_on_fit(run, problem.x[rows], problem.y[rows]),
            colours=[RED if hollow else BLUE],
            size=0.6 * plotting.point_size(len(shown)),
            hollow=hollow,
        )
        for rows, hollow in ((shown[~held_out], False), (shown[held_out], True))
    ]
    # One frame can be finer, as steps set by hand need.
    corners = 2 if run.is_line else 160 if len(run.steps) > 1 else 400
    x = np.linspace(problem.bounds[0], problem.bounds[2], corners)
    layers += [
        Path(
            xy=_moving(_on_fit(run, x, each.predict(x, frames))),
            length=corners,
            colours=[OPTIMIZER_COLOURS[each.settings.optimizer] if len(tracks) > 1 else "ink"],
            size=2.5,
        )
        for each, frames in reversed(tracks)
        if len(problem.train)
    ]
    return Panel(layers, stretches=True, axes=plotting.axes(problem.names, problem.bounds))


def _errors(track: Track) -> list[Layer]:
    run, frames = track
    rows = run.problem.dataset.sample_rows(_MOST_POINTS)
    rows = rows[:: 1 + len(rows) // (_MOST_ERRORS + 1)]
    x, y = run.problem.x[rows], run.problem.y[rows]
    # Each is a fixed line one panel high, of which the frame says how much to draw.
    foot = _on_fit(run, x, y)
    reach = _on_fit(run, x, run.predict(x, frames))[..., 1] - foot[:, 1]
    ends = np.stack([foot, foot + np.array([0, 1])], axis=1)
    return [Lines(xy=ends, reach=_moving(reach), colours=[GREY], size=1.2)]


def _pieces(track: Track) -> list[Layer]:
    """Each neuron's own part of the output, as a rise or fall from halfway up the picture."""
    run, frames = track
    problem, (hidden, output) = run.problem, snapshots(run.history, frames)
    weights, biases = hidden.weights.astype(float), hidden.biases[..., None]
    edges = problem.x_scale.apply(np.array(problem.bounds[::2]))
    # Corners go where the neuron turns, so that a few are enough however steep it is.
    turning = (_SUMS - biases) / np.where(weights == 0, 1, weights)
    ends = np.broadcast_to(edges, (*turning.shape[:2], 2))
    inputs = np.sort(np.concatenate([turning.clip(*edges), ends], axis=-1))
    alone = one_frame([Weights(np.ones((1, 1)), np.zeros(1))] * 2)
    values = evaluate(alone, run.settings.activation, (weights * inputs + biases).reshape(-1, 1))
    pieces = output.weights[:, 0, :, None] * values.reshape(inputs.shape)
    x = inputs * problem.x_scale.spread + problem.x_scale.mean
    y = (pieces - pieces[..., :1]) * problem.y_scale.spread + np.mean(problem.bounds[1::2])
    xy = _moving(_on_fit(run, x, y)).array
    return [
        Path(xy=Frames(each, True), length=xy.shape[2], colours=[GREEN], size=1.4, opacity=0.65)
        for each in xy.swapaxes(0, 1)
    ]


def handles(steps: np.ndarray) -> list[Layer]:
    """For a network set by hand: a knob on top of each step."""
    tops = np.column_stack([steps[:, 0], hand.levels(steps)])
    feet = tops - steps * (0, 1)
    texts = [f"Neuron {at}. Drag it along, and up or down." for at in range(len(steps))]
    texts[hand.BIAS] = "The output's bias. Drag it up or down."
    return [
        Lines(xy=np.stack([feet, tops], axis=1)[1:], colours=[GREEN], size=1, opacity=0.5),
        Points(
            xy=tops.clip(0, 1),
            colours=[GREEN, GREEN],
            shapes=["diamond", "square"],
            colour=np.arange(len(steps)) == hand.BIAS,
            size=8,
            texts=texts,
            pick="neuron",
            ids=np.arange(len(steps)),
            drag="place",
        ),
    ]


def loss(surface: Surface, tracks: Sequence[Track]) -> Panel:
    run, size = surface.run, 48 if surface.run.is_line else 32
    heights = surface.grid(size)[2]
    # By the square root, a bowl's contours are evenly spaced.
    levels = np.sqrt((heights - heights.min()) / (np.ptp(heights) or 1))
    layers: list[Layer] = [
        Rasters(xy=np.zeros(2), levels=plotting.levels(2 * levels - 1), columns=size, ramp=_RAMP)
    ]
    if run.is_line:
        bottom = plotting.to_panel(line.best(run.problem)[None], surface.bounds)
        layers.append(Points(xy=bottom, shapes=["x"], size=6, texts=["The lowest loss."]))
    for each, frames in reversed(tracks):
        name = each.settings.optimizer
        path = plotting.to_panel(surface.places(each), surface.bounds)
        colours, here = [OPTIMIZER_COLOURS[name]], _moving(path[frames, None])
        layers += [
            Path(xy=path, length=Frames(frames + 1, glide=True), colours=colours, size=2),
            Points(xy=here, colours=colours, size=6),
        ]
        if len(tracks) > 1:
            beside = _moving(here.array + _NAME_OFFSETS[name])
            layers.append(
                Labels(xy=beside, texts=[OPTIMIZERS[name]], colours=colours, bold=True, backed=True)
            )
    if run.is_line and run.following:
        layers += _arrow_and_start(surface, tracks[0])
    return Panel(layers, axes=plotting.axes(surface.names, surface.bounds))


def _arrow_and_start(surface: Surface, track: Track) -> list[Layer]:
    """The start keeps its own arrow, since at the bottom there is none to see."""
    run, frames = track.run, np.r_[0, track.frames]
    here = plotting.to_panel(run.path[frames], surface.bounds)
    gradients = line.gradients(run.problem, run.path[frames], run.steps[frames], run.batch_size)
    # The length grows with the gradient, but by its root, so that a small one still shows.
    sizes = np.linalg.norm(gradients, axis=1, keepdims=True)
    lengths = np.minimum(0.35, 0.16 * np.sqrt(sizes / surface.bounds[-1]))
    tips = here - np.where(lengths > 0.005, gradients * lengths / np.maximum(sizes, 1e-30), 0)
    arrows = np.stack([here, tips], axis=1)[:, None]
    label = ((here[:1] + tips[:1]) / 2 + (0, 0.04)).clip((0.1, 0.03), (0.9, 0.97))
    return [
        Lines(xy=arrows[0], size=2, arrow=True, opacity=0.5),
        Labels(xy=label, texts=["−gradient"], size=13, opacity=0.8),
        Lines(xy=_moving(arrows[1:]), size=2.5, arrow=True),
        Points(
            xy=here[:1],
            colours=[GREEN],
            shapes=["diamond"],
            size=8,
            texts=["The start. Drag it."],
            pick="start",
            ids=np.array(surface.bounds[-1:]),  # the picture's reach, to turn a place into a line
            drag="place",
        ),
    ]

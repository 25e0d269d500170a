"""The descent's scene: the fit over its points, beside the path down the loss."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnlib.charts.palette import BLUE, RED
from nnlib.descent import Run, explanation, hand
from nnlib.descent.surface import surface_of
from nnlib.descent.view import panels
from nnlib.descent.view.panels import OPTIMIZER_COLOURS
from nnlib.engine.optimizers import OPTIMIZERS
from nnlib.stage import plotting
from nnlib.stage.scene import Act, Caption, Curve, Readout, Scene, Tool
from nnlib.stage.tasks import task_readouts
from nnlib.wording import count, number, score_text

_TOOLS = Tool(0, "Points", BLUE, "circle"), plotting.ERASER


def scene(
    runs: Sequence[Run],
    placed: Sequence[hand.Placed] | None = None,
    loss_first: bool = False,
    final: bool = False,
) -> Scene:
    """The first run leads, and any others race it. With `placed`, it was set by hand."""
    run, steps = runs[0], max((each.steps for each in runs), key=len)
    timeline = np.arange(len(steps))[-1 if final else 0 :]
    tracks = [panels.Track(each, np.minimum(timeline, len(each.steps) - 1)) for each in runs]
    pictures = [panels.fit(tracks)]
    if placed is not None:
        handles = panels.handles(hand.stairs(run.settings.hidden[0], placed))
        pictures[0] = replace(pictures[0], layers=[*pictures[0].layers, *handles])
    elif surface := surface_of(run, runs[1:]):
        pictures.insert(0 if loss_first else 1, panels.loss(surface, tracks))
    caption = _caption(tracks[0], placed is not None, sliced=len(pictures) > 1)
    if len(runs) > 1:
        leader = OPTIMIZERS[run.settings.optimizer]
        caption = replace(caption, texts=[text and f"{leader}: {text}" for text in caption.texts])
    drawable = not run.problem.dataset.from_table and not (loss_first and len(pictures) > 1)
    return Scene(
        acts=[Act(steps, pictures, caption, _readouts(tracks), _curves(runs, len(steps)))],
        description="The fitted curve over the points, and the path down the contours of the loss",
        rate=9,
        legend=_TOOLS if drawable else (),
        drawable=drawable,
    )


def _caption(track: panels.Track, by_hand: bool, sliced: bool) -> Caption:
    run, frames = track
    if not len(run.problem.train):
        return Caption([""])
    if by_hand:
        return Caption(["Each green knob sets one neuron's step. The bold curve is their sum."])
    if run.is_line and run.following:
        return Caption(explanation.updates(run, frames), pinned_line=1)
    scores = [f"Training loss {number(loss, 3)}" for loss in run.train.losses[frames]]
    if len(run.problem.test):
        scores = [
            f"{text}, and {number(loss, 3)} on the hollow, held-out points"
            for text, loss in zip(scores, run.test.losses[frames], strict=True)
        ]
    note = (
        f"\nThe contours are one slice through {count(run.path.shape[1], 'parameter')}. "
        "The path starts and ends on it; between, you see its shadow."
    )
    return Caption([f"{text}.{note if sliced and not run.is_line else ''}" for text in scores])


def _losses(track: panels.Track, losses: np.ndarray) -> list[str]:
    run, frames = track
    last = len(run.steps) - 1 if run.diverged_at is not None else -1
    return ["diverged" if frame == last else number(losses[frame], 3) for frame in frames]


def _readouts(tracks: Sequence[panels.Track]) -> list[Readout]:
    if len(tracks) > 1:
        return [
            Readout(
                f"{OPTIMIZERS[each.run.settings.optimizer]} loss",
                _losses(each, each.run.train.losses),
            )
            for each in tracks
        ]
    run, frames = track = tracks[0]
    held_out = len(run.problem.test) > 0
    losses, explained = run.test if held_out else run.train
    readouts = [
        Readout("Held-out loss" if held_out else "Loss", _losses(track, losses)),
        Readout("Variance explained", list(map(score_text, explained[frames]))),
        *task_readouts(run.problem.dataset, None, run.problem.train, run.problem.test, len(frames)),
    ]
    if run.is_line and len(run.problem.train):
        lines = [explanation.equation(*each) for each in run.lines[frames]]
        readouts.append(Readout("The line:", lines, small=True))
    return readouts


def _curves(runs: Sequence[Run], frames: int) -> list[Curve]:
    """On a log scale."""
    run = runs[0]
    parts = [("training loss", BLUE, run.train.losses), ("held-out loss", RED, run.test.losses)]
    parts = parts[: 2 if len(run.problem.test) else 1]
    if len(runs) > 1:
        names = (each.settings.optimizer for each in runs)
        parts = [
            (OPTIMIZERS[name], OPTIMIZER_COLOURS[name], each.train.losses)
            for name, each in zip(names, runs, strict=True)
        ]
    floor = 1e-7 * run.problem.y_scale.spread[0] ** 2
    return [
        Curve(name, colour, np.log(np.pad(losses, (0, frames - len(losses)), "edge") + floor))
        for name, colour, losses in parts
        if frames > 1
    ]


def scene_of(run: Run) -> Scene:
    return scene([run])

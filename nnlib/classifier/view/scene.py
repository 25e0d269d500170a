"""The classifier's scene: the boundary forming, beside a view of the network that draws it."""

import numpy as np

from nnlib.charts.palette import BLUE, RED
from nnlib.classifier import Run
from nnlib.classifier.problem import Problem
from nnlib.classifier.scoring import judged, measure_of
from nnlib.classifier.view import depth
from nnlib.classifier.view.boundary import boundary
from nnlib.classifier.view.look import Look
from nnlib.classifier.view.network import network
from nnlib.stage import plotting
from nnlib.stage.scene import Act, Caption, Curve, Readout, Scene
from nnlib.stage.tasks import task_readouts
from nnlib.wording import number, score_text

_VIEWS = {
    "network": (network, "the network with each neuron's map"),
    "hidden": (depth.hidden_layer, "the points and a grid as the last hidden layer sees them"),
    "gradients": (depth.gradients, "the size of each layer's gradient over the steps"),
}


def scene(run: Run, look: Look | None = None, paired: bool = False, final: bool = False) -> Scene:
    """A `paired` scene shares the stage, and has one picture: a view of depth, or the boundary."""
    look, frames = look or Look(), slice(-1 if final else 0, None)
    dataset, (view, described) = run.problem.dataset, _VIEWS[look.view]
    replaced = paired and look.view != "network"
    panels, notes = [] if replaced else [boundary(run, frames, look)], [""] * len(run.steps[frames])
    if replaced or not paired:
        panel, notes = view(run, frames, look)
        panels.append(panel)

    drawable = not (dataset.from_table or dataset.regression or replaced)
    prefix = "" if dataset.from_table or len(dataset.classes) > 4 else "Class "
    names = [f"{prefix}{name}" for name in dataset.classes]
    if dataset.regression and dataset.is_measured:
        names = run.problem.halves
    act = Act(
        run.steps,
        panels,
        _caption(run, frames, look, notes, replaced),
        _readouts(run, frames),
        _curves(run),
        marks=run.changed_at,
    )
    return Scene(
        acts=[act],
        description=described.capitalize()
        if replaced
        else f"The decision boundary over the data, and {described}",
        rate=9,
        legend=()
        if replaced and look.view == "gradients"
        else plotting.class_tools(names, drawable),
        drawable=drawable,
        unfolds=look.view != "network",
    )


def _readouts(run: Run, frames: slice) -> list[Readout]:
    measure, (losses, scores) = measure_of(run.problem), _listed(frames, *judged(run))
    loss_texts, overall = [number(loss, 3) for loss in losses], [""] * len(losses)
    if run.diverged_at is not None:
        loss_texts[-1] = "diverged"
    elif len(run.problem.dataset):
        overall[-1] = number(run.loss)
    return [
        Readout(measure.score, list(map(score_text, scores))),
        Readout(measure.loss, loss_texts),
        *_task(run.problem, len(losses)),
        Readout("Loss on all points, with the penalty:", overall, small=True),
    ]


def _listed(frames: slice, *arrays: np.ndarray) -> list[list[float]]:
    return [array[frames].tolist() for array in arrays]


def _task(problem: Problem, frames: int) -> list[Readout]:
    dataset = problem.dataset
    guessed = None if dataset.regression else dataset.labels
    return task_readouts(dataset, guessed, problem.train, problem.test, frames)


def _curves(run: Run) -> list[Curve]:
    """On a log scale."""
    parts = [("training loss", BLUE, run.train.losses), ("test loss", RED, run.test.losses)]
    parts = parts[: 2 if len(run.problem.test) else 1]
    floor = 1e-6 * run.problem.loss_unit
    return [Curve(name, colour, np.log(losses.clip(floor))) for name, colour, losses in parts]


def _caption(run: Run, frames: slice, look: Look, notes: list[str], replaced: bool) -> Caption:
    measure = "variance explained" if run.problem.dataset.regression else "accuracy"
    scores = [
        f"Epoch {number(epoch, 2)}: loss {number(loss, 3)} and {measure} {score_text(fit)} "
        "in training"
        for epoch, loss, fit in zip(*_listed(frames, run.epochs, *run.train), strict=True)
    ]
    if len(run.problem.test):
        scores = [
            f"{line}; {number(loss, 3)} and {score_text(fit)} in the test"
            for line, loss, fit in zip(scores, *_listed(frames, *run.test), strict=True)
        ]
    if look.view == "network":
        # Last, since a phone has room for only the first sentence.
        hollow = (
            " Hollow points are the test set." if look.show_test and len(run.problem.test) else ""
        )
        notes = [
            run.problem.picture_note or (note or "Click a point, input, neuron or edge.") + hollow
            for note in notes
        ]
    elif run.problem.picture_note and not replaced:
        notes = [f"{note} The boundary is one slice of the features." for note in notes]
    lines = [f"{line}.\n{note}" for line, note in zip(scores, notes, strict=True)]
    return Caption(lines, pinned_line=int(replaced))

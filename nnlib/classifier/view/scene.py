"""The classifier's scene: the boundary forming, beside the network and each neuron's own map."""

from collections.abc import Collection

import numpy as np

from nnlib.charts.palette import BLUE, CLASS_COLOURS, GREY, RED
from nnlib.classifier import Run
from nnlib.classifier.editing import Neuron
from nnlib.classifier.scoring import judged, measure_of, score_text
from nnlib.stage import plotting
from nnlib.stage.scene import (
    Act,
    Caption,
    Curve,
    Frames,
    Labels,
    Layer,
    Panel,
    Rasters,
    Readout,
    Scene,
)
from nnlib.wording import number

MOST_NEURONS = 12  # drawn in a layer; a wider one shows its strongest
_DISTANCE = np.abs(np.linspace(-1, 1, 256))  # of each level from the middle
_MAP_RAMP = plotting.ramp(BLUE, RED, 0.9 * _DISTANCE)


def scene(
    run: Run,
    hard: bool = False,
    show_test: bool = True,
    off: Collection[Neuron] = (),
    final: bool = False,
) -> Scene:
    frames = slice(-1 if final else 0, None)
    dataset = run.problem.dataset
    own_points = not dataset.from_table and not dataset.regression
    prefix = "" if dataset.from_table or len(dataset.classes) > 4 else "Class "
    names = [f"{prefix}{name}" for name in dataset.classes]
    panels = [_boundary(run, frames, hard, show_test), _network(run, frames, off)]
    return Scene(
        acts=[Act(run.steps, panels, _caption(run, show_test), _readouts(run), _curves(run))],
        description="The decision boundary over the data, and the network with each neuron's map",
        rate=9,
        legend=plotting.class_tools(names, erasable=own_points),
        drawable=own_points,
    )


def _readouts(run: Run) -> list[Readout]:
    measure, (losses, scores) = measure_of(run.problem), judged(run)
    loss_texts, overall = [number(loss, 3) for loss in losses], [""] * len(losses)
    if run.diverged_at is not None:
        loss_texts[-1] = "diverged"
    elif len(run.problem.dataset):
        overall[-1] = number(run.loss)
    return [
        Readout(measure.score, list(map(score_text, scores))),
        Readout(measure.loss, loss_texts),
        Readout("Loss on all points, with the penalty:", overall, small=True),
    ]


def _curves(run: Run) -> list[Curve]:
    """On a log scale."""
    parts = [("training loss", BLUE, run.train.losses), ("test loss", RED, run.test.losses)]
    parts = parts[: 2 if len(run.problem.test) else 1]
    return [Curve(name, colour, np.log(losses.clip(1e-6))) for name, colour, losses in parts]


def _caption(run: Run, show_test: bool) -> Caption:
    measure = "variance explained" if run.problem.dataset.regression else "accuracy"
    note = "Click a point, neuron or edge."
    scores = [
        f"Training loss {number(loss, 3)}; {measure} {score_text(fit)} in training."
        for loss, fit in zip(*run.train, strict=True)
    ]
    if len(run.problem.test):
        note = f"Hollow points are the test set. {note}" if show_test else note
        scores = [
            f"Training loss {number(loss, 3)}, test loss {number(test_loss, 3)}; "
            f"{measure} {score_text(fit)} in training, {score_text(test_fit)} in the test."
            for loss, fit, test_loss, test_fit in zip(*run.train, *run.test, strict=True)
        ]
    return Caption([f"{line}\n{run.problem.picture_note or note}" for line in scores])


def _boundary(run: Run, frames: slice, hard: bool, show_test: bool) -> Panel:
    problem, dataset = run.problem, run.problem.dataset
    size = 56 if problem.outputs == 1 else 44 if problem.outputs < 5 else 32
    leads = problem.leads(run.values(problem.grid(size), frames))
    opacity = np.full(256, 0.35) if hard else 0.08 + 0.42 * _DISTANCE
    if problem.outputs == 1:
        opacity[126:130] = 0.8  # a line where the answer changes
        ramps = [plotting.ramp(BLUE, RED, opacity)]
    else:
        opacity[:128] = 0
        ramps = [
            plotting.ramp(colour, colour, opacity) for colour in CLASS_COLOURS[: problem.outputs]
        ]
    layers: list[Layer] = [
        Rasters(
            xy=np.zeros(2),
            levels=Frames(plotting.levels(leads[:, at]), True),
            columns=size,
            ramp=ramp,
        )
        for at, ramp in enumerate(ramps)
    ]

    shown = dataset.sample_rows(plotting.MOST_POINTS)
    tested = np.isin(shown, problem.test)
    for hollow in (True, False) if show_test else (False,):
        rows = shown[tested == hollow]
        classes = dataset.labels[rows] > 0 if dataset.regression else dataset.class_index[rows]
        radius = plotting.point_size(len(shown)) * (0.85 if hollow else 1)
        layers.append(
            plotting.class_points(
                dataset.points[rows],
                classes,
                problem.bounds,
                size=radius * (0.4 + np.abs(dataset.labels[rows]).clip(0, 1))
                if dataset.regression
                else radius,
                hollow=hollow,
                texts=[f"{'Test' if hollow else 'Training'} point. Click for its arithmetic."],
                pick="point",
                ids=rows,
            )
        )
    return Panel(layers, axes=plotting.axes(dataset.feature_names, problem.bounds))


def _network(run: Run, frames: slice, off: Collection[Neuron]) -> Panel:
    problem, depth = run.problem, len(run.history)
    strengths = [np.square(layer.weights, dtype=float).sum(axis=0) for layer in run.layers]
    for layer, at in off:  # still drawn, so that they can be switched back on
        if 0 < layer < depth and 0 <= at < len(strengths[layer]):
            strengths[layer][at] = np.inf
    shown = [np.sort(np.argsort(-each, kind="stable")[:MOST_NEURONS]) for each in strengths]
    shown.append(np.arange(problem.outputs))
    neurons = np.array([(layer, at) for layer, ats in enumerate(shown) for at in ats])

    across = np.linspace(0.09, 0.91, depth + 1)
    sides = [min(54, 190 / depth, 375 / len(ats) - 3) for ats in shown]
    places = [
        plotting.column_of(x, len(ats), min(0.21, 0.94 / len(ats)), 0.53)
        for x, ats in zip(across, shown, strict=True)
    ]
    sizes = [*map(len, strengths), problem.outputs]
    kinds = ["inputs", *["hidden"] * (depth - 1), "output"]
    footings = [
        kind if size == len(ats) else f"{len(ats)} of {size}"
        for kind, size, ats in zip(kinds, sizes, shown, strict=True)
    ]
    input_names = [problem.input_names[at] for at in shown[0]]
    layers = [
        _edges(run, shown, places),
        _maps(
            run,
            frames,
            neurons,
            np.concatenate(places),
            np.repeat(sides, list(map(len, shown))),
            off,
        ),
        Labels(
            xy=np.column_stack([across, np.full(depth + 1, 0.02)]),
            texts=footings,
            size=13,
            opacity=0.75,
        ),
        Labels(
            xy=places[0] - (0.085, 0),
            texts=[name if len(name) <= 18 else f"{name[:17]}…" for name in input_names],
            align="left",
            bold=True,
            backed=True,
        ),
    ]
    return Panel(layers, aspect=1, stretches=True, framed=False)


def _edges(run: Run, shown: list[np.ndarray], places: list[np.ndarray]) -> Layer:
    weights, ends, ids = [], [], []
    for depth, layer in enumerate(run.history, start=1):
        sources, targets = shown[depth - 1], shown[depth]
        weights.append(layer.weights[:, targets[:, None], sources].reshape(len(run.steps), -1))
        ends.append(plotting.edges_between(places[depth - 1], places[depth]))
        ids += [(depth, target, source) for target in targets for source in sources]
    return plotting.weight_lines(
        np.concatenate(ends),
        np.concatenate(weights, axis=1),
        opacity=0.75 if len(ids) < 150 else 0.4,
        texts=["Weight {g}. Click to edit it after training."],
        pick="edge",
        ids=np.array(ids),
    )


def _maps(
    run: Run,
    frames: slice,
    neurons: np.ndarray,
    places: np.ndarray,
    sides: np.ndarray,
    off: Collection[Neuron],
) -> Layer:
    problem, depth = run.problem, len(run.history)
    size = 12 if len(neurons) < 32 else 9
    values = run.values(problem.grid(size), frames, neurons)
    with np.errstate(all="ignore"):
        values[:, -problem.outputs :] = problem.leads(values[:, -problem.outputs :])
        # Each on its own scale, unless it has faded to almost nothing.
        values = values / np.maximum(np.abs(values).max(axis=2, keepdims=True), 0.1)

    texts, switched_off = [], np.array([(layer, at) in off for layer, at in neurons])
    for (layer, at), is_off in zip(neurons, switched_off, strict=True):
        if layer == 0:
            texts.append(f"Input {problem.input_names[at]}")
            continue
        bias = f"final bias {number(run.layers[layer - 1].biases[at])}"
        action = f"Click to switch it {'on' if is_off else 'off'} after training."
        texts.append(
            f"Output, {bias}" if layer == depth else f"node_{layer - 1}_{at}, {bias}.\n{action}"
        )
    return Rasters(
        xy=places,
        size=sides,
        levels=Frames(plotting.levels(values), glide=True),
        columns=size,
        ramp=_MAP_RAMP,
        colours=[GREY],
        opacity=Frames(np.where(np.outer(run.steps == run.steps[-1], switched_off), 0.2, 1)),
        texts=texts,
        pick="neuron",
        ids=neurons,
    )

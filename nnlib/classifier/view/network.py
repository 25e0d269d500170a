"""The network, with each neuron's own map. Its inputs, layers and neurons are changed on it."""

import numpy as np

from nnlib.charts.palette import BLUE, GREY, RED
from nnlib.classifier import Run
from nnlib.classifier.inputs import INPUTS, PLAIN, make_inputs
from nnlib.classifier.schedule import phases
from nnlib.classifier.settings import MAX_DEPTH, MAX_WIDTH
from nnlib.classifier.view.boundary import DISTANCE
from nnlib.classifier.view.look import Look
from nnlib.stage import plotting
from nnlib.stage.scene import Frames, Labels, Layer, Lines, Panel, Points, Rasters
from nnlib.wording import count, number

MOST_NEURONS = 12  # drawn in a layer; a wider one shows its strongest
_MAP_RAMP = plotting.ramp(BLUE, RED, 0.9 * DISTANCE)
_SIDE = 400  # of the panel, in the pixels that sizes are given in
_MIDDLE, _SPAN = 0.455, 0.79  # of a column of maps
_TOP_ROW, _SECOND_ROW = 0.965, 0.89
_LETTER = 6.4  # pixels
_FAINT = 0.002  # a map of smaller values looks blank


def network(run: Run, frames: slice, look: Look) -> tuple[Panel, list[str]]:
    """The panel, and for each frame a note on any blank maps."""
    depth, shown = len(run.history), _strongest(run, look)
    inputs = _Inputs(run, shown[0], look)
    counts = [len(inputs.names), *map(len, shown[1:])]
    sides = [min(50, 190 / depth, _SPAN * _SIDE / max(1, each) - 3) for each in counts]
    names = [name if len(name) <= 18 else f"{name[:17]}…" for name in inputs.names]
    margin = _LETTER * max(map(len, names)) + 5 + sides[0] / 2
    across = np.linspace(margin / _SIDE, 0.93, depth + 1)
    places = [
        plotting.column_of(x, each, min(0.19, _SPAN / each), _MIDDLE)
        for x, each in zip(across, counts, strict=True)
    ]

    neurons = np.array([(layer, at) for layer in range(1, depth + 1) for at in shown[layer]])
    size = 12 if len(neurons) < 30 else 9
    values = run.values(run.problem.grid(size), frames, neurons)
    notes = _blank_notes(run, frames, neurons, values)
    layers = [
        _edges(run, shown, [places[0][inputs.wired], *places[1:]]),
        _maps(
            run,
            look,
            neurons,
            values,
            np.concatenate(places[1:]),
            np.repeat(sides, counts)[-len(neurons) :],
        ),
        inputs.maps(places[0], sides[0]),
        Labels(
            xy=places[0] - ((sides[0] / 2 + 4) / _SIDE, 0),
            texts=names,
            size=13,
            align="right",
            opacity=np.where(inputs.on, 1, 0.6),
        ),
        _footings(run, shown, across),
        *_colour_key(),
        *_plus_and_minus(run.settings.hidden, across[1:-1], look),
    ]
    return Panel(layers, aspect=1, stretches=True, framed=False), notes


def _strongest(run: Run, look: Look) -> list[np.ndarray]:
    """The neurons that are drawn in each layer, the inputs first."""
    strengths = [np.square(layer.weights, dtype=float).sum(axis=0) for layer in run.layers]
    for layer, at in look.off:  # still drawn, so that they can be switched back on
        if 0 < layer < len(strengths) and 0 <= at < len(strengths[layer]):
            strengths[layer][at] = np.inf
    shown = [np.sort(np.argsort(-each, kind="stable")[:MOST_NEURONS]) for each in strengths]
    return [*shown, np.arange(run.problem.outputs)]


class _Inputs:
    """The first column. With two features it has every input on offer, in use or not."""

    def __init__(self, run: Run, shown: np.ndarray, look: Look) -> None:
        problem = run.problem
        grid = problem.grid(12)
        if problem.offers_inputs:
            used = problem.derived or PLAIN
            self.keys = [name for name in INPUTS if name in used or name not in look.hide]
            self.names = problem.names_of(self.keys)
            self.wired = [self.keys.index(used[at]) for at in shown]
            self.values = make_inputs(grid, self.keys, np)
            if problem.dataset.from_table:  # whose inputs are centred
                self.values -= make_inputs(
                    problem.dataset.points[problem.train], self.keys, np
                ).mean(0)
        else:
            self.keys, self.names = [], [problem.input_names[at] for at in shown]
            self.wired, self.values = list(range(len(shown))), problem.inputs(grid)[:, shown]
        self.on = np.isin(np.arange(len(self.names)), self.wired)

    def maps(self, places: np.ndarray, side: float) -> Layer:
        texts = [
            f"Input {name}"
            + (f". Click to switch it {'off' if on else 'on'}." if self.keys else "")
            for name, on in zip(self.names, self.on, strict=True)
        ]
        return Rasters(
            xy=places,
            size=side,
            levels=_levels(self.values.T, least=1e-30),
            columns=12,
            ramp=_MAP_RAMP,
            colours=[GREY, "ink"],
            colour=self.on,
            opacity=np.where(self.on, 1, 0.22),
            texts=texts,
            pick="input" if self.keys else "",
            ids=np.array([list(INPUTS).index(key) for key in self.keys]),
        )


def _levels(values: np.ndarray, least: float) -> np.ndarray:
    """Each map on its own scale, unless it has faded to less than `least`."""
    with np.errstate(all="ignore"):
        return plotting.levels(values / np.abs(values).max(axis=-1, keepdims=True).clip(least))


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
    look: Look,
    neurons: np.ndarray,
    values: np.ndarray,
    places: np.ndarray,
    sides: np.ndarray,
) -> Layer:
    problem, depth = run.problem, len(run.history)
    with np.errstate(all="ignore"):
        values[:, -problem.outputs :] = problem.leads(values[:, -problem.outputs :])

    texts, switched_off = [], np.array([(layer, at) in look.off for layer, at in neurons])
    for (layer, at), is_off in zip(neurons.tolist(), switched_off, strict=True):
        bias = f"final bias {number(run.history[layer - 1].biases[-1, at])}"
        action = f"Click to switch it {'on' if is_off else 'off'} after training."
        texts.append(
            f"Output, {bias}" if layer == depth else f"node_{layer - 1}_{at}, {bias}.\n{action}"
        )
    return Rasters(
        xy=places,
        size=sides,
        levels=Frames(_levels(values, least=0.1), glide=True),
        columns=round(values.shape[-1] ** 0.5),
        ramp=_MAP_RAMP,
        colours=[GREY],
        opacity=Frames(np.where(np.outer(run.steps == run.steps[-1], switched_off), 0.2, 1)),
        texts=texts,
        pick="neuron",
        ids=neurons,
    )


def _blank_notes(run: Run, frames: slice, neurons: np.ndarray, values: np.ndarray) -> list[str]:
    hidden = neurons[:, 0] < len(run.history)
    blank = (np.abs(values).max(axis=2) < _FAINT) & hidden
    largest = [np.abs(layer.weights).max(axis=2) for layer in run.history]
    faint = np.column_stack([largest[layer - 1][:, at] for layer, at in neurons]) < _FAINT
    penalised = any(now.l1 or now.l2 for _, _, now in phases(run.settings))
    shrunk = faint[frames] & ~faint[0] & penalised
    notes = []
    for amount, all_shrunk in zip(blank.sum(1).tolist(), (shrunk | ~blank).all(1), strict=True):
        subject = count(amount, "neuron is", "neurons are")
        if not amount:
            notes.append("")
        elif all_shrunk:
            notes.append(f"{subject} blank: the penalty shrank the weights away.")
        else:
            notes.append(f"{subject} blank: the value is near zero everywhere here.")
    return notes


def _footings(run: Run, shown: list[np.ndarray], across: np.ndarray) -> Layer:
    sizes = [len(run.problem.input_names), *run.settings.hidden, run.problem.outputs]
    roomy = len(sizes) < 6
    kinds = [count(size, "neuron") if roomy else str(size) for size in sizes[1:-1]]
    texts = [
        kind if size == len(ats) else f"{len(ats)}{' of ' if roomy else '/'}{size}"
        for kind, size, ats in zip(["inputs", *kinds, "output"], sizes, shown, strict=True)
    ]
    xy = np.column_stack([across, np.full(len(across), 0.022)])
    return Labels(xy=xy, texts=texts, size=13, opacity=0.75)


def _colour_key() -> list[Layer]:
    ends = np.column_stack([np.linspace(0.69, 0.85, 13), np.full(13, _TOP_ROW)])
    signed = np.linspace(-1, 1, 12)
    bar = Lines(
        xy=np.stack([ends[:-1], ends[1:]], axis=1),
        size=9,
        colours=plotting.SIGN_COLOURS,
        colour=signed > 0,
        opacity=0.9 * np.abs(signed),
        texts=["The colours of weights and values. The output has the boundary's own."],
    )
    words = (ends[0] - (0.01, 0), "negative", "right"), (ends[-1] + (0.01, 0), "positive", "left")
    return [
        bar,
        *(Labels(xy=xy, texts=[text], size=13, align=to, opacity=0.75) for xy, text, to in words),
    ]


def _plus_and_minus(hidden: tuple[int, ...], across: np.ndarray, look: Look) -> list[Layer]:
    """A button's ids are its hidden layer, or 0 for the number of layers, and 1 to add."""
    buttons = []  # place, ids, whether it can act, and its tip
    if "layers" not in look.hide:
        buttons += [
            ((0.04, _TOP_ROW), (0, 0), len(hidden) > 0, "Remove a hidden layer."),
            ((0.11, _TOP_ROW), (0, 1), len(hidden) < MAX_DEPTH, "Add a hidden layer."),
        ]
    apart = 0.034 if len(hidden) < 4 else 0.025
    for layer, (x, size) in enumerate(zip(across, hidden, strict=True), start=1):
        if "hidden" not in look.hide:
            name = f"hidden layer {layer}, which has {size}."
            buttons += [
                ((x - apart, _SECOND_ROW), (layer, 0), size > 1, f"Remove a neuron from {name}"),
                ((x + apart, _SECOND_ROW), (layer, 1), size < MAX_WIDTH, f"Add a neuron to {name}"),
            ]
    title = Labels(
        xy=np.array([0.155, _TOP_ROW]), texts=[count(len(hidden), "hidden layer")], align="left"
    )
    if not buttons:
        return [title]
    places, ids, able, tips = zip(*buttons, strict=True)
    xy, opacity = np.array(places), np.where(able, 0.8, 0.2)
    signs = ["−+"[adds] for _, adds in ids]
    return [
        title,
        Labels(xy=xy, texts=signs, size=17, bold=True, opacity=opacity, tool=True),
        Points(
            xy=xy,
            size=_SIDE * apart * 0.8,
            hollow=True,
            colours=[GREY],
            opacity=opacity,
            texts=tips,
            pick="resize",
            tool=True,
            ids=np.array(ids),
        ),
    ]

"""Backpropagation's scene: the values flow forward, the error flows back, and the weights move."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from nnlib.charts.palette import BLUE, GREEN, PURPLE
from nnlib.engine.blueprint import sizes_of
from nnlib.forward import Descent, Settings, Trace, working
from nnlib.forward.backward_practice import digits_needed
from nnlib.forward.view import activation_graph
from nnlib.forward.view.moments import Moment, Phase, caption, moments_of, steps_of, task
from nnlib.stage import diagram, lettering, plotting
from nnlib.stage.diagram import Rank
from nnlib.stage.lettering import Texts
from nnlib.stage.scene import Act, Caption, Curve, Frames, Layer, Lines, Panel, Readout, Scene
from nnlib.wording import number, numeral, vector

_DIGITS = 4


def scene(
    settings: Settings, trace: Trace, descent: Descent, practice: bool = False, final: bool = False
) -> Scene:
    """For `practice`, no gradient or new weight is in the scene at all."""
    everything = moments_of(settings, descent, practice)
    moments = everything[-1:] if final else everything
    digits = digits_needed(settings) if practice else _DIGITS
    picture = _Picture(settings, descent, moments, digits, practice)
    panels = [
        picture.panel(),
        activation_graph.panel(moments, settings, max(digits, working.DIGITS)),
    ]
    captions = [
        task(moment, settings, digits)
        if practice and moment.phase == Phase.GRADIENTS
        else caption(moment, settings, trace, descent)
        for moment in moments
    ]
    act = Act(steps_of(everything), panels, Caption(captions))
    if not practice:
        losses = np.array([_latest_loss(moment, descent) for moment in everything])
        act = replace(act, readouts=_readouts(moments), curves=[Curve("loss", BLUE, losses)])
    return Scene(
        acts=[act],
        description="The network with its gradients, and one node's activation with its slope",
        rate=0.8 if len(everything) < 30 else 2.5,
    )


def _latest_loss(moment: Moment, descent: Descent) -> float:
    return moment.seen.loss if moment.phase == Phase.PASS else descent.losses[0]


def _readouts(moments: list[Moment]) -> list[Readout]:
    losses, outputs = [], []
    for moment in moments:
        values = moment.seen.gradients[-1].values
        known = moment.has_value(len(moment.seen.layers) - 1, len(values) - 1)
        scored = known and moment.phase != Phase.FORWARD
        losses.append(number(moment.seen.loss, working.DIGITS) if scored else "")
        text = number(values[0], working.DIGITS) if len(values) == 1 else vector(values, most=3)
        outputs.append(text if known else "")
    label = "Output" if len(values) == 1 else "Outputs"
    return [Readout("Loss", losses), Readout(label, outputs, small=True)]


class _Picture:
    """The network in each of `moments`. A gradient is purple, and is written after a ∇."""

    def __init__(
        self, settings: Settings, descent: Descent, moments: list[Moment], digits: int, hidden: bool
    ) -> None:
        self.settings, self.descent, self.moments, self.hidden = settings, descent, moments, hidden
        self.text = cache(lambda value: numeral(value, digits))
        self.phases = np.array([[moment.phase] for moment in moments])
        inputs, *layers = diagram.columns_of(*sizes_of(descent.before))
        self.columns = [replace(inputs, age=np.ones((len(moments), len(inputs.places))))]
        self.reached = [self._each(index, Moment.has_error) for index in range(len(layers))]
        for index, column in enumerate(layers):
            done = self._each(index, Moment.has_value)
            current = self._at(index, Phase.FORWARD, Phase.ERROR, Phase.GRADIENTS)
            self.columns.append(replace(column, age=np.select([current, done], [0, 1], -1)))

    def panel(self) -> Panel:
        inputs, indices = self.columns[0], range(len(self.columns) - 1)
        boxes = diagram.boxes_of(inputs, 1)
        texts = diagram.headings(inputs, self.settings.names[0])
        texts.append(diagram.in_boxes(inputs, self._written(self.settings.inputs), 0, 1))
        for index in indices:
            boxes += self._boxes(index)
            texts += self._node_texts(index)
        taken = lettering.rectangles(texts, inputs.aspect)
        lines: list[Layer] = []
        for index in indices:
            edges, labels = self._edges(index, taken)
            lines += edges
            texts.append(labels)
        layers = [*lines, *boxes, *lettering.uncovered(texts, inputs.aspect)]
        return Panel(layers, aspect=inputs.aspect, stretches=True, framed=False)

    def _each(self, index: int, test: Callable[[Moment, int, int], bool]) -> np.ndarray:
        """[frames, nodes]"""
        nodes = range(len(self.descent.before[index].biases))
        return np.array([[test(moment, index, node) for node in nodes] for moment in self.moments])

    def _at(self, index: int, *phases: Phase) -> np.ndarray:
        """[frames, nodes]: the node that a frame is about, if it is in one of these phases."""
        nodes = [
            node if layer == index and phase in phases else -1
            for phase, _, layer, node in self.moments
        ]
        return np.array(nodes)[:, None] == np.arange(len(self.descent.before[index].biases))

    def _written(self, values: object, before: str = "") -> np.ndarray:
        texts = [before + self.text(value) for value in np.ravel(np.asarray(values)).tolist()]
        return np.array(texts).reshape(np.shape(np.asarray(values)))

    def _numbers(self, index: int, name: str) -> np.ndarray:
        """[frames, nodes] of one of the fields of `Gradients`."""
        return np.array([getattr(each.seen.gradients[index], name) for each in self.moments])

    def _boxes(self, index: int) -> list[Layer]:
        column, reached = self.columns[index + 1], self.reached[index]
        paper, outline = diagram.boxes_of(column, 1)
        lit = Frames(np.select([column.age < 0, column.age == 0], [0, 0.3], 0.13))
        tint = replace(paper, colours=[GREEN, PURPLE], colour=Frames(reached), opacity=lit)
        return [paper, outline, tint]

    def _node_texts(self, index: int) -> list[Texts]:
        column, reached = self.columns[index + 1], self.reached[index]
        done, values = column.age >= 0, self._written(self._numbers(index, "values"))
        biases = self._written([each.seen.layers[index].biases for each in self.moments], "bias ")
        back = (
            self._written(self._numbers(index, "slopes"), "slope ")
            if self.hidden
            else self._written(self._numbers(index, "by_value"), "∇ ")
        )
        tinted: dict = {"colours": ["ink", PURPLE], "colour": Frames(reached)}
        texts = diagram.headings(column, self.settings.names[index + 1])
        texts.append(diagram.in_boxes(column, values, column.value_lift, done))
        if not column.roomy:
            return [*texts, column.note(np.where(reached, back, biases), Rank.BIAS, **tinted)]
        below = np.where(reached, back, self._written(self._numbers(index, "sums"), "sum "))
        texts += [column.note(biases, Rank.BIAS), column.note(below, Rank.SUM, done, **tinted)]
        if index == self.settings.depth:
            targets = self._written(self.settings.targets, "target ")
            texts.append(column.write(targets, 0.114, Rank.NAME, size=14, backed=True))
        return texts

    def _edges(self, index: int, taken: np.ndarray) -> tuple[list[Layer], Texts]:
        sources, targets = self.columns[index : index + 2]
        xy, fan = plotting.edges_between(sources.places, targets.places), len(sources.places)
        first = self.descent.passes[0]
        weights = np.array([each.seen.layers[index].weights.ravel() for each in self.moments])
        gradients = first.gradients[index].weights.ravel()

        # An edge carries a value forward, gets its gradient, and carries the error to its source.
        passed = self.reached[index] & ~self._at(index, Phase.ERROR)
        done, passed, forward, deriving = (
            np.repeat(each, fan, axis=1)
            for each in (
                targets.age >= 0,
                passed,
                self._at(index, Phase.FORWARD),
                self._at(index, Phase.GRADIENTS),
            )
        )
        carrying = np.zeros_like(passed)
        if index:
            carrying = np.tile(self._at(index - 1, Phase.ERROR), len(targets.places))
        current, moved = forward | deriving | carrying, self.phases == Phase.UPDATE

        # Placed by texts that a preview has too, so that no label jumps on release.
        samples = [self._written(first.layers[index].weights.ravel())]
        gradient_texts = self._written(gradients, "∇ ")
        room = diagram.has_room(gradient_texts.tolist(), sources, targets)
        if not self.hidden:
            samples.append(self._written(self.descent.after[index].weights.ravel()))
            samples += [gradient_texts] if room else []
        labels, all_at_once = diagram.edge_labels(
            xy, lettering.widest(samples), sources, targets, taken
        )
        as_gradient = passed & ~carrying & (not self.hidden)
        shown = (current | all_at_once) & (~as_gradient | room)  # the caption has them too
        texts = np.where(as_gradient, samples[-1], self._written(np.where(shown, weights, 0)))
        widest = lettering.widest(texts)
        labels = replace(
            labels,
            xy=lettering.inside(
                np.asarray(labels.xy), widest, np.asarray(labels.size), targets.aspect
            ),
            texts=widest,
            colours=["ink", PURPLE, GREEN],
            colour=Frames(np.select([as_gradient, moved], [1, 2], 0)),
        )
        rank = np.select([carrying, current], [Rank.WEIGHT, Rank.CURRENT + Rank.WEIGHT], Rank.SUM)

        dim = 0.5 if all_at_once else 0.1
        signed = Lines(
            xy=xy,
            size=Frames(_widths(weights), glide=True),
            colours=plotting.SIGN_COLOURS,
            colour=Frames(weights > 0),
        )
        lines: list[Layer] = [
            replace(
                signed,
                opacity=Frames(np.where(passed, 0, np.where(moved, 0.8, 0.25))),
                texts=self._tips(index),
            ),
            replace(
                signed,
                reach=Frames(done, glide=True),
                opacity=Frames(np.select([passed | ~done, forward], [0, 1], dim)),
            ),
            Lines(
                xy=xy[:, ::-1],
                size=2 if self.hidden else _widths(gradients) + 0.5,
                colours=[PURPLE],
                arrow=True,
                reach=Frames(passed, glide=True),
                opacity=Frames(np.select([~passed, current], [0, 1], dim * 0.7)),
            ),
        ]
        return lines, Texts(labels, shown, rank, texts)

    def _tips(self, index: int) -> list[str]:
        if self.hidden or len(self.moments) == 1:
            return []
        first, second, *_ = self.descent.passes
        own, old, new = first.gradients[index], first.layers[index], second.layers[index]
        return [
            f"Step 1: the gradient is {chain} = {numeral(own.weights[node, at], working.DIGITS)},\n"
            f"and {numeral(old.weights[node, at], 9)} becomes {numeral(new.weights[node, at], 9)}."
            for node in range(len(own.values))
            for at, chain in enumerate(working.chains(own, node)[:-1])
        ]


def _widths(values: np.ndarray) -> np.ndarray:
    sizes = np.abs(np.nan_to_num(values))
    return 1 + 3 * (sizes / np.maximum(sizes.max(axis=-1, keepdims=True), 1e-300))

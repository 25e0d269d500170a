"""The backward scene's frames, and what is said in each.

The first step is followed node by node. Each later one is a single frame.
"""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from nnlib.engine.blueprint import ACTIVATION_LABELS
from nnlib.forward import Descent, Settings, Trace, working
from nnlib.forward.descent import Pass
from nnlib.stage.arithmetic import CAPTION_TERMS, listed
from nnlib.wording import count, factor, numeral, vector

_FEW_TERMS, _FEWER_DIGITS = 3, 4  # a caption with more terms than that is shortened


class Phase(IntEnum):
    INPUT = auto()
    FORWARD = auto()  # a node's value
    LOSS = auto()
    ERROR = auto()  # it reaches a node
    GRADIENTS = auto()  # of that node's weights
    UPDATE = auto()
    AGAIN = auto()  # a hidden layer of the next pass
    PASS = auto()  # a whole one, with its loss


class Moment(NamedTuple):
    phase: Phase
    seen: Pass
    layer: int = 0  # with `node`, the one whose activation is drawn
    node: int = 0

    def has_value(self, layer: int, node: int) -> bool:
        if self.phase == Phase.FORWARD:
            return (layer, node) <= (self.layer, self.node)
        if self.phase == Phase.AGAIN:
            return layer <= self.layer
        return self.phase not in (Phase.INPUT, Phase.UPDATE)

    def has_error(self, layer: int, node: int) -> bool:
        going_back = self.phase in (Phase.ERROR, Phase.GRADIENTS)
        return going_back and (-layer, node) <= (-self.layer, self.node)


def moments_of(settings: Settings, descent: Descent, practice: bool) -> list[Moment]:
    """Practice stops short of the update, and has one frame for each node on the way back."""
    first, second, *_ = descent.passes
    back, output = working.backwards(first.layers), len(first.layers) - 1
    beats = [Phase.GRADIENTS] if practice else [Phase.ERROR, Phase.GRADIENTS]
    moments = [
        Moment(Phase.INPUT, first),
        *(Moment(Phase.FORWARD, first, *place) for place in sorted(back)),
        Moment(Phase.LOSS, first, output),
        *(Moment(phase, first, *place) for place in back for phase in beats),
    ]
    if practice:
        return moments
    moments.append(Moment(Phase.UPDATE, second))
    moments += [Moment(Phase.AGAIN, second, layer) for layer in range(output)]
    watched = 0 if settings.output_activation == "linear" else output  # one with a bend to see
    return moments + [Moment(Phase.PASS, each, watched) for each in descent.passes[1:]]


def steps_of(moments: list[Moment]) -> np.ndarray:
    """The first step's beats are binary fractions, which survive the way to a link and back."""
    whole = [moment.seen.step for moment in moments if moment.phase == Phase.PASS]
    beats = len(moments) - len(whole)
    return np.concatenate([np.arange(beats) / 2 ** beats.bit_length(), whole])


def caption(moment: Moment, settings: Settings, trace: Trace, descent: Descent) -> str:
    phase, seen, layer, node = moment
    match phase:
        case Phase.INPUT:
            inputs = listed("input", seen.gradients[0].inputs, working.DIGITS).capitalize()
            return f"{inputs}, and {listed('target', np.array(settings.targets), working.DIGITS)}."
        case Phase.FORWARD:
            return trace.layers[layer].formula(node, most=CAPTION_TERMS)
        case Phase.LOSS:
            return _loss(seen, settings)
        case Phase.ERROR:
            return _error(moment, settings)
        case Phase.GRADIENTS:
            return _gradients(moment, settings)
        case Phase.UPDATE:
            return _update(descent, settings)
        case Phase.AGAIN:
            values = vector(seen.gradients[layer].values, working.DIGITS, CAPTION_TERMS)
            return f"The next pass has the new weights: hidden layer {layer} gives {values}."
    return f"{_loss(seen, settings)}\n{_progress(seen, descent)}"


def task(moment: Moment, settings: Settings, digits: int) -> str:
    """What Practice says in place of a node's gradients."""
    _, seen, layer, node = moment
    own, weights = seen.gradients[layer], seen.layers[layer].weights[node]
    return (
        f"Work out the gradients of {settings.names[layer + 1][node]}'s weights.\n"
        f"Its value is {numeral(own.values[node], digits)}, its slope is "
        f"{numeral(own.slopes[node], digits)}, {listed('input', own.inputs, digits)} and "
        f"{listed('weight', weights, digits)}."
    )


def _digits_for(terms: int) -> int:
    return working.DIGITS if terms <= _FEW_TERMS else _FEWER_DIGITS


def _loss(seen: Pass, settings: Settings) -> str:
    pairs = zip(seen.gradients[-1].values, settings.targets, strict=True)
    digits = _digits_for(len(settings.targets))
    squares = " + ".join(f"{working.difference(*pair, digits)}²" for pair in pairs)
    terms = f"½ × [{squares}]" if settings.loss == "half" else squares
    return f"loss = {terms} = {numeral(seen.loss, working.DIGITS)}"


def _error(moment: Moment, settings: Settings) -> str:
    _, seen, layer, node = moment
    is_output, own = layer == settings.depth, seen.gradients[layer]
    digits = _digits_for(1 if is_output else len(seen.layers[layer + 1].biases))
    flow = working.node_gradient(settings, seen.layers, seen.gradients, layer, node, digits)
    source = (
        "" if is_output else "Each node that it feeds sends back its ∂loss/∂node × slope × weight. "
    )
    activation = ACTIVATION_LABELS[settings.activations[layer]]
    total, slope = (numeral(each[node], working.DIGITS) for each in (own.sums, own.slopes))
    stopped = "" if own.slopes[node] else ", so the error stops here"
    return f"{flow}\n{source}{activation} at {total} has slope {slope}{stopped}."


def _gradients(moment: Moment, settings: Settings) -> str:
    _, seen, layer, node = moment
    own = seen.gradients[layer]
    moving = len(own.inputs) + 1 if settings.train_biases else len(own.inputs)
    digits, gradients = _digits_for(moving), working.of_node(own, node)[:moving]
    if moving <= _FEW_TERMS:
        pairs = zip(working.chains(own, node, digits), gradients, strict=False)
        products = "; ".join(f"{chain} = {numeral(gradient, digits)}" for chain, gradient in pairs)
    else:
        shared = working.product((own.by_value[node], own.slopes[node]), digits)
        inputs = vector([*own.inputs, 1][:moving], digits, moving)
        products = f"{shared} × {inputs} = {vector(gradients, digits, moving)}"
    bias = ", and the bias's input is 1" if settings.train_biases else ""
    rule = f"∂loss/∂{settings.names[layer + 1][node]} × slope × input"
    return f"Each weight's gradient is {rule}{bias}:\n{products}"


def _update(descent: Descent, settings: Settings) -> str:
    first, second, *_ = descent.passes
    moves = [
        (abs(new - old), old, gradient, new)
        for layer, node in working.backwards(first.layers)
        for old, gradient, new in zip(
            *(
                working.of_node(each[layer], node)
                for each in (first.layers, first.gradients, second.layers)
            ),
            strict=True,
        )
    ]
    size, old, gradient, new = max(moves)
    rule = "Each weight moves against its gradient: old − learning rate × gradient = new."
    if not size:
        return "No weight moves: every gradient is 0, or too small to count."
    step = f"{numeral(settings.learning_rate, working.DIGITS)} × {factor(gradient, working.DIGITS)}"
    old, new = (numeral(each, working.DIGITS) for each in (old, new))
    return f"{rule}\nThe largest move: {old} − {step} = {new}"


def _progress(seen: Pass, descent: Descent) -> str:
    at_first, after = descent.losses[0], f"After {count(seen.step, 'step')}"
    if descent.diverged and seen is descent.passes[-1]:
        return f"{after}, the loss has exploded. Lower the learning rate."
    if seen.loss == at_first:
        return f"{after}, the loss is what it was at first."
    change = "smaller" if seen.loss < at_first else "larger"
    return f"{after}, the loss is {change}: it was {numeral(at_first, working.DIGITS)} at first."

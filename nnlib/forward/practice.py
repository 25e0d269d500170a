"""Fill-in-the-blanks exercises: making one, and marking a student's answers."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from nnlib.engine.blueprint import ACTIVATIONS, Layer
from nnlib.engine.tracing import LayerTrace, Trace
from nnlib.forward.settings import Settings
from nnlib.wording import numeral

_PLACES = 3
EVERY_DIGIT = 17
_NAMES = {each.module: each.label for each in ACTIVATIONS.values()} | {
    "": "no activation",
    "LeakyReLU": "Leaky ReLU (slope 0.01)",
}


class Mark(NamedTuple):
    right: bool
    hint: str = ""


def exercise(settings: Settings, seed: int) -> dict[str, Any]:
    """Changes that fill the settings' shape with small integers, for ReLU and pencil."""
    random = np.random.RandomState(seed)
    for _ in range(100):
        inputs = values = random.randint(1, 6, len(settings.inputs))
        layers, tried_relu, alive = [], not settings.depth, True
        for index, (weights, biases) in enumerate(settings.layers):
            layer = Layer(
                random.choice([-3, -2, -1, 1, 2, 3], weights.shape),
                random.randint(-2, 3, len(biases)),
            )
            layers.append(layer)
            if index < settings.depth:
                sums = layer.weights @ values + layer.biases
                values = np.maximum(sums, 0)
                tried_relu, alive = tried_relu or sums.min() < 0, alive and values.any()
        if alive and (
            tried_relu or settings.width == 1
        ):  # worth doing: some node off, no layer off
            break
    return {
        "inputs": tuple(inputs.tolist()),
        "weights": settings.with_layers(layers),
        "activation": "relu",
        "output_activation": "linear",
    }


def instructions(trace: Trace) -> str:
    """The activations and the digits wanted, in one sentence."""
    *hidden, output = map(_activation_name, trace.layers)
    uses = f"{output} at the output"
    if hidden:
        uses = f"{' then '.join(dict.fromkeys(hidden))} at each hidden node and {uses}"
    return f"Use {uses}, and answer to {_PLACES} decimal places."


def _activation_name(layer: LayerTrace) -> str:
    return _NAMES.get(layer.activation, layer.activation)


def digits_needed(trace: Trace) -> int:
    """The fewest significant digits of the weights, biases and inputs that give every answer."""
    for digits in range(4, EVERY_DIGIT):
        pairs = zip(_by_hand(trace, digits), trace.layers, strict=True)
        if all(all(map(agree, drawn.values, exact.values)) for drawn, exact in pairs):
            return digits
    return EVERY_DIGIT


def mark(trace: Trace, answers: Mapping[str, float]) -> dict[str, Mark]:
    """Mark each answered node, by name.

    An answer is right if it matches to three decimal places, whether the working was exact or
    carried rounded numbers forward.
    """
    marks: dict[str, Mark] = {}
    digits, right_answers = digits_needed(trace), dict[str, float]()
    workings = zip(
        trace.layers,
        _by_hand(trace, digits, answers),
        _by_hand(trace, digits, right_answers),  # lazy, so it sees the earlier layers' marks
        _by_hand(trace, digits, carry=_rounded),
        _by_hand(trace, digits, carry=_rounded, note=_rounded),
        strict=True,
    )
    for exact, believed, *fair in workings:
        for node, name in enumerate(exact.names):
            if name in answers:
                marks[name] = _mark(answers[name], node, [exact, *fair], believed)
                if marks[name].right:
                    right_answers[name] = answers[name]
    return marks


def _mark(answer: float, node: int, fair: list[LayerTrace], believed: LayerTrace) -> Mark:
    """`fair` is the exact working, and then those that only round."""
    if agree(answer, fair[0].values[node]):
        return Mark(True)
    for layer in fair:
        for slip, hint in _slips(layer, node):
            if agree(answer, slip) and not agree(answer, layer.values[node]):
                return Mark(False, hint)
    if any(agree(answer, layer.values[node]) for layer in fair):
        return Mark(True)
    if agree(answer, believed.values[node]):
        return Mark(False, "This follows from an earlier wrong answer: mend that one first.")
    if any(answer == round(fair[0].values[node], places) for places in range(1, _PLACES)):
        return Mark(False, f"Give {_PLACES} decimal places.")
    return Mark(False, "Multiply each input by its weight, mind the signs, and add them up.")


def _slips(layer: LayerTrace, node: int) -> Iterator[tuple[float, str]]:
    """What each usual slip gives, and its hint."""
    if layer.activation:
        yield layer.sums[node], f"That is the weighted sum. Now apply {_activation_name(layer)}."
    else:
        yield max(layer.sums[node], 0), "This node has no ReLU, so it can be negative."
    yield layer.function(layer.sums - layer.biases)[node], "Add the bias."


def agree(answer: float, value: float, places: int = _PLACES) -> bool:
    """Whether both round to the same number. A half may go either way."""
    low, high = sorted(float(each) * 10.0**places for each in (answer, value))
    reach = 0.5 + 1e-9 + 1e-14 * abs(high)
    return math.isfinite(high - low) and math.ceil(high - reach) <= low + reach


def _rounded(values: np.ndarray) -> np.ndarray:
    """As people round, with a half going away from zero."""
    return np.trunc(values * 10**_PLACES + np.copysign(0.5 + 1e-9, values)) / 10**_PLACES


def as_drawn(digits: int) -> Callable[..., np.ndarray]:
    """Gives numbers as a student reads them off the picture."""
    return np.vectorize(lambda value: float(numeral(value, digits)), otypes=[float])


def _by_hand(
    trace: Trace,
    digits: int,
    answers: Mapping[str, float] = {},
    carry: Callable[[np.ndarray], np.ndarray] = np.asarray,
    note: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> Iterator[LayerTrace]:
    """Each layer as a student works it out, from the numbers as drawn with `digits`.

    She writes down `note(sums)`, and passes on her own `answers` or else `carry(values)`.
    """
    drawn = as_drawn(digits)
    inputs = drawn(trace.layers[0].inputs)
    for layer in trace.layers:
        biases = drawn(layer.biases)
        sums = note(drawn(layer.weights) @ inputs + biases)
        values = layer.function(sums)
        yield layer._replace(biases=biases, sums=sums, values=values)
        pairs = zip(layer.names, carry(values), strict=True)
        inputs = np.array([answers.get(name, value) for name, value in pairs])

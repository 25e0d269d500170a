"""Fill-in-the-blanks exercises: making one, and marking a student's answers."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from nnlib.engine.blueprint import Layer
from nnlib.forward.settings import Settings, written_out
from nnlib.forward.tracing import LayerTrace, Trace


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
        "weights": written_out(layers),
        "activation": "relu",
        "output_activation": "linear",
    }


def mark(trace: Trace, answers: Mapping[str, float]) -> dict[str, Mark]:
    """Mark each answered node, by name. Three significant digits are enough."""
    marks = {}
    believed = trace.layers[0].inputs  # the layer before, as the student has it
    for layer in trace.layers:
        for node, name in enumerate(layer.names):
            if name in answers:
                right = _agree(answers[name], layer.values[node])
                marks[name] = Mark(
                    right, "" if right else _hint(layer, node, answers[name], believed)
                )
        believed = np.array(
            [answers.get(*pair) for pair in zip(layer.names, layer.values, strict=True)]
        )
    return marks


def _agree(answer: float, value: float) -> bool:
    whole = abs(value - round(value)) < 1e-9
    return math.isclose(answer, value, rel_tol=1e-9 if whole else 5e-3, abs_tol=1e-9)


def _hint(layer: LayerTrace, node: int, answer: float, believed: np.ndarray) -> str:
    total, bias = layer.sums[node], layer.biases[node]

    def from_sum(other: float) -> bool:
        return _agree(answer, max(other, 0) if layer.activation == "ReLU" else other)

    if layer.activation and _agree(answer, total):
        return f"That is the weighted sum. Now apply {layer.activation}."
    if not layer.activation and total < 0 and answer == 0:
        return "This node has no ReLU, so it can be negative."
    if from_sum(layer.weights[node] @ believed + bias):
        return "This follows from an earlier wrong answer: mend that one first."
    if bias and from_sum(total - bias):
        return "Add the bias."
    return "Multiply each input by its weight, mind the signs, and add them up."

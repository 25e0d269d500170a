"""The weights that a network starts from."""

from itertools import pairwise

import numpy as np

from nnlib.engine.blueprint import Layer

STARTS = {
    "normal": "Standard normal",
    "he": "He",
    "xavier": "Xavier",
    "uniform": "Uniform, ±0.5",
    "zeros": "All zeros",
    "blank": "All zeros, biases too",
}
_BIASES = {"uniform": 0.1, "blank": 0.0}


def starting_layers(sizes: list[int], start: str, seed: int) -> list[Layer]:
    random = np.random.RandomState(seed)
    layers = []
    for inputs, outputs in pairwise(sizes):
        if start == "uniform":
            weights = random.uniform(-0.5, 0.5, (outputs, inputs))
        else:
            variance = {"normal": 1, "he": 2 / inputs, "xavier": 2 / (inputs + outputs)}
            weights = random.randn(outputs, inputs) * variance.get(start, 0) ** 0.5
        layers.append(Layer(weights, np.full(outputs, _BIASES.get(start, 0.01))))
    return layers

"""The weights that a network starts from."""

from itertools import pairwise

import numpy as np

from nnlib.engine.blueprint import Layer

STARTS = {"normal": "Standard normal", "he": "He", "xavier": "Xavier", "zeros": "All zeros"}


def starting_layers(sizes: list[int], start: str, seed: int) -> list[Layer]:
    random = np.random.RandomState(seed)
    layers = []
    for inputs, outputs in pairwise(sizes):
        variance = {"normal": 1, "he": 2 / inputs, "xavier": 2 / (inputs + outputs), "zeros": 0}
        weights = random.randn(outputs, inputs) * variance[start] ** 0.5
        layers.append(Layer(weights, np.full(outputs, 0.01)))
    return layers

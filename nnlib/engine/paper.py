"""What is 0 on paper is 0 here too: 0.1 + 0.2 - 0.3 must not switch a ReLU on."""

import numpy as np

from nnlib.engine.blueprint import Layer


def paper_sums(layer: Layer, inputs: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """The layer's weighted sums, but 0 where their terms cancel and leave only rounding."""
    return np.where(abs(sums) < 1e-12 * (abs(inputs) @ abs(layer.weights).T), 0, sums)


def without_dead_weights(layer: Layer) -> Layer:
    """Zeroes what a penalty leaves of an unused weight in float32 training, such as 1e-34.

    A typed weight stays, however small, since no short decimal of that size is exactly a float32.
    """
    return Layer(
        *(np.where((abs(part) < 1e-12) & (part == np.float32(part)), 0, part) for part in layer)
    )

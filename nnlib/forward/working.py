"""Backpropagation's arithmetic in words, for the stage and the table alike."""

from collections.abc import Iterable

import numpy as np

from nnlib.engine.blueprint import Layer
from nnlib.forward.reference import Gradients
from nnlib.forward.settings import Settings
from nnlib.wording import factor, numeral

DIGITS = 6


def backwards(layers: list[Layer]) -> list[tuple[int, int]]:
    """Each layer and node, in the order in which the error reaches them."""
    indices = reversed(range(len(layers)))
    return [(index, node) for index in indices for node in range(len(layers[index].biases))]


def of_node(table: Layer | Gradients, node: int) -> np.ndarray:
    """A node's weights and then its bias, or their gradients."""
    return np.append(table.weights[node], table.biases[node])


def difference(value: float, target: float, digits: int = DIGITS) -> str:
    return f"({numeral(value, digits)} − {factor(target, digits)})"


def node_gradient(
    settings: Settings,
    layers: list[Layer],
    gradients: list[Gradients],
    index: int,
    node: int,
    digits: int = DIGITS,
) -> str:
    """Where a node's ∂loss/∂node comes from: its target, or the nodes that it feeds."""
    own = gradients[index]
    if index == settings.depth:
        doubling = "" if settings.loss == "half" else "2 × "
        terms = doubling + difference(own.values[node], settings.targets[node], digits)
    else:
        fed, weights = gradients[index + 1], layers[index + 1].weights[:, node]
        paths = zip(fed.by_value, fed.slopes, weights, strict=True)
        terms = " + ".join(product(path, digits) for path in paths)
    name = settings.names[index + 1][node]
    return f"∂loss/∂{name} = {terms} = {numeral(own.by_value[node], digits)}"


def chains(gradients: Gradients, node: int, digits: int = DIGITS) -> list[str]:
    """∂loss/∂node × slope × input, for each of a node's weights and then for its bias."""
    shared = product((gradients.by_value[node], gradients.slopes[node]), digits)
    return [f"{shared} × {factor(value, digits)}" for value in (*gradients.inputs, 1)]


def product(factors: Iterable[float], digits: int = DIGITS) -> str:
    return " × ".join(factor(each, digits) for each in factors)

"""Forward propagation and backpropagation, written out by hand. It needs only NumPy."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

# Each layer's weights [nodes, inputs], and then its biases [nodes].
LAYERS: list[tuple[ArrayLike, ArrayLike]] = [
    ([[2, 4], [4, -5]], [0, 0]),
    ([[-1, 2], [1, 2]], [0, 0]),
    ([[2, 7]], [0]),
]
ACTIVATIONS = ["relu", "relu", "linear"]  # one for each layer
ROWS: ArrayLike = [[3, 5]]
TARGETS = [100.0]  # for the first row
LOSS_SHARE = 1.0  # the loss is this times the summed squares of the errors
LEARNING_RATE = 0.00001
STEPS = 1
TRAIN_BIASES = False


@np.errstate(over="ignore")
def sigmoid(z: np.ndarray) -> np.ndarray:
    return 1.0 / (1.0 + np.exp(-z))


# Each activation's value at a weighted sum z, and its slope there, given that value a.
FUNCTIONS: dict[str, tuple[Callable, Callable]] = {
    "relu": (lambda z: np.maximum(z, 0.0), lambda z, a: np.where(z > 0, 1.0, 0.0)),
    "leaky_relu": (lambda z: np.maximum(z, 0.01 * z), lambda z, a: np.where(z > 0, 1.0, 0.01)),
    "silu": (lambda z: z * sigmoid(z), lambda z, a: sigmoid(z) * (1 + z * (1 - sigmoid(z)))),
    "tanh": (np.tanh, lambda z, a: 1.0 - a**2),
    "sigmoid": (sigmoid, lambda z, a: a * (1.0 - a)),
    "linear": (lambda z: z, lambda z, a: np.ones_like(z)),
}

Layers = Sequence[tuple[np.ndarray, np.ndarray]]


class Gradients(NamedTuple):
    """One layer. A weight's gradient is its node's `by_value` x `slopes` x its own input."""

    inputs: np.ndarray  # [inputs]
    sums: np.ndarray  # [nodes]
    values: np.ndarray  # [nodes]
    by_value: np.ndarray  # [nodes]: the loss's gradient by each node's value
    slopes: np.ndarray  # [nodes]: of the activation
    weights: np.ndarray  # [nodes, inputs]
    biases: np.ndarray  # [nodes]


def on_paper(total: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Puts 0 in `total` where terms of this `size` left only rounding, as 0.1 + 0.2 - 0.3 does."""
    total[abs(total) < 1e-12 * size] = 0.0
    return total


def forward(layers: Layers, activations: list[str], inputs: np.ndarray) -> Iterator[tuple]:
    """Each layer's inputs, sums, values and slopes. Its values are the next layer's inputs."""
    for (weights, biases), name in zip(layers, activations, strict=True):
        activation, slope = FUNCTIONS[name]
        sums = on_paper(weights.dot(inputs) + biases, abs(weights).dot(abs(inputs)))
        values = activation(sums)
        yield inputs, sums, values, slope(sums, values)
        inputs = values


def backpropagate(
    layers: Layers, activations: list[str], row: np.ndarray, targets: np.ndarray, share: float
) -> tuple[float, list[Gradients]]:
    """The loss on one row, and its gradients by the chain rule, from the output backwards."""
    passes = list(forward(layers, activations, row))
    _, _, outputs, _ = passes[-1]
    errors = on_paper(outputs - targets, abs(targets))
    loss = share * float(errors.dot(errors))
    by_value = share * 2 * errors

    gradients: list[Gradients] = []
    for weights, _ in reversed(layers):
        inputs, sums, values, slopes = passes.pop()
        by_sum = by_value * slopes  # since values = activation(sums)
        by_weight, by_bias = by_sum[:, None] * inputs, by_sum  # a bias's input is 1
        gradients.insert(0, Gradients(inputs, sums, values, by_value, slopes, by_weight, by_bias))
        if passes:  # on to the layer before
            by_value = on_paper(by_sum.dot(weights), abs(by_sum).dot(abs(weights)))
    return loss, gradients


def update(layers: Layers, gradients: list[Gradients], rate: float, train_biases: bool) -> Layers:
    """One step of gradient descent: each weight moves against its gradient."""
    moved = []
    for (weights, biases), gradient in zip(layers, gradients, strict=True):
        weights = on_paper(weights - rate * gradient.weights, abs(weights))
        if train_biases:
            biases = on_paper(biases - rate * gradient.biases, abs(biases))
        moved.append((weights, biases))
    return moved


def main() -> None:
    layers: Layers = [(np.array(weights), np.array(biases)) for weights, biases in LAYERS]
    rows = np.array(ROWS, float).reshape(-1, layers[0][0].shape[1])
    nodes = [[each.tolist() for *_, each, _ in forward(layers, ACTIVATIONS, row)] for row in rows]
    print("hidden layers:", nodes[0][:-1])
    print("outputs:", [values[-1] for values in nodes])

    row, targets = rows[0], np.array(TARGETS)
    loss, gradients = backpropagate(layers, ACTIVATIONS, row, targets, LOSS_SHARE)
    print("loss at first:", loss)
    for _ in range(STEPS):
        layers = update(layers, gradients, LEARNING_RATE, TRAIN_BIASES)
        loss, gradients = backpropagate(layers, ACTIVATIONS, row, targets, LOSS_SHARE)
    print("loss:", loss)


if __name__ == "__main__":
    main()

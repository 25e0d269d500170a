"""Gradient descent on a curve, with every derivative written out. It needs only NumPy."""

import numpy as np
from numpy.typing import ArrayLike

ACTIVATION = "tanh"
OPTIMIZER = "sgd"
LEARNING_RATE = 0.03
BATCH_SIZE = 60
STEPS = 1_000


def activate(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The activation's values, and its slopes."""
    if ACTIVATION == "relu":
        return np.maximum(sums, 0), sums > 0
    if ACTIVATION == "tanh":
        return np.tanh(sums), 1 - np.tanh(sums) ** 2
    values = (1 + np.tanh(sums / 2)) / 2  # the sigmoid, in a form that cannot overflow
    return values, values * (1 - values)


def loss_and_gradient(parameters: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple:
    """The mean squared error, and how fast it grows with each parameter."""
    if len(parameters) == 2:
        slope, intercept = parameters
        errors = slope * x + intercept - y
        return np.mean(errors**2), np.array([np.mean(2 * errors * x), np.mean(2 * errors)])

    weights, biases, heights = parameters[:-1].reshape(3, -1)
    values, slopes = activate(np.outer(x, weights) + biases)  # [points, neurons]
    errors = values @ heights + parameters[-1] - y
    # The chain rule, from the output back to each neuron's sum.
    by_output = 2 * errors / len(x)
    by_sums = np.outer(by_output, heights) * slopes
    gradient = [x @ by_sums, by_sums.sum(axis=0), by_output @ values, [by_output.sum()]]
    return np.mean(errors**2), np.concatenate(gradient)


def descend(parameters: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """At each step, find the gradient on one batch and move a little against it."""
    velocity = mean = square = np.zeros(len(parameters))
    for step in range(STEPS):
        batch = (step * BATCH_SIZE + np.arange(BATCH_SIZE)) % len(x)
        _, gradient = loss_and_gradient(parameters, x[batch], y[batch])
        if OPTIMIZER == "sgd":
            direction = gradient
        elif OPTIMIZER == "momentum":
            direction = velocity = 0.9 * velocity + gradient
        else:  # Adam: the recent gradient, over its recent size
            mean = 0.9 * mean + 0.1 * gradient
            square = 0.999 * square + 0.001 * gradient**2
            size = np.sqrt(square / (1 - 0.999 ** (step + 1)))
            direction = mean / (1 - 0.9 ** (step + 1)) / (size + 1e-8)
        parameters = parameters - LEARNING_RATE * direction
    return parameters


def main() -> None:
    x, y = ((np.array(ROWS, float).reshape(-1, 2) - MEAN) / SPREAD).T
    parameters = descend(np.array(START, float).ravel(), x, y)
    print("parameters:", parameters.tolist())
    print("loss:", float(loss_and_gradient(parameters, x, y)[0] * SPREAD[1] ** 2))


def ripple() -> np.ndarray:
    """The lesson's own points, shuffled."""
    x = np.linspace(-1, 3, 60)
    y = 0.7 * x + 0.5 * np.sin(3 * x) - 0.3
    y += 0.05 * y.std() * np.random.RandomState(0).randn(60)
    return np.random.RandomState(0).permutation(np.column_stack([x, y]))


# A slope and an intercept. Or each neuron's weight, bias and height, and the output's bias.
START: ArrayLike = [-2.5, 2.5]
# Of x and of y. The parameters are for values standardised by these.
MEAN = [0.0, 0.0]
SPREAD = [1.0, 1.0]
# The training points, as x and y.
ROWS: ArrayLike = ripple()

if __name__ == "__main__":
    main()

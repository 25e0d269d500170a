"""The perceptron, from start to finish. It needs only NumPy.

One neuron looks at one point at a time. When it is wrong, it moves its weights towards the answer.
"""

import numpy as np
from numpy.typing import ArrayLike

START = [0.0, 1.0, 0.5]  # the bias, then a weight for each coordinate
LEARNING_RATE = 0.2
STEPS = 1_000  # the most points to visit
SHUFFLE = False  # whether each pass takes the points in a new order
SEED = 0
BEST_STEP: int | None = None  # a step whose weights did better than the last, if there is one


def learn(
    inputs: np.ndarray,  # [points, 1 + coordinates]: a constant 1 comes first, for the bias
    labels: np.ndarray,  # [points]: +1 or -1
    weights: np.ndarray,  # changed in place
    rate: float,
    visits: np.ndarray,  # [steps]: which point each step looks at
    sums: np.ndarray,  # [steps]: filled with each step's weighted sum
) -> None:
    """The perceptron rule."""
    for step in range(len(visits)):
        x, label = inputs[visits[step]], labels[visits[step]]

        total = 0.0
        for i in range(len(x)):
            total = add(total, weights[i] * x[i])
        sums[step] = total

        prediction = 1 if total > 0 else -1
        if prediction != label:
            for i in range(len(x)):
                weights[i] = add(weights[i], rate * label * x[i])


def add(a: float, b: float) -> float:
    """a + b, but exactly 0 where it is 0 on paper and only rounding says otherwise."""
    return 0.0 if abs(a + b) <= 1e-10 * abs(b) else a + b


def train(inputs: np.ndarray, labels: np.ndarray, steps: int) -> tuple[np.ndarray, int]:
    """Make passes until one is clean or the steps run out. Returns the weights and the updates."""
    random = np.random.default_rng(SEED)
    weights, updates = np.array(START, float), 0
    while steps > 0:
        order = random.permutation(len(inputs)) if SHUFFLE else np.arange(len(inputs))
        visits = order[:steps]
        sums = np.empty(len(visits))
        learn(inputs, labels, weights, LEARNING_RATE, visits, sums)

        mistakes = int(np.count_nonzero((sums > 0) != (labels[visits] > 0)))
        if mistakes == 0:
            break
        updates += mistakes
        steps -= len(visits)
    return weights, updates


def main() -> None:
    rows = np.array(ROWS, float).reshape(-1, len(FEATURES) + 1)
    points, labels = (rows[:, :-1] - MEAN) / SPREAD, rows[:, -1]
    inputs = np.column_stack([np.ones(len(points)), points])

    weights, updates = train(inputs, labels, STEPS)
    if BEST_STEP is not None:
        weights, _ = train(inputs, labels, BEST_STEP)

    weights[1:] /= SPREAD  # back to the points' own units
    weights[0] -= np.sum(weights[1:] * MEAN)
    print("updates:", updates)
    print("best weights:", weights.tolist())


FEATURES = ["x1", "x2"]
CLASSES = {-1: "-1", 1: "1"}
# A table's columns are standardised, by the mean and spread of its training rows.
MEAN: float | list[float] = 0.0
SPREAD: float | list[float] = 1.0
# The training points in visiting order: the features, then the label.
ROWS: ArrayLike = [(1, 1, 1), (2, -2, -1), (-1, -1.5, -1), (-2, -1, -1), (-2, 1, 1), (1.5, -0.5, 1)]

if __name__ == "__main__":
    main()

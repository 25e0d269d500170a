"""The perceptron rule. Numba compiles it as it stands."""

import numpy as np

from nnlib.engine.compiler import kernel, routine


@kernel
def learn(
    inputs: np.ndarray,  # [points, 1 + coordinates]: a constant 1 comes first, for the bias
    labels: np.ndarray,  # [points]: +1 or -1
    weights: np.ndarray,  # changed in place
    rate: float,
    visits: np.ndarray,  # [steps]: which point each step looks at
    sums: np.ndarray,  # [steps]: filled with each step's weighted sum
) -> None:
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


@routine
def add(a: float, b: float) -> float:
    """a + b, but exactly 0 where it is 0 on paper and only rounding says otherwise."""
    return 0.0 if abs(a + b) <= 1e-10 * abs(b) else a + b

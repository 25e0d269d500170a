"""A network set by hand, as a staircase: each sigmoid neuron is one step up or down.

Places and heights are shares of the picture, so they mean the same in any units.
"""

from collections.abc import Sequence

import numpy as np

from nnlib.data import Dataset
from nnlib.descent.problem import pose
from nnlib.descent.run import Run, assess
from nnlib.descent.settings import Settings
from nnlib.engine.blueprint import Layer
from nnlib.engine.supervised import one_frame

Placed = tuple[int, float, float]  # neuron, place, height
BIAS = 0  # the number of the output's bias, a step that stays at the left; neurons count from 1
_BIAS_PLACE, _BIAS_HEIGHT = 0.02, 0.5


def stairs(neurons: int, placed: Sequence[Placed]) -> np.ndarray:
    """[1 + neurons, 2]: each place and height. Those not yet placed are flat and evenly spread."""
    steps = np.column_stack([np.linspace(0, 1, neurons + 2)[:-1], np.zeros(neurons + 1)])
    steps[BIAS, 1] = _BIAS_HEIGHT
    for neuron, place, height in placed:
        if 0 <= neuron <= neurons:
            steps[neuron] = place, height
    steps[BIAS, 0] = _BIAS_PLACE
    return steps


def levels(steps: np.ndarray) -> np.ndarray:
    """How high the staircase stands just after each step."""
    order = np.r_[BIAS, 1 + np.argsort(steps[1:, 0], kind="stable")]
    return np.cumsum(steps[order, 1])[np.argsort(order)]


def dragged(
    neurons: int, placed: Sequence[Placed], neuron: int, place: float, level: float
) -> list[Placed]:
    """With one neuron's knob at `place` and `level`. Knobs that were placed before stay there."""
    tops = levels(stairs(neurons, placed))
    knobs = {each: (at, tops[each]) for each, at, _ in placed if 0 <= each <= neurons}
    knobs[neuron] = round(place, 3), level
    moved, below = [], 0 if BIAS in knobs else _BIAS_HEIGHT
    for each in sorted(knobs, key=lambda each: (each != BIAS, knobs[each][0], each)):
        at, top = knobs[each]
        moved.append((each, at, round(float(top - below), 3)))
        below += moved[-1][2]
    return sorted([*moved, *(each for each in placed if each[0] > neurons)])


def build(
    settings: Settings,
    dataset: Dataset | None,
    neurons: int,
    placed: Sequence[Placed],
    steepness: float,
) -> Run:
    """Scored on every point. `steepness` is each neuron's weight, for a picture 1 wide."""
    steps = stairs(neurons, placed)
    base, (places, heights) = steps[BIAS, 1], steps[1:].T
    settings = settings.replace(hidden=(neurons,), activation="sigmoid", train_share=1)
    problem = pose(settings, dataset)
    left, bottom, right, top = problem.bounds
    weights = np.full(neurons, steepness / (right - left))
    layers = [
        Layer(weights[:, None], -weights * (left + places * (right - left))),
        Layer(heights[None] * (top - bottom), np.array([bottom + base * (top - bottom)])),
    ]
    return assess(settings, problem, np.zeros(1, int), one_frame(problem.for_scaled_units(layers)))

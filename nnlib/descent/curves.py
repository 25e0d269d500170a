"""The built-in curves, and points along them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnlib.data.drawing import Bounds


class Curve(NamedTuple):
    label: str
    function: Callable[[np.ndarray], np.ndarray]
    span: tuple[float, float] = (-1, 3)  # off centre, so that a line's loss is a slanting valley
    heights: tuple[float, float] = (-2, 3)  # of the picture
    smooth: bool = True

    @property
    def bounds(self) -> Bounds:
        """The same for any noise, so that a drawing keeps its place."""
        (left, right), (bottom, top) = self.span, self.heights
        margin = (right - left) / 20
        return left - margin, bottom, right + margin, top

    def sample(self, points: int, noise: float, seed: int) -> np.ndarray:
        """[points, 2], evenly spaced. `noise` is a share of the curve's own spread."""
        x = np.linspace(*self.span, points)
        y = self.function(x)
        return np.column_stack([x, y + noise * y.std() * np.random.RandomState(seed).randn(points)])


def _nielsen(x: np.ndarray) -> np.ndarray:
    """From chapter 4 of Michael Nielsen's Neural Networks and Deep Learning."""
    return 0.2 + 0.4 * x**2 + 0.3 * x * np.sin(15 * x) + 0.05 * np.cos(50 * x)


CURVES = {
    "ripple": Curve("Rising ripple", lambda x: 0.7 * x + 0.5 * np.sin(3 * x) - 0.3),
    "line": Curve("Straight line", lambda x: 1.5 - 0.8 * x),
    "parabola": Curve("Parabola", lambda x: 0.8 * (x - 1) ** 2 - 1),
    "wave": Curve("Wave", lambda x: 0.5 + 1.5 * np.sin(np.pi * x)),
    "bump": Curve("Bump", lambda x: 3 * np.exp(-3 * (x - 1.5) ** 2) - 1),
    "nielsen": Curve("Nielsen's wiggle", _nielsen, (0, 1), (-0.1, 1)),
    "jump": Curve("Jump", lambda x: np.where(x > 1, 2.0, -1.0), smooth=False),
}

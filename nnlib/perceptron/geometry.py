"""Where weights put the boundary."""

import numpy as np

from nnlib.data.drawing import Bounds

_FAR = 2.0  # beyond any corner of a unit square, from its centre


def half_planes(weights: np.ndarray, bounds: Bounds) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For weights [n, 3]: the positive and negative sides, and whether a line is in view.

    A side is [n, 4 corners, 2] in a picture that runs from 0 to 1, and its first two corners lie on
    the line. Nothing is divided by a single weight, so a vertical line is no special case.
    """
    low, high = np.array(bounds[:2]), np.array(bounds[2:])
    slopes = weights[:, 1:] * (high - low)
    at_centre = weights[:, 0] + weights[:, 1:] @ (low + high) / 2
    steepness = np.hypot(*slopes.T)
    sloped = steepness > 0
    safe = np.where(sloped, steepness, 1)
    normal = np.where(sloped[:, None], slopes / safe[:, None], (0, 1))
    # With no slope the whole picture has one answer: the line is beyond its edge.
    offset = np.where(sloped, -at_centre / safe, np.where(at_centre > 0, -1, 1)).clip(-1, 1)
    foot, along = 0.5 + offset[:, None] * normal, _FAR * normal[:, ::-1] * (-1, 1)

    def side(direction: np.ndarray) -> np.ndarray:
        far = foot + _FAR * direction
        return np.stack([foot - along, foot + along, far + along, far - along], axis=1)

    return side(normal), side(-normal), np.abs(offset) < 1


def distances(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[..., weights, points]: each point's signed distance from each plane; 0 if there is none."""
    lengths = np.linalg.norm(weights[..., 1:], axis=-1, keepdims=True)
    return weights @ inputs.mT / np.where(lengths > 0, lengths, np.inf)

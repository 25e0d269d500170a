"""What can be worked out exactly about a line's loss. A line is (slope, intercept), as scaled."""

import numpy as np

from nnlib.descent.problem import Problem
from nnlib.descent.settings import FURTHEST
from nnlib.engine.optimizers import BETA_1

_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)  # so that each seed's start is far from the last


def _design(problem: Problem) -> np.ndarray:
    return np.column_stack([problem.inputs, np.ones(len(problem.train))])


def best(problem: Problem) -> np.ndarray:
    """The line of least squares."""
    return np.linalg.lstsq(_design(problem), problem.targets[:, 0], rcond=None)[0]


def curvature(problem: Problem) -> np.ndarray:
    """The loss's second derivatives [2, 2], which are the same everywhere."""
    design = _design(problem)
    return 2 * design.T @ design / max(1, len(design))


def losses(problem: Problem, lines: np.ndarray) -> np.ndarray:
    """The training loss of [lines, 2], in the data's own units."""
    bottom = best(problem)
    lowest, away = np.square(_design(problem) @ bottom - problem.targets[:, 0]), lines - bottom
    rise = (away @ curvature(problem) * away).sum(axis=1) / 2
    return (lowest.mean() + rise) * problem.y_scale.spread**2


def highest_rate(problem: Problem, optimizer: str = "sgd") -> float:
    """Above this, full-batch SGD or momentum diverges."""
    steepest = np.linalg.eigvalsh(curvature(problem))[-1]
    return float(2 * (1 + BETA_1 if optimizer == "momentum" else 1) / steepest)


def gradients(problem: Problem, lines: np.ndarray, steps: np.ndarray, batch: int) -> np.ndarray:
    """[lines, 2]: of the loss on the batch that follows each of `steps`."""
    if batch == len(problem.train):
        return (lines - best(problem)) @ curvature(problem)
    rows = (steps[:, None] * batch + np.arange(batch)) % len(problem.train)
    x, y = problem.inputs[rows, 0], problem.targets[rows, 0]
    errors = lines[:, :1] * x + lines[:, 1:] - y
    return 2 * np.column_stack([(errors * x).mean(axis=1), errors.mean(axis=1)])


def reach(problem: Problem) -> float:
    """How far the picture of the loss goes from zero: a whole number, well past the best line."""
    spread = problem.targets.std() if len(problem.train) else 1
    return float(
        np.ceil(np.clip(max(1.6 * np.abs(best(problem)).max(), 2.5 * spread), 1, FURTHEST))
    )


def seeded_start(problem: Problem, seed: int) -> np.ndarray:
    angle = 0.75 * np.pi + seed * _GOLDEN_ANGLE
    direction = np.array([np.cos(angle), np.sin(angle)])
    return np.round(direction / np.abs(direction).max() * reach(problem) * 5 / 6, 1)

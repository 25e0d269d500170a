"""What the data allows, whatever the run did: is there a line, and how many updates can it take?"""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from nnlib.data.packed import blocks
from nnlib.data.preparation import Scale
from nnlib.progress import Progress, unwatched

Answer = TypeVar("Answer")
_FIRST_ROWS = 400


def separable(inputs: np.ndarray, labels: np.ndarray, *, progress: Progress = unwatched) -> bool:
    """Whether some weights give label x sum >= 1 at every point: a linear program."""
    return _once(_separable, inputs, labels, progress)


def novikoff_bound(
    inputs: np.ndarray, labels: np.ndarray, *, progress: Progress = unwatched
) -> float | None:
    """(R / margin)^2, the most updates from a zero start; None if no line separates the points."""
    return _once(_bound, inputs, labels, progress)


def contradictory(inputs: np.ndarray, labels: np.ndarray) -> bool:
    """Whether one point appears with both labels."""
    return _once(_contradictory, inputs, labels, unwatched)


def _once(
    question: Callable[..., Answer], inputs: np.ndarray, labels: np.ndarray, progress: Progress
) -> Answer:
    """Every run on the same points asks the same, and a large table takes seconds to answer."""
    digests = (hashlib.sha256(np.ascontiguousarray(each, float).data) for each in (inputs, labels))
    answers = _answers(inputs.shape, b"".join(each.digest() for each in digests))
    if question not in answers:
        answers[question] = question(inputs, labels, progress)
    return answers[question]


@lru_cache(1_000)
def _answers(shape: tuple[int, ...], digest: bytes) -> dict[Callable, Any]:
    """What is known of some points. Keyed by digest, so that no table is kept alive."""
    return {}


def _contradictory(inputs: np.ndarray, labels: np.ndarray, progress: Progress) -> bool:
    positive = {(row + 0.0).tobytes() for row in compress(inputs, labels > 0)}  # -0.0 is 0.0
    return any((row + 0.0).tobytes() in positive for row in compress(inputs, labels < 0))


def _separable(inputs: np.ndarray, labels: np.ndarray, progress: Progress) -> bool:
    from scipy.optimize import linprog

    def solve(rows: np.ndarray) -> np.ndarray | None:
        answer = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
        return answer.x if answer.success else None

    if not len(inputs):
        return True
    # Scaling changes no answer, and keeps the solver's tolerances meaningful in any units.
    scale = Scale.of(inputs)
    scale.mean[0], scale.spread[0] = 0, 1  # the constant stays
    return _satisfy_all(inputs, labels, scale, solve, progress) is not None


def _bound(inputs: np.ndarray, labels: np.ndarray, progress: Progress) -> float | None:
    from scipy.optimize import nnls

    def shortest(rows: np.ndarray) -> np.ndarray | None:
        """The shortest weights with rows @ weights >= 1, by Lawson and Hanson's reduction."""
        system, target = np.vstack([rows.T, np.ones(len(rows))]), np.eye(rows.shape[1] + 1)[-1]
        residual = system @ nnls(system, target, maxiter=30 * len(rows))[0] - target
        return residual[:-1] / -residual[-1] if residual[-1] < -1e-13 else None

    if not len(inputs):
        return None
    radius = max(np.linalg.norm(inputs[part], axis=1).max() for part in blocks(*inputs.shape))
    weights = _satisfy_all(inputs, labels, Scale(np.zeros(1), radius), shortest, progress)
    if weights is None or (margin := min(inputs @ weights * labels) / np.linalg.norm(weights)) <= 0:
        return None
    return float((radius / margin) ** 2)


def _satisfy_all(
    inputs: np.ndarray,
    labels: np.ndarray,
    scale: Scale,
    solve: Callable[[np.ndarray], np.ndarray | None],
    progress: Progress,
) -> np.ndarray | None:
    """Solve for a few rows, add those that the answer fails, and repeat: quick on large tables."""

    def signed(rows: slice | np.ndarray) -> np.ndarray:
        return scale.apply(inputs[rows]) * labels[rows, None]

    active = np.arange(len(inputs)) < _FIRST_ROWS
    while (weights := solve(signed(active))) is not None:
        progress(float(active.mean()))
        sums = np.concatenate([signed(part) @ weights for part in blocks(*inputs.shape)])
        slack = np.where(active, np.inf, sums - 1)
        worst = np.argsort(slack)[:_FIRST_ROWS]
        if slack[worst[0]] > -1e-7:
            break
        active[worst[slack[worst] < 0]] = True
    return weights

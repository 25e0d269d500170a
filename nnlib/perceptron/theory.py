"""What the data allows, whatever the run did: is there a line, and how many updates can it take?"""

from collections.abc import Callable

import numpy as np

from nnlib.data.preparation import Scale
from nnlib.progress import Progress, unwatched

_FIRST_ROWS = 400


def separable(inputs: np.ndarray, labels: np.ndarray, *, progress: Progress = unwatched) -> bool:
    """Whether some weights give label x sum >= 1 at every point: a linear program."""
    from scipy.optimize import linprog

    def solve(rows: np.ndarray) -> np.ndarray | None:
        answer = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
        return answer.x if answer.success else None

    if not len(inputs):
        return True
    # Scaling changes no answer, and keeps the solver's tolerances meaningful in any units.
    scaled = np.column_stack([inputs[:, 0], Scale.of(inputs[:, 1:]).apply(inputs[:, 1:])])
    return _satisfy_all(scaled * labels[:, None], solve, progress) is not None


def novikoff_bound(
    inputs: np.ndarray, labels: np.ndarray, *, progress: Progress = unwatched
) -> float | None:
    """(R / margin)^2, the most updates from a zero start; None if no line separates the points."""
    from scipy.optimize import nnls

    def shortest(rows: np.ndarray) -> np.ndarray | None:
        """The shortest weights with rows @ weights >= 1, by Lawson and Hanson's reduction."""
        system, target = np.vstack([rows.T, np.ones(len(rows))]), np.eye(rows.shape[1] + 1)[-1]
        residual = system @ nnls(system, target, maxiter=30 * len(rows))[0] - target
        return residual[:-1] / -residual[-1] if residual[-1] < -1e-13 else None

    signed = inputs * labels[:, None]
    radius = np.linalg.norm(inputs, axis=1).max(initial=0)
    weights = _satisfy_all(signed / radius, shortest, progress) if len(inputs) else None
    if weights is None or (margin := (signed @ weights).min() / np.linalg.norm(weights)) <= 0:
        return None
    return float((radius / margin) ** 2)


def _satisfy_all(
    rows: np.ndarray, solve: Callable[[np.ndarray], np.ndarray | None], progress: Progress
) -> np.ndarray | None:
    """Solve for a few rows, add those that the answer fails, and repeat: quick on large tables."""
    active = np.arange(len(rows)) < _FIRST_ROWS
    while (weights := solve(rows[active])) is not None:
        progress(float(active.mean()))
        slack = np.where(active, np.inf, rows @ weights - 1)
        worst = np.argsort(slack)[:_FIRST_ROWS]
        if slack[worst[0]] > -1e-7:
            break
        active[worst[slack[worst] < 0]] = True
    return weights

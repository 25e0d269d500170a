"""Many runs at once: a map of learning rate by hidden size, and the same settings over seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.classifier.problem import Problem, pose
from nnlib.classifier.run import Scores
from nnlib.classifier.settings import Settings
from nnlib.classifier.training import solve, work_of
from nnlib.data import Dataset
from nnlib.engine import budget
from nnlib.progress import Progress, portion, unwatched

RATES = (1e-5, 1e-4, 1e-3, 0.003, 0.01, 0.1, 1.0, 10.0)
SIZES = (1, 2, 3, 4, 8, 11, 24, 64)
SEEDS = 10
SWEEP_BUDGET = 4 * budget.RUN_BUDGET


class Result(NamedTuple):
    settings: Settings
    steps: np.ndarray
    test: Scores
    diverged: bool
    train: Scores


def map_of(settings: Settings) -> list[Settings]:
    """Row by row through SIZES, each across RATES. Every hidden layer takes the row's size."""
    depth = max(1, len(settings.hidden))
    return [
        settings.replace(learning_rate=rate, hidden=(size,) * depth)
        for size in SIZES
        for rate in RATES
    ]


def seeds_of(settings: Settings) -> list[Settings]:
    return [settings.replace(seed=seed) for seed in range(SEEDS)]


def check_budget(variants: Sequence[Settings], dataset: Dataset | None = None) -> None:
    _check_budget(variants, pose(variants[0], dataset))


def sweep(
    variants: Sequence[Settings], dataset: Dataset | None = None, *, progress: Progress = unwatched
) -> list[Result]:
    """Train each of `variants`, which must agree on their data, inputs and loss."""
    problem = pose(variants[0], dataset)
    _check_budget(variants, problem)
    results = []
    for index, settings in enumerate(variants):
        share = portion(progress, index / len(variants), (index + 1) / len(variants))
        run = solve(settings, problem, share)
        results.append(
            Result(settings, run.steps, run.test, run.diverged_at is not None, run.train)
        )
    return results


def _check_budget(variants: Sequence[Settings], problem: Problem) -> None:
    works = [work_of(settings, problem) for settings in variants]
    budget.check(max(works), budget.RUN_BUDGET, "The largest of these runs")
    budget.check(sum(works), SWEEP_BUDGET, "This set of runs")

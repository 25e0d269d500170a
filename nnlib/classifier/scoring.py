"""Which figures judge a run, and what they are called."""

from typing import NamedTuple

import numpy as np

from nnlib.classifier.problem import Problem
from nnlib.classifier.run import Run, Scores
from nnlib.classifier.sweeps import Result
from nnlib.wording import percent


class Measure(NamedTuple):
    score: str
    loss: str


def measure_of(problem: Problem) -> Measure:
    part = "Test" if len(problem.test) else "Training"
    score = "variance explained" if problem.dataset.regression else "accuracy"
    return Measure(f"{part} {score}", f"{part} loss")


def judged(run: Run | Result) -> Scores:
    """The test's scores. Drawn points all train, so a set of them has only the training's."""
    return run.train if np.isnan(run.test.accuracies).all() else run.test


def score_text(share: float, decimals: int = 1) -> str:
    """The variance explained has no lower limit."""
    return "below 0%" if share < 0 else percent(share, decimals)

"""Which figures judge a run, and what they are called."""

from typing import NamedTuple

import numpy as np

from nnlib.classifier.problem import Problem
from nnlib.classifier.run import Run, Scores
from nnlib.classifier.sweeps import Result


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

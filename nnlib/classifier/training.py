"""Train the classifier on the compiled engine."""

import numpy as np

from nnlib.classifier.problem import Problem, pose
from nnlib.classifier.run import Run, assess
from nnlib.classifier.settings import Settings
from nnlib.data import Dataset
from nnlib.engine import budget, network, optimizers, supervised
from nnlib.engine.losses import LOSSES
from nnlib.engine.starts import starting_layers
from nnlib.progress import Progress, unwatched

SNAPSHOTS = 60


def train(
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    *,
    progress: Progress = unwatched,
) -> Run:
    """Train on `dataset`, or on the points that the settings describe."""
    settings = settings or Settings()
    return solve(settings, pose(settings, dataset), progress)


def sizes_for(settings: Settings, problem: Problem) -> list[int]:
    return [len(problem.input_names), *settings.hidden, problem.outputs]


def work_of(settings: Settings, problem: Problem) -> int:
    return settings.steps * budget.step_work(sizes_for(settings, problem), settings.batch_size)


def solve(settings: Settings, problem: Problem, progress: Progress = unwatched) -> Run:
    work = work_of(settings, problem)
    budget.check(work, budget.RUN_BUDGET, "This run")
    layers = starting_layers(sizes_for(settings, problem), settings.start, settings.seed)
    learner = network.build(layers, settings.activation, settings.batch_size)
    steps = supervised.snapshot_steps(settings.steps if len(problem.train) else 0, SNAPSHOTS)
    kept = supervised.Snapshots(steps, np.tile(learner.parameters, (len(steps), 1)))

    reached = 0
    if len(problem.train):
        optimizer = optimizers.build(learner, settings.optimizer, settings.l1, settings.l2)
        data = _training_set(settings, problem)
        for start, stop in budget.slices(settings.steps, work // settings.steps, progress):
            reached = supervised.fit(learner, optimizer, data, kept, start, stop)
            if reached < stop:
                break

    def up_to(frames: int, diverged_at: int | None) -> Run:
        history = network.layers_in(learner, kept.parameters[:frames])
        return assess(settings, problem, steps[:frames], history, diverged_at)

    if reached == steps[-1]:
        run = up_to(len(steps), None)
        if not run.loss > np.finfo(np.float32).max and np.isfinite(run.outputs).all():
            return run
    return up_to(max(1, int(np.searchsorted(steps, reached))), reached)


def _training_set(settings: Settings, problem: Problem) -> supervised.TrainingSet:
    inputs = problem.inputs(problem.dataset.points[problem.train])
    return supervised.TrainingSet(
        inputs=supervised.wrapped_columns(inputs, settings.batch_size),
        targets=supervised.wrapped_columns(problem.targets(problem.train), settings.batch_size),
        rows=len(inputs),
        loss=list(LOSSES).index(problem.loss),
        decay=float(settings.decay),
        rate=np.array([settings.learning_rate], float),
    )

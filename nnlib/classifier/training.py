"""Train the classifier on the compiled engine."""

import numpy as np

from nnlib.classifier.problem import Problem, pose
from nnlib.classifier.run import Run, assess
from nnlib.classifier.schedule import phases
from nnlib.classifier.settings import Settings
from nnlib.data import Dataset
from nnlib.engine import budget, fitting, network, optimizers, supervised
from nnlib.engine.starts import starting_layers
from nnlib.progress import Progress, portion, unwatched

SNAPSHOTS = 60


def train(
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    *,
    progress: Progress = unwatched,
) -> Run:
    """Train on `dataset`, or on the points that the settings describe."""
    settings = settings or Settings.suited_to(dataset)
    return solve(settings, pose(settings, dataset), progress)


def sizes_for(settings: Settings, problem: Problem) -> list[int]:
    return [len(problem.input_names), *settings.hidden, problem.outputs]


def work_of(settings: Settings, problem: Problem) -> int:
    sizes = sizes_for(settings, problem)
    return sum(
        (stop - start) * budget.step_work(sizes, now.batch_size)
        for start, stop, now in phases(settings)
    )


def solve(settings: Settings, problem: Problem, progress: Progress = unwatched) -> Run:
    budget.check(work_of(settings, problem), budget.RUN_BUDGET, "This run")
    layers = starting_layers(sizes_for(settings, problem), settings.start, settings.seed)
    learner = network.build(layers, settings.activation, settings.batch_size)
    steps = supervised.snapshot_steps(settings.steps if len(problem.train) else 0, SNAPSHOTS)
    kept = supervised.Snapshots(steps, np.tile(learner.parameters, (len(steps), 1)))
    reached = _learn(settings, problem, learner, kept, progress) if len(problem.train) else 0

    def up_to(frames: int, diverged_at: int | None) -> Run:
        history = network.layers_in(learner, kept.parameters[:frames])
        return assess(settings, problem, steps[:frames], history, diverged_at)

    if reached == steps[-1]:
        run = up_to(len(steps), None)
        overflowed = run.loss / problem.loss_unit > np.finfo(np.float32).max
        if not overflowed and np.isfinite(run.outputs).all():
            return run
    return up_to(max(1, int(np.searchsorted(steps, reached))), reached)


def _learn(
    settings: Settings,
    problem: Problem,
    learner: network.Network,
    kept: supervised.Snapshots,
    progress: Progress,
) -> int:
    """Returns the steps done: fewer than all if the numbers overflowed.

    The weights, the optimiser's memory, the decay and the place in the data outlast each change.
    """
    prunes = settings.prune and any(phase.settings.l1 for phase in phases(settings))
    optimizer = optimizers.build(learner, settings.optimizer, prune=prunes)
    rate, undecayed, seen = np.array([settings.learning_rate], float), settings.learning_rate, 0
    for start, stop, now in phases(settings):
        if now.batch_size != learner.batch_size:
            layers = network.layers_in(learner, learner.parameters[0])
            learner = network.build(layers, settings.activation, now.batch_size)
        if now.learning_rate != undecayed:
            rate, undecayed = rate / undecayed * now.learning_rate, now.learning_rate
        optimizer = optimizer._replace(l1=float(now.l1), l2=float(now.l2))
        # The engine finds a step's batch as if every batch so far had been of this size.
        rows = np.roll(problem.train, start * now.batch_size - seen)
        data = training_set(problem, rows, now.batch_size)
        data = data._replace(decay=float(settings.decay), rate=rate)

        share = portion(progress, start / settings.steps, stop / settings.steps)
        reached = fitting.take_steps(learner, optimizer, data, kept, range(start, stop), share)
        if reached < stop:
            return reached
        seen += (stop - start) * now.batch_size
    return settings.steps


def training_set(problem: Problem, rows: np.ndarray, batch_size: int) -> supervised.TrainingSet:
    """These rows for the engine, at a rate of zero."""
    inputs = problem.inputs(problem.dataset.points[rows])
    return fitting.training_set(inputs, problem.targets(rows), batch_size, problem.loss)

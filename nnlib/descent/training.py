"""Descend on the compiled engine."""

from dataclasses import replace

import numpy as np

from nnlib.data import Dataset
from nnlib.descent import line
from nnlib.descent.problem import Problem, pose
from nnlib.descent.run import Run, Scores, assess, batch_size_of
from nnlib.descent.settings import Settings
from nnlib.engine import budget, network, optimizers
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.fitting import snapshots, take_steps, training_set
from nnlib.engine.supervised import Snapshots, one_frame, snapshot_steps
from nnlib.progress import Progress, unwatched

LINE_SNAPSHOTS, NETWORK_SNAPSHOTS = 120, 60
_LOST = 1e6  # a run whose loss ends this many times above its start has diverged
_TURN = 1.5  # how much a neuron's sum grows between its own place and the next neuron's


def train(
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    *,
    progress: Progress = unwatched,
) -> Run:
    """Fit `dataset`, which has one feature, or the points that the settings describe."""
    settings = settings or Settings()
    problem = pose(settings, dataset)
    layers = starting_layers(settings, problem)
    if not len(problem.train):
        return assess(settings, problem, np.zeros(1, int), one_frame(layers))

    steps = snapshot_steps(settings.steps, NETWORK_SNAPSHOTS if settings.hidden else LINE_SNAPSHOTS)
    kept = np.union1d(steps, steps + 1)  # so that each snapshot can spell out its next update
    history, reached = _descend(settings, problem, layers, kept, progress)
    places = np.searchsorted(kept, steps)
    run = assess(settings, problem, steps, snapshots(history, places))
    run = replace(run, following=snapshots(history, places + 1))

    ceiling = _LOST * max(run.train.losses[0], problem.y_scale.spread[0] ** 2)
    lost = (steps >= max(1, reached)) | ~(run.train.losses <= ceiling)
    return _ended_before(run, max(1, int(lost.argmax()))) if lost[-1] else run


def starting_layers(settings: Settings, problem: Problem) -> list[Layer]:
    """A line's start, or neurons spread evenly along the input with small outgoing weights."""
    if not settings.hidden:
        slope, intercept = settings.start or line.seeded_start(problem, settings.seed)
        return [Layer(np.array([[slope]]), np.array([intercept]))]
    (size,), random = settings.hidden, np.random.RandomState(settings.seed)
    low, high = (problem.inputs.min(), problem.inputs.max()) if problem.inputs.any() else (-1, 1)
    gap = (high - low) / size
    places = low + gap * (np.arange(size) + random.uniform(0.4, 0.6, size))
    # A ReLU never levels off, so a steep one would make the loss too curved for the usual rates.
    steepness = {"tanh": _TURN / gap, "sigmoid": 2 * _TURN / gap, "relu": 1}[settings.activation]
    weights = steepness * random.choice([-1.0, 1.0], size)
    outgoing = 0.1 * random.randn(1, size)
    return [Layer(weights[:, None], -weights * places), Layer(outgoing, np.zeros(1))]


def _descend(
    settings: Settings, problem: Problem, layers: list[Layer], steps: np.ndarray, progress: Progress
) -> tuple[list[Layer], int]:
    """The network after each of `steps`, and the step reached before any overflow."""
    batch_size = batch_size_of(settings, problem)
    work = settings.steps * budget.step_work(sizes_of(layers), batch_size)
    budget.check(work, budget.RUN_BUDGET, "This run")
    learner = network.build(layers, settings.activation, batch_size)
    optimizer, rate = optimizers.build(learner, settings.optimizer), settings.learning_rate
    data = training_set(problem.inputs, problem.targets, batch_size, "squared", rate)
    kept = Snapshots(steps, np.tile(learner.parameters, (len(steps), 1)))
    reached = take_steps(learner, optimizer, data, kept, range(steps[-1]), progress)
    return network.layers_in(learner, kept.parameters), reached


def _ended_before(run: Run, frame: int) -> Run:
    kept = slice(frame)
    return replace(
        run,
        steps=run.steps[kept],
        history=snapshots(run.history, kept),
        train=Scores(*(each[kept] for each in run.train)),
        test=Scores(*(each[kept] for each in run.test)),
        following=snapshots(run.following or [], kept),
        diverged_at=int(run.steps[frame]),
    )

"""The test drive that results come from, and two baselines to set beside it."""

import numpy as np

from nnlib.car.brains import Brain, brain_layers
from nnlib.car.driving import Drive, record_drive
from nnlib.car.maps import sand_map
from nnlib.car.settings import Settings
from nnlib.car.training import Run, train, world_for
from nnlib.car.world import TEST_START, TURNS
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.errors import InputError
from nnlib.progress import Progress, unwatched

TEST_STEPS, MAX_STEPS = 5_000, 1_000_000


def drive(
    model: Brain | None = None,
    sand: np.ndarray | None = None,
    steps: int = TEST_STEPS,
    settings: Settings | None = None,
) -> Drive:
    """Drive from (700, 60), facing left. `settings` gives the action rule, rewards and seed."""
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= MAX_STEPS:
        raise InputError(f"Steps must be a whole number between 1 and {MAX_STEPS:,}.")
    settings = settings or Settings()
    sand = sand_map(settings.map, settings.drawing) if sand is None else sand
    layers = brain_layers(train(settings, sand).checkpoints[-1] if model is None else model)
    world = world_for(settings, sand, sizes_of(layers)[0])
    return record_drive(layers, world, settings, TEST_START, steps)


def trips_by_checkpoint(run: Run, sand: np.ndarray, progress: Progress = unwatched) -> list[int]:
    world = world_for(run.settings, sand, sizes_of(run.checkpoints[0])[0])
    counts: list[int] = []
    for layers in run.checkpoints:
        progress(len(counts) / len(run.checkpoints))
        counts.append(record_drive(layers, world, run.settings, TEST_START, TEST_STEPS).trips)
    return counts


def baselines(sand: np.ndarray | None = None, steps: int = TEST_STEPS) -> dict[str, Drive]:
    """Two drivers that never learnt, each written as a brain of one layer."""
    indifferent = Layer(np.zeros((3, 5)), np.zeros(3))
    # Turn once the goal is more than half a turn to that side.
    homing = Layer(np.eye(5)[[0, 4, 3]] * [[0], [1], [1]], np.array([TURNS[1] / 2 / np.pi, 0, 0]))
    return {
        "Random steering": drive([indifferent], sand, steps),
        "Straight at the goal": drive([homing], sand, steps, Settings(policy="argmax")),
    }

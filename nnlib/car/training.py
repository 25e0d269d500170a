"""Train a car, and keep what the pages need to replay its learning."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from nnlib.car import dqn
from nnlib.car.brains import Brain, brain_layers, brain_module
from nnlib.car.driving import record_drive
from nnlib.car.maps import sand_map
from nnlib.car.policy import seeded_rng
from nnlib.car.settings import Settings
from nnlib.car.world import COURSE_START, HEIGHT, WIDTH, World, build, senses_with
from nnlib.engine import budget, network, optimizers
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.simd.vectors import LANES, aligned_zeros, padded
from nnlib.engine.starts import starting_layers
from nnlib.progress import Progress, unwatched

if TYPE_CHECKING:
    from torch import nn

CHECKPOINTS = 16
SCORE_WINDOW = 1_000
_CURVE_POINTS = 200
_CANDIDATES, _VALIDATION_STEPS = 20, 1_500
_VALIDATION_ROUNDS = (  # where each starts (never where the test drive does), and how many stay
    ((100.0, 540.0, 0.0, 1.0), 10),
    ((740.0, 70.0, 2.5, 0.0), 6),
    ((60.0, 560.0, 1.0, 1.0), 4),
    ((690.0, 40.0, 4.0, 0.0), 1),
)


@dataclass(frozen=True, eq=False)
class Run:
    settings: Settings
    checkpoint_steps: np.ndarray  # [checkpoints]: from 0 to the last step
    checkpoints: list[list[Layer]]  # the brain after each of those; the last is the one kept
    kept_step: int  # when the kept brain was taken
    curve_steps: np.ndarray  # [points]
    scores: np.ndarray  # [points]: the mean of the last 1,000 rewards
    losses: np.ndarray  # [points]: the mean since the point before; NaN without an update
    visits: np.ndarray  # [60, 80]: steps spent in each 10 px square

    def checkpoint_at(self, step: int) -> int:
        """The place in `checkpoints` of the last brain from `step` or before; -1 is the end."""
        return -1 if step < 0 else int(np.searchsorted(self.checkpoint_steps, step, "right")) - 1

    @cached_property
    def model(self) -> "nn.Module":
        return brain_module(self.checkpoints[-1])


def train(
    settings: Settings | None = None,
    sand: np.ndarray | None = None,
    *,
    start: Brain | None = None,
    progress: Progress = unwatched,
) -> Run:
    """Learn to drive on `sand` (by default the settings' map), afresh or from the brain `start`."""
    settings = settings or Settings()
    sand = sand_map(settings.map, settings.drawing) if sand is None else sand
    if start is None:
        layers = starting_layers(settings.sizes, "xavier", settings.seed)
    else:
        layers = brain_layers(start)
    sizes = sizes_of(layers)
    # The target network's pass, and the acting, make an update about half as dear again.
    work = 3 * budget.step_work(sizes, settings.batch_size) // (2 * settings.learn_every)
    work += budget.step_work(sizes, 1) // 4
    budget.check(work * settings.steps, budget.RUN_BUDGET, "This run")

    world = world_for(settings, sand, sizes[0])
    agent, replay = new_agent(settings, layers), new_replay(settings, sizes[0])
    kept_at, candidates = checkpoint_steps(settings.steps), _candidate_steps(settings)
    log = new_log(np.union1d(kept_at, candidates), agent.online.parameters)
    car = np.array(COURSE_START)
    for span in budget.slices(settings.steps, work, progress):
        dqn.train_steps(world, car, agent, replay, recipe_for(settings), log, span)

    brains = {
        step: network.layers_in(agent.online, parameters[0].copy())
        for step, parameters in zip(log.checkpoint_steps.tolist(), log.checkpoints, strict=True)
    }

    kept = _best_of({step: brains[step] for step in candidates}, world, settings, progress)
    checkpoints = [brains[step] for step in (*kept_at[:-1], kept)]
    return Run(settings, kept_at, checkpoints, kept, *_curves(log), log.visits)


def world_for(settings: Settings, sand: np.ndarray, inputs: int) -> World:
    """The world with the settings' rewards, and the senses that give a brain `inputs` inputs."""
    senses = senses_with(inputs)
    return build(sand, senses, settings.reward, settings.sand_penalty, settings.edge_penalty)


def recipe_for(settings: Settings) -> dqn.Recipe:
    return dqn.Recipe(
        steps=settings.steps,
        learning_rate=float(settings.learning_rate),
        rate_fades=settings.rate_fades,
        discount=float(settings.discount),
        learn_every=settings.learn_every,
        target_every=settings.target_every,
        double=settings.double,
        epsilon=float(settings.epsilon if settings.policy == "epsilon" else 0),
        temperature=float(settings.temperature if settings.policy == "softmax" else np.inf),
        restart_every=settings.restart_every,
    )


def new_agent(settings: Settings, layers: list[Layer]) -> dqn.Agent:
    online, target = (network.build(layers, "relu", settings.batch_size) for _ in range(2))
    actor = network.build(layers, "relu", 1)._replace(parameters=online.parameters)
    return dqn.Agent(
        actor, online, target, optimizers.build(online, "adam"), seeded_rng(settings.seed)
    )


def new_replay(settings: Settings, inputs: int) -> dqn.Replay:
    # A transition's parts lie together, so reading one is a single trip to memory.
    rows = aligned_zeros(min(settings.replay_size, settings.steps), 2 + 2 * inputs)
    return dqn.Replay(
        states=rows[:, 2 : 2 + inputs],
        actions=rows[:, 0].view(np.int32),
        rewards=rows[:, 1],
        next_states=rows[:, 2 + inputs :],
        batch=np.zeros(settings.batch_size, np.uint32),
        td_targets=aligned_zeros(3, padded(settings.batch_size, LANES)),
    )


def _best_of(
    brains: dict[int, list[Layer]], world: World, settings: Settings, progress: Progress
) -> int:
    """The step of the brain that earns most in validation. Each round drops the worst."""
    earned = dict.fromkeys(brains, 0.0)
    for start, staying in _VALIDATION_ROUNDS if len(brains) > 1 else ():
        for step in earned:
            progress(1)
            drive = record_drive(brains[step], world, settings, start, _VALIDATION_STEPS)
            earned[step] += float(drive.record.rewards.sum())
        earned = dict(Counter(earned).most_common(staying))
    return next(iter(earned))


def checkpoint_steps(steps: int) -> np.ndarray:
    """0, then round numbers spaced logarithmically from soon after the first update."""
    later = np.geomspace(min(steps, 1.2 * dqn.LEARNING_STARTS), steps, CHECKPOINTS - 1)[:-1]
    return np.array(sorted({0, steps, *(min(steps, int(float(f"{step:.2g}"))) for step in later)}))


def _candidate_steps(settings: Settings) -> list[int]:
    """The last step, then earlier ones back to halfway."""
    count = _CANDIDATES if settings.keep_best else 1
    return np.linspace(settings.steps, settings.steps // 2, count).astype(int).tolist()


def new_log(checkpoint_steps: np.ndarray, parameters: np.ndarray) -> dqn.Log:
    steps = checkpoint_steps[-1]
    return dqn.Log(
        rewards=np.zeros(steps, np.float32),
        losses=np.full(steps, np.nan, np.float32),
        visits=np.zeros((HEIGHT // dqn.VISIT_CELL, WIDTH // dqn.VISIT_CELL), np.int32),
        checkpoint_steps=checkpoint_steps,
        checkpoints=np.tile(parameters, (len(checkpoint_steps), 1, 1)),
    )


def _curves(log: dqn.Log) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    steps = len(log.rewards)
    edges = np.linspace(0, steps, min(steps, _CURVE_POINTS) + 1).astype(int)
    ends, starts = edges[1:], np.maximum(edges[1:] - SCORE_WINDOW, 0)
    earned = np.concatenate([[0], np.cumsum(log.rewards, dtype=float)])
    updated = ~np.isnan(log.losses)
    updates = np.add.reduceat(updated, edges[:-1])
    losses = np.add.reduceat(np.where(updated, log.losses, 0), edges[:-1])
    scores = (earned[ends] - earned[starts]) / (ends - starts)
    return ends, scores, losses / np.where(updates, updates, np.nan)

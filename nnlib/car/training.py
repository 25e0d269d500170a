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
from nnlib.notebook import Playable
from nnlib.progress import Progress, portion, unwatched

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
class Run(Playable):
    SCENE = "nnlib.car.view.scene:scene_of"

    settings: Settings
    checkpoint_steps: np.ndarray  # [checkpoints]: from 0 to the last step
    checkpoints: list[list[Layer]]  # the brain after each of those; the last is the one kept
    checkpoint_scores: np.ndarray  # [checkpoints]: the score by then; NaN at step 0
    kept_step: int  # when the kept brain was taken
    curve_steps: np.ndarray  # [points]
    scores: np.ndarray  # [points]: the mean of the last 1,000 rewards
    losses: np.ndarray  # [points]: the mean since the point before; NaN without an update
    visits: np.ndarray  # [60, 80]: steps spent in each 10 px square
    sand: np.ndarray | None  # if it was given in place of the settings' map

    def checkpoint_at(self, step: int) -> int:
        """The place in `checkpoints` of the last brain from `step` or before; -1 is the end."""
        return -1 if step < 0 else int(np.searchsorted(self.checkpoint_steps, step, "right")) - 1

    @cached_property
    def model(self) -> "nn.Module":
        return brain_module(self.checkpoints[-1])


class Learner:
    """A run in progress."""

    def __init__(self, settings: Settings, sand: np.ndarray | None, start: Brain | None) -> None:
        sand = sand_map(settings.map, settings.drawing) if sand is None else sand
        if start is None:
            layers = starting_layers(settings.sizes, "xavier", settings.seed)
        else:
            layers = brain_layers(start)
        sizes = sizes_of(layers)
        self._work = step_work(settings, sizes)
        budget.check(self._work * settings.steps, budget.RUN_BUDGET, "This run")

        self.world, self.recipe = world_for(settings, sand, sizes[0]), recipe_for(settings)
        self.agent, self.replay = new_agent(settings, layers), new_replay(settings, sizes[0])
        logged = np.union1d(checkpoint_steps(settings), _candidate_steps(settings))
        self.log = new_log(logged, self.agent.online.parameters)
        self._car, self._step = np.array(COURSE_START), 0

    def go_to(self, step: int, progress: Progress) -> None:
        """Learn until that many steps are done."""
        parts = self.world, self._car, self.agent, self.replay, self.recipe, self.log
        share = portion(progress, self._step / self.recipe.steps, step / self.recipe.steps)
        for start, stop in budget.slices(step - self._step, self._work, share):
            dqn.train_steps(*parts, (self._step + start, self._step + stop))
        self._step = step

    def brain(self, parameters: np.ndarray) -> list[Layer]:
        """A copy, as layers."""
        return network.layers_in(self.agent.online, parameters[0].copy())


def train(
    settings: Settings | None = None,
    sand: np.ndarray | None = None,
    *,
    start: Brain | None = None,
    progress: Progress = unwatched,
) -> Run:
    """Learn to drive on `sand` (by default the settings' map), afresh or from the brain `start`."""
    settings = settings or Settings()
    learner = Learner(settings, sand, start)
    learner.go_to(settings.steps, progress)
    log, kept_at = learner.log, checkpoint_steps(settings)
    brains = dict(
        zip(log.checkpoint_steps.tolist(), map(learner.brain, log.checkpoints), strict=True)
    )
    candidates = {step: brains[step] for step in _candidate_steps(settings)}
    kept = _best_of(candidates, learner.world, settings, progress)

    edges = np.linspace(0, settings.steps, min(settings.steps, _CURVE_POINTS) + 1).astype(int)
    earned = np.concatenate([[0], np.cumsum(log.rewards, dtype=float)])
    return Run(
        settings=settings,
        sand=sand,
        checkpoint_steps=kept_at,
        checkpoints=[brains[step] for step in (*kept_at[:-1], kept)],
        checkpoint_scores=np.append(np.nan, _scores(earned, kept_at[1:])),
        kept_step=kept,
        curve_steps=edges[1:],
        scores=_scores(earned, edges[1:]),
        losses=_mean_losses(log.losses, edges[:-1]),
        visits=log.visits,
    )


def step_work(settings: Settings, sizes: list[int]) -> int:
    """The target network's pass, and the acting, make an update about half as dear again."""
    work = 3 * budget.step_work(sizes, settings.batch_size) // (2 * settings.learn_every)
    return work + budget.step_work(sizes, 1) // 4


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
        replay_size=settings.replay_size,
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
    # A lone row would count as contiguous, and have the kernel compiled all over again.
    rows = aligned_zeros(max(2, min(settings.replay_size, settings.steps)), 3 + 2 * inputs)
    return dqn.Replay(
        states=rows[:, 2 : 2 + inputs],
        actions=rows[:, 0].view(np.int32),
        rewards=rows[:, 1],
        next_states=rows[:, 2 + inputs : -1],
        dones=rows[:, -1],
        batch=np.zeros(settings.batch_size, np.uint32),
        td_targets=np.zeros(settings.batch_size, np.float32),
        wanted=aligned_zeros(3, padded(settings.batch_size, LANES)),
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


def checkpoint_steps(settings: Settings) -> np.ndarray:
    """0, then round numbers from soon after the first update, closest where most is learnt."""
    steps = settings.steps
    if settings.reward == "goal":  # value takes a good part of the run to spread
        later = steps * np.linspace(0, 1, CHECKPOINTS)[1:-1] ** 2
    else:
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


def _scores(earned: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The score after each of `steps`, from the running total of rewards."""
    starts = np.maximum(steps - SCORE_WINDOW, 0)
    return (earned[steps] - earned[starts]) / (steps - starts)


def _mean_losses(losses: np.ndarray, starts: np.ndarray) -> np.ndarray:
    updated = ~np.isnan(losses)
    updates = np.add.reduceat(updated, starts)
    return np.add.reduceat(np.where(updated, losses, 0), starts) / np.where(
        updates, updates, np.nan
    )

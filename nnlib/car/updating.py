"""Single updates of a training run, opened up."""

from typing import NamedTuple

import numpy as np

from nnlib.car.brains import Brain
from nnlib.car.dqn import LEARNING_STARTS
from nnlib.car.explanation import activations
from nnlib.car.settings import Settings
from nnlib.car.training import Learner, checkpoint_steps
from nnlib.progress import Progress, unwatched


class Update(NamedTuple):
    """Each array has a row for each memory in the batch."""

    step: int  # the training step that made it, counted from 1
    states: np.ndarray  # [batch, inputs]
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    dones: np.ndarray
    next_values: np.ndarray  # by the target network; 0 where the episode ended
    targets: np.ndarray
    before: np.ndarray  # [batch, 3]: the Q-values
    after: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        return self.targets - self.before[np.arange(len(self.actions)), self.actions]


def updates(
    settings: Settings | None = None,
    sand: np.ndarray | None = None,
    *,
    start: Brain | None = None,
    progress: Progress = unwatched,
) -> list[Update]:
    """The last update before each checkpoint of `train` with these arguments. It trains again."""
    settings = settings or Settings()
    learner, every = Learner(settings, sand, start), settings.learn_every
    steps = np.unique((checkpoint_steps(settings) - 1) // every * every + 1).tolist()
    return [_update_at(step, learner, progress) for step in steps if step >= LEARNING_STARTS]


def _update_at(step: int, learner: Learner, progress: Progress) -> Update:
    agent, replay = learner.agent, learner.replay
    learner.go_to(step - 1, progress)
    before = learner.brain(agent.online.parameters)
    learner.go_to(step, progress)
    after, target = learner.brain(agent.online.parameters), learner.brain(agent.target.parameters)

    rows = replay.batch
    states, next_states, dones = (
        replay.states[rows],
        replay.next_states[rows],
        replay.dones[rows] > 0,
    )
    best = activations(before if learner.recipe.double else target, next_states)[-1].argmax(axis=1)
    next_values = activations(target, next_states)[-1][np.arange(len(rows)), best]
    return Update(
        step=step,
        states=states,
        actions=replay.actions[rows],
        rewards=replay.rewards[rows],
        next_states=next_states,
        dones=dones,
        next_values=np.where(dones, 0, next_values),
        targets=replay.td_targets.copy(),
        before=activations(before, states)[-1],
        after=activations(after, states)[-1],
    )

"""The numbers behind the car's choices."""

from typing import NamedTuple

import numpy as np

from nnlib.car.driving import Drive
from nnlib.car.world import SENSES, senses_with
from nnlib.engine.blueprint import Layer, sizes_of


class Decisions(NamedTuple):
    """One row for each step asked about."""

    states: np.ndarray  # [steps, inputs]
    hidden: np.ndarray  # [steps, hidden neurons of every layer]
    q_values: np.ndarray  # [steps, 3]
    chances: np.ndarray  # [steps, 3]
    actions: np.ndarray
    rewards: np.ndarray
    best_next: np.ndarray  # the highest Q-value in the state that followed; 0 if the episode ended
    targets: np.ndarray  # what learning would move the action's Q-value towards

    @property
    def taken(self) -> np.ndarray:
        """The Q-value of the action taken."""
        return self.q_values[np.arange(len(self.actions)), self.actions]


def activations(layers: list[Layer], states: np.ndarray) -> list[np.ndarray]:
    """Each layer's values [..., neurons] for `states` [..., inputs]. The last are the Q-values."""
    values = [states]
    for weights, biases in layers:
        sums = values[-1] @ weights.T + biases
        values.append(np.maximum(sums, 0) if len(values) < len(layers) else sums)
    return values[1:]


def decisions(drive: Drive, steps: np.ndarray, discount: float) -> Decisions:
    """The choices made after each of `steps` steps."""
    record = drive.record
    states, rewards = record.states[steps], record.rewards[steps]
    values = np.hstack(activations(drive.layers, states))
    next_q = activations(drive.layers, record.states[steps + 1])[-1]
    best_next = np.where(record.dones[steps], 0, next_q.max(axis=1))
    return Decisions(
        states=states,
        hidden=values[:, :-3],
        q_values=values[:, -3:],
        chances=record.chances[steps],
        actions=record.actions[steps],
        rewards=rewards,
        best_next=best_next,
        targets=rewards + discount * best_next,
    )


def policy_map(
    layers: list[Layer], sensor: int, angles: np.ndarray, readings: np.ndarray
) -> np.ndarray:
    """The best action [readings, angles] by one sensor and the goal's angle; the rest read 0."""
    inputs = sizes_of(layers)[0]
    orientation = len(SENSES[senses_with(inputs)].sensors)
    states = np.zeros((len(readings), len(angles), inputs))
    states[..., sensor] = readings[:, None]
    states[..., orientation], states[..., orientation + 1] = angles / 180, -angles / 180
    return activations(layers, states)[-1].argmax(axis=-1)

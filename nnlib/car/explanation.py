"""The numbers behind the car's choices."""

from typing import NamedTuple

import numpy as np

from nnlib.car.driving import Drive
from nnlib.car.world import GOAL_RADIUS, GOALS, HEIGHT, MARGIN, SENSES, WIDTH, senses_with
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.supervised import evaluate, one_frame
from nnlib.wording import count

_GOOD_TRIPS, _LITTLE_SAND = 20, 0.05


class Decisions(NamedTuple):
    """One row for each step asked about."""

    states: np.ndarray  # [steps, inputs]
    hidden: np.ndarray  # [steps, hidden neurons of every layer]
    q_values: np.ndarray  # [steps, 3]
    chances: np.ndarray  # [steps, 3]
    actions: np.ndarray
    rewards: np.ndarray
    best_next: np.ndarray  # the highest Q-value in the state that followed
    targets: np.ndarray  # what learning would move the action's Q-value towards

    @property
    def taken(self) -> np.ndarray:
        """The Q-value of the action taken."""
        return self.q_values[np.arange(len(self.actions)), self.actions]


def decisions(drive: Drive, steps: np.ndarray, discount: float) -> Decisions:
    """The choices made after each of `steps` steps."""
    record, brain = drive.record, one_frame(drive.layers)
    sizes = sizes_of(drive.layers)
    neurons = np.array(
        [(layer, at) for layer in range(1, len(sizes)) for at in range(sizes[layer])]
    )
    values = evaluate(brain, "relu", record.states[steps], neurons)[0].T
    best_next = evaluate(brain, "relu", record.states[steps + 1])[0].max(axis=0)
    return Decisions(
        states=record.states[steps],
        hidden=values[:, :-3],
        q_values=values[:, -3:],
        chances=record.chances[steps],
        actions=record.actions[steps],
        rewards=record.rewards[steps],
        best_next=best_next,
        targets=record.rewards[steps] + discount * best_next,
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
    q_values = evaluate(one_frame(layers), "relu", states.reshape(-1, inputs))[0]
    return q_values.argmax(axis=0).reshape(states.shape[:2])


def trouble_with(drive: Drive, sand: np.ndarray, trained_here: bool = True) -> str:
    """Why a test drive went badly, or nothing if it went well."""
    if drive.trips >= _GOOD_TRIPS and drive.sand_share < _LITTLE_SAND:
        return ""
    result = f"{count(drive.trips, 'trip')}, with {drive.sand_share:.0%} of the time on sand"
    if not has_clear_route(sand):
        return (
            f"No route between the goals avoids sand, so the car must crawl or give up: {result}."
        )
    if not trained_here:
        return f"This brain is not learning here: {result}. Under World, let it go on learning."
    if drive.trips >= _GOOD_TRIPS:
        return (
            f"It cuts through sand: {result}. Try more steps or penalty, or the recipe for walls."
        )
    return f"It has not learnt this map: {result}. Try more steps, another rate or recipe."


def has_clear_route(sand: np.ndarray) -> bool:
    from scipy import ndimage

    regions, _ = ndimage.label(~sand[MARGIN:-MARGIN, MARGIN:-MARGIN])
    y, x = np.ogrid[MARGIN : HEIGHT - MARGIN, MARGIN : WIDTH - MARGIN]
    first, second = (
        regions[(x - goal[0]) ** 2 + (y - goal[1]) ** 2 < GOAL_RADIUS**2] for goal in GOALS
    )
    return bool(np.intersect1d(first, second).any())

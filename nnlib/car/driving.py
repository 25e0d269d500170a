"""Driving with learning off, and every step recorded."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnlib.car.frozen import Frozen, freeze, think
from nnlib.car.policy import action_chances, sample, seeded_rng
from nnlib.car.settings import Settings
from nnlib.car.world import SENSES, Senses, World, move, sense, senses_with
from nnlib.engine.blueprint import Layer
from nnlib.engine.compiler import kernel
from nnlib.engine.simd.vectors import flush_tiny_numbers


class Record(NamedTuple):
    """Row t describes the car after t steps, and the step that it takes next."""

    cars: np.ndarray  # [steps + 1, 4]: x, y, heading in radians, goal
    states: np.ndarray  # [steps + 1, inputs]
    chances: np.ndarray  # [steps, 3]
    actions: np.ndarray  # [steps]
    rewards: np.ndarray
    on_sand: np.ndarray
    arrived: np.ndarray
    dones: np.ndarray


@dataclass(frozen=True, eq=False)
class Drive:
    layers: list[Layer]
    record: Record

    @property
    def senses(self) -> Senses:
        return SENSES[senses_with(self.record.states.shape[1])]

    @property
    def path(self) -> np.ndarray:
        return self.record.cars[:, :2]

    @property
    def trips(self) -> int:
        return int(self.record.arrived.sum())

    @property
    def sand_share(self) -> float:
        return float(self.record.on_sand.mean())


def record_drive(
    layers: list[Layer], world: World, settings: Settings, start: tuple, steps: int
) -> Drive:
    """`settings` gives the action rule and its seed."""
    inputs = layers[0].weights.shape[1]
    record = Record(
        cars=np.empty((steps + 1, 4)),
        states=np.empty((steps + 1, inputs), np.float32),
        chances=np.empty((steps, 3), np.float32),
        actions=np.empty(steps, np.uint8),
        rewards=np.empty(steps, np.float32),
        on_sand=np.empty(steps, bool),
        arrived=np.empty(steps, bool),
        dones=np.empty(steps, bool),
    )
    record.cars[0] = start
    temperature = np.inf if settings.policy == "argmax" else float(settings.temperature)
    _drive(world, freeze(layers), temperature, seeded_rng(settings.seed), record)
    return Drive(layers, record)


@kernel
def _drive(
    world: World, brain: Frozen, temperature: float, rng: np.ndarray, record: Record
) -> None:
    was_flushing = flush_tiny_numbers(True)
    sense(world, record.cars[0], record.states[0])
    for step in range(len(record.actions)):
        chances = action_chances(think(brain, record.states[step]), temperature)
        action = sample(chances, rng)
        car = record.cars[step + 1]
        for part in range(4):
            car[part] = record.cars[step, part]
        outcome = move(world, car, action)
        record.rewards[step], record.on_sand[step] = outcome.reward, outcome.on_sand
        record.arrived[step], record.dones[step] = outcome.arrived, outcome.done
        sense(world, car, record.states[step + 1])
        record.actions[step] = action
        record.chances[step, 0], record.chances[step, 1], record.chances[step, 2] = chances
    flush_tiny_numbers(was_flushing)

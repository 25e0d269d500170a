"""The car's world as a Gymnasium environment. It needs the `gym` extra."""

from typing import Any

import gymnasium
import numpy as np

from nnlib.car import world
from nnlib.car.maps import sand_map
from nnlib.car.settings import Settings
from nnlib.car.training import world_for
from nnlib.engine.compiler import kernel
from nnlib.errors import InputError

_move, _sense = kernel(world.move), kernel(world.sense)


class CarEnv(gymnasium.Env):
    """`settings` gives the map, senses and rewards. Only the goal reward ever ends an episode."""

    def __init__(self, settings: Settings | None = None, sand: np.ndarray | None = None) -> None:
        settings = settings or Settings()
        sand = sand_map(settings.map, settings.drawing) if sand is None else sand
        senses = world.SENSES[settings.senses]
        self._world = world_for(settings, sand, senses.inputs)
        self._car = np.array(world.TEST_START)
        reach = 2 if senses.knows_position else 1
        self.observation_space = gymnasium.spaces.Box(-reach, reach, (senses.inputs,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(len(world.ACTIONS))
        self._state = np.empty(senses.inputs, np.float32)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self._car[:] = world.TEST_START
        return self._observe(), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        if not 0 <= action < len(world.ACTIONS):
            raise InputError("The action must be 0 (straight), 1 (left) or 2 (right).")
        reward, on_sand, arrived, done = _move(self._world, self._car, int(action))
        return self._observe(), reward, done, False, {"on_sand": on_sand, "arrived": arrived}

    def _observe(self) -> np.ndarray:
        _sense(self._world, self._car, self._state)
        return self._state.copy()

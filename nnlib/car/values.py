"""What a brain expects to earn from each place on the map, and which way it would go."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.car.world import HEIGHT, MARGIN, TURNS, WIDTH, World, sense
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.compiler import kernel
from nnlib.engine.supervised import evaluate

HEADINGS = np.arange(0, 2 * np.pi, TURNS[1])  # a turn apart
_TURNED = np.sign(TURNS).astype(int)  # how each action moves along them
PLACES = np.stack(  # [rows, columns, 2], from the bottom left
    np.meshgrid(np.linspace(MARGIN, WIDTH - MARGIN, 21), np.linspace(MARGIN, HEIGHT - MARGIN, 16)),
    axis=-1,
)


class ValueMaps(NamedTuple):
    """[brains, rows, columns] at `PLACES`."""

    values: np.ndarray  # the highest Q-value over every heading and action
    directions: np.ndarray  # in radians: where it steers to from that heading, turning on the spot


def value_maps(brains: Sequence[list[Layer]], world: World, goal: int) -> ValueMaps:
    """For brains of one shape, on the way to one of the two goals."""
    cars = np.empty((*PLACES.shape[:2], len(HEADINGS), 4))
    cars[..., :2], cars[..., 2], cars[..., 3] = PLACES[:, :, None], HEADINGS, goal
    states = np.empty((cars.size // 4, sizes_of(brains[0])[0]), np.float32)
    _sense_each(world, cars.reshape(-1, 4), states)

    stack = [Layer(*map(np.stack, zip(*each, strict=True))) for each in zip(*brains, strict=True)]
    q_values = evaluate(stack, "relu", states).swapaxes(0, 1).reshape(3, -1, len(HEADINGS))
    by_heading, turns = q_values.max(axis=0), _TURNED[q_values.argmax(axis=0)]
    facing, each = by_heading.argmax(axis=1), np.arange(len(turns))
    for _ in range(len(HEADINGS) // 2):
        facing = (facing + turns[each, facing]) % len(HEADINGS)
    shape = len(brains), *PLACES.shape[:2]
    return ValueMaps(by_heading.max(axis=1).reshape(shape), HEADINGS[facing].reshape(shape))


@kernel
def _sense_each(world: World, cars: np.ndarray, states: np.ndarray) -> None:
    for row in range(len(cars)):
        sense(world, cars[row], states[row])

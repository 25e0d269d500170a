"""The car's world.

Map      800 x 600, y up. Sand is a boolean array indexed [y, x].
State    Each sensor's share of sand, then orientation and minus orientation. Orientation is the
         angle from the heading to the goal over 180 degrees, negative with the goal on the left.
         A sensor within 10 px of an edge, or beyond it, reads 1.
Actions  0 straight, 1 left 20 degrees, 2 right 20 degrees; then 6 px forward, or 1 px on sand.
Rewards  A penalty on sand or at an edge. Otherwise the course gives +0.1 for getting nearer the
         goal and -0.2 if not; the progress reward is 0.2 x (px gained / 6) - 0.05. The
         goal reward is 0, and 1 for the step that arrives.
Goals    Within 100 px of the goal is one trip, and the goal flips to the opposite corner.
         Under the goal reward that ends an episode: no later reward counts. Nothing else does.
"""

import math
from typing import NamedTuple

import numpy as np

from nnlib.engine.compiler import kernel, routine
from nnlib.errors import InputError

WIDTH, HEIGHT, MARGIN = 800, 600, 10
GOALS, GOAL_RADIUS = ((20.0, 580.0), (780.0, 20.0)), 100
ACTIONS = ("straight", "left", "right")
TURNS = (0.0, math.radians(20), -math.radians(20))
SPEED, SAND_SPEED = 6.0, 1.0
SENSOR_REACH = 10  # half the side of a sensor's window

X, Y, HEADING, GOAL = range(4)  # a car is an array of these four
TEST_START = (700.0, 60.0, math.pi, 0.0)
COURSE_START = (WIDTH / 2, HEIGHT / 2, 0.0, 0.0)

REWARDS = {
    "progress": "In proportion to progress",
    "course": "Nearer or not",
    "goal": "Only on arrival",
}
PROGRESS_REWARD, COURSE_REWARD, GOAL_REWARD = range(len(REWARDS))


class Senses(NamedTuple):
    label: str
    sensors: tuple[tuple[int, int], ...]  # degrees to the left, and px away
    knows_position: bool = False  # adds x, y and the heading, as seen from the goal

    @property
    def names(self) -> tuple[str, ...]:
        """Of the inputs, in order."""
        sensors = []
        for turn, away in self.sensors:
            side = f"{'left' if turn > 0 else 'right'} {abs(turn)}°" if turn else "ahead"
            sensors.append(f"far {side}" if away > 30 else side)
        position = ("x", "y", "heading x", "heading y") if self.knows_position else ()
        return (*sensors, "orientation", "-orientation", *position)

    @property
    def labels(self) -> tuple[str, ...]:
        """The inputs in plain words."""
        sand = [f"sand {name}" for name in self.names[: len(self.sensors)]]
        place = ("place x", "place y", "heading x", "heading y")
        return (*sand, "goal to the right", "goal to the left", *place)[: self.inputs]

    @property
    def inputs(self) -> int:
        return len(self.names)

    @property
    def offsets(self) -> np.ndarray:
        """[sensors, 2]: px ahead, and px to the left."""
        degrees, distances = np.transpose(self.sensors)
        directions = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return np.column_stack(directions) * distances[:, None]


_NEAR = ((0, 30), (30, 30), (-30, 30))
_FAR = (*_NEAR, (70, 30), (-70, 30), (0, 60), (25, 60), (-25, 60))
SENSES = {
    "near": Senses("3 sensors", _NEAR),
    "far": Senses("8 sensors", _FAR),
    "position": Senses("8 sensors and position", _FAR, knows_position=True),
}


def senses_with(inputs: int) -> str:
    """The name of the senses that give a brain this many inputs."""
    for name, senses in SENSES.items():
        if senses.inputs == inputs:
            return name
    allowed = " or ".join(str(senses.inputs) for senses in SENSES.values())
    raise InputError(f"The brain has the wrong shape: it takes {inputs} inputs, not {allowed}.")


class World(NamedTuple):
    sand_before: np.ndarray  # [y, x]: the sand below and left of that corner, for quick sums
    sensors: np.ndarray  # [sensors, 2]: px ahead, px to the left
    knows_position: bool
    reward: int  # its place in REWARDS
    sand_penalty: float
    edge_penalty: float


class Outcome(NamedTuple):
    reward: float
    on_sand: bool
    arrived: bool
    done: bool  # the episode ended


def build(
    sand: np.ndarray, senses: str, reward: str, sand_penalty: float, edge_penalty: float
) -> World:
    sand = np.asarray(sand)
    if sand.shape != (HEIGHT, WIDTH) or sand.dtype != bool:
        raise InputError(f"Sand must be a boolean array of {HEIGHT} rows and {WIDTH} columns.")
    sand_before = np.empty((HEIGHT + 1, WIDTH + 1), np.uint16)
    _add_up(sand.copy(), sand_before)
    return World(
        sand_before,
        SENSES[senses].offsets,
        SENSES[senses].knows_position,
        list(REWARDS).index(reward),
        float(sand_penalty),
        float(edge_penalty),
    )


@kernel
def _add_up(sand: np.ndarray, before: np.ndarray) -> None:
    """The sums wrap round at 65,536, which does not disturb their small differences."""
    for x in range(WIDTH + 1):
        before[0, x] = 0
    for y in range(HEIGHT):
        in_row = before[y + 1, 0] = 0
        for x in range(WIDTH):
            in_row += sand[y, x]
            before[y + 1, x + 1] = before[y, x + 1] + in_row


@routine
def sand_in(world: World, left: int, bottom: int, side: int) -> int:
    before, right, top = world.sand_before, left + side, bottom + side
    inside = before[top, right] - before[top, left] - before[bottom, right] + before[bottom, left]
    return inside & 0xFFFF


@routine
def sense(world: World, car: np.ndarray, state: np.ndarray) -> None:
    """Write what the car perceives into `state`."""
    cos, sin = math.cos(car[HEADING]), math.sin(car[HEADING])
    count = len(world.sensors)
    for index in range(count):
        ahead, left = world.sensors[index, 0], world.sensors[index, 1]
        x, y = car[X] + ahead * cos - left * sin, car[Y] + ahead * sin + left * cos
        state[index] = 1
        if MARGIN <= x <= WIDTH - MARGIN and MARGIN <= y <= HEIGHT - MARGIN:
            side = 2 * SENSOR_REACH
            state[index] = (
                sand_in(world, int(x) - SENSOR_REACH, int(y) - SENSOR_REACH, side) / side**2
            )

    goal_x, goal_y = GOALS[int(car[GOAL])]
    across, up = goal_x - car[X], goal_y - car[Y]
    orientation = math.atan2(across * sin - up * cos, across * cos + up * sin) / math.pi
    state[count], state[count + 1] = orientation, -orientation
    if world.knows_position:
        facing = 1.0 if car[GOAL] == 0 else -1.0  # the return trip sees the map turned round
        state[count + 2] = facing * (car[X] - WIDTH / 2) / 200
        state[count + 3] = facing * (car[Y] - HEIGHT / 2) / 200
        state[count + 4], state[count + 5] = facing * cos, facing * sin


@routine
def move(world: World, car: np.ndarray, action: int) -> Outcome:
    """Turn, drive one step and judge it."""
    goal_x, goal_y = GOALS[int(car[GOAL])]
    before = math.sqrt((goal_x - car[X]) ** 2 + (goal_y - car[Y]) ** 2)
    speed = SAND_SPEED if sand_in(world, int(car[X]), int(car[Y]), 1) else SPEED
    car[HEADING] += TURNS[action]
    x, y = car[X] + speed * math.cos(car[HEADING]), car[Y] + speed * math.sin(car[HEADING])
    car[X] = MARGIN if x < MARGIN else WIDTH - MARGIN if x > WIDTH - MARGIN else x
    car[Y] = MARGIN if y < MARGIN else HEIGHT - MARGIN if y > HEIGHT - MARGIN else y
    after = math.sqrt((goal_x - car[X]) ** 2 + (goal_y - car[Y]) ** 2)

    on_sand = sand_in(world, int(car[X]), int(car[Y]), 1) > 0
    arrived = after < GOAL_RADIUS
    done = arrived and world.reward == GOAL_REWARD
    if done:
        reward = 1.0
    elif car[X] != x or car[Y] != y:
        reward = -world.edge_penalty
    elif on_sand:
        reward = -world.sand_penalty
    elif world.reward == GOAL_REWARD:
        reward = 0.0
    elif world.reward == COURSE_REWARD:
        reward = 0.1 if after < before else -0.2
    else:
        reward = 0.2 * (before - after) / SPEED - 0.05
    if arrived:
        car[GOAL] = 1 - car[GOAL]
    return Outcome(reward, on_sand, arrived, done)

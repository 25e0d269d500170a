"""A car learns by deep Q-learning to shuttle between two corners and keep off the sand.

Expect what the page gives with another seed, since the random numbers here are other ones.
Left out: keeping the best brain, and earlier checkpoints. This tests the last brain, so now and
then it makes far fewer trips than the page.
"""

import base64
import copy
import math
import zlib
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

SEED = 0
STEPS = 3_000
HIDDEN = (30,)
LEARNING_RATE = 0.01
RATE_FADES = True
DISCOUNT = 0.95
BATCH_SIZE = 64
REPLAY_SIZE = 100_000
LEARN_EVERY = 2  # steps between updates
TARGET_EVERY = 20  # updates between copies to the target network
DOUBLE = True
POLICY = "epsilon"  # or "softmax" or "argmax"
EPSILON = 0.2
TEMPERATURE = 1_000  # multiplies the Q-values before softmax, so higher is surer
RESTART_EVERY = 100  # 0 is never
SENSES = "near"  # or "far" or "position"
REWARD = "progress"  # or "course", or "goal", which pays only on arrival
SAND_PENALTY = 1
EDGE_PENALTY = 1

# Packed arrays, which a download from the page fills in.
TRAINING_MAPS = [""]  # learnt one after another; "" is open ground
TEST_MAP = ""
START_WEIGHTS = ""  # a loaded brain; "" is a new one

WIDTH, HEIGHT, MARGIN = 800, 600, 10
GOALS = (20, 580), (780, 20)
TURNS = 0, 20, -20  # degrees for each action: straight, left, right
SENSORS = [(0, 30), (30, 30), (-30, 30)]  # degrees to the left, and px away
if SENSES != "near":
    SENSORS += [(70, 30), (-70, 30), (0, 60), (25, 60), (-25, 60)]


class Car:
    """The world: a car on sand[y, x], with y up."""

    def __init__(self, sand: np.ndarray, x: float, y: float, heading: float, goal: int = 0) -> None:
        self.sand, self.x, self.y, self.heading, self.goal = sand, x, y, heading, goal

    def on_sand(self) -> bool:
        return bool(self.sand[int(self.y), int(self.x)])

    def observe(self) -> Tensor:
        """The share of sand round each sensor, then the angle to the goal and its negative."""
        state = []
        for degrees, away in SENSORS:
            angle = self.heading + math.radians(degrees)
            x, y = self.x + away * math.cos(angle), self.y + away * math.sin(angle)
            window = self.sand[int(y) - 10 : int(y) + 10, int(x) - 10 : int(x) + 10]
            inside = MARGIN <= x <= WIDTH - MARGIN and MARGIN <= y <= HEIGHT - MARGIN
            state.append(window.mean() if inside else 1)
        bearing = math.atan2(GOALS[self.goal][1] - self.y, GOALS[self.goal][0] - self.x)
        orientation = math.remainder(self.heading - bearing, math.tau) / math.pi
        state += [orientation, -orientation]
        if SENSES == "position":  # the return trip sees the map turned round
            place = [(self.x - WIDTH / 2) / 200, (self.y - HEIGHT / 2) / 200]
            place += [math.cos(self.heading), math.sin(self.heading)]
            state += place if self.goal == 0 else [-each for each in place]
        return torch.tensor(state, dtype=torch.float32)

    def step(self, action: int) -> tuple[float, bool]:
        """Turn and move. Gives the reward, and whether that finished a trip."""
        before = math.dist((self.x, self.y), GOALS[self.goal])
        speed = 1 if self.on_sand() else 6
        self.heading += math.radians(TURNS[action])
        x, y = self.x + speed * math.cos(self.heading), self.y + speed * math.sin(self.heading)
        self.x, self.y = min(max(x, MARGIN), WIDTH - MARGIN), min(max(y, MARGIN), HEIGHT - MARGIN)
        after = math.dist((self.x, self.y), GOALS[self.goal])
        if arrived := after < 100:
            self.goal = 1 - self.goal

        if arrived and REWARD == "goal":
            return 1, arrived
        if (self.x, self.y) != (x, y):
            return -EDGE_PENALTY, arrived
        if self.on_sand():
            return -SAND_PENALTY, arrived
        if REWARD == "course":
            return (0.1 if after < before else -0.2), arrived
        return (0 if REWARD == "goal" else 0.2 * (before - after) / 6 - 0.05), arrived

    def restart(self, rng: np.random.Generator) -> None:
        """Somewhere new, and off the sand if a few tries allow."""
        for _ in range(20):
            self.x = rng.uniform(MARGIN, WIDTH - MARGIN)
            self.y = rng.uniform(MARGIN, HEIGHT - MARGIN)
            if not self.on_sand():
                break
        self.heading, self.goal = rng.uniform(0, math.tau), int(rng.integers(2))


class QNetwork(nn.Module):
    """From what the car senses to a Q-value for each action: straight, left, right."""

    def __init__(self, sizes: list[int]) -> None:
        super().__init__()
        for number, (inputs, outputs) in enumerate(pairwise(sizes), start=1):
            self.add_module(f"fc{number}", nn.Linear(inputs, outputs))

    def forward(self, state: Tensor) -> Tensor:
        *hidden_layers, output_layer = self.children()
        for layer in hidden_layers:
            state = torch.relu(layer(state))
        return output_layer(state)


@torch.no_grad()
def act(network: QNetwork, state: Tensor, greedy: bool, rng: np.random.Generator) -> int:
    if greedy:
        return int(network(state).argmax())
    return rng.choice(3, p=torch.softmax(TEMPERATURE * network(state).double(), dim=0).numpy())


def td_loss(online: QNetwork, target: QNetwork, batch: list[Tensor]) -> Tensor:
    """How far each Q(state, action) is from reward + discount x Q(next state, best action)."""
    states, actions, rewards, next_states, dones = batch
    rows = torch.arange(len(actions))
    with torch.no_grad():
        # Double DQN: the online network picks the next action, and the target network values it.
        best_next = (online if DOUBLE else target)(next_states).argmax(dim=1)
        td_target = rewards + DISCOUNT * (1 - dones) * target(next_states)[rows, best_next]
    return nn.functional.smooth_l1_loss(online(states)[rows, actions], td_target)


def train(online: QNetwork, sand: np.ndarray, rng: np.random.Generator) -> None:
    target = copy.deepcopy(online)
    optimizer = torch.optim.Adam(online.parameters(), LEARNING_RATE, fused=True)
    car = Car(sand, WIDTH / 2, HEIGHT / 2, heading=0)
    states, next_states = torch.zeros(2, REPLAY_SIZE, len(car.observe()))
    actions, (rewards, dones) = torch.zeros(REPLAY_SIZE).long(), torch.zeros(2, REPLAY_SIZE)

    for step in range(STEPS):
        if RESTART_EVERY and step % RESTART_EVERY == 0:
            car.restart(rng)

        # Act: at random with chance epsilon, which fades to a twentieth by halfway.
        state = car.observe()
        epsilon = np.interp(step, [0, STEPS / 2], [EPSILON, EPSILON / 20])
        if rng.random() < (epsilon if POLICY == "epsilon" else 0):
            action = int(rng.integers(3))
        else:
            action = act(online, state, greedy=POLICY != "softmax", rng=rng)
        reward, arrived = car.step(action)

        # Remember the transition. A full replay memory overwrites its oldest.
        slot = step % REPLAY_SIZE
        states[slot], actions[slot], rewards[slot] = state, action, reward
        next_states[slot], dones[slot] = car.observe(), arrived and REWARD == "goal"

        # Learn from a random batch of transitions, from the 100th step on.
        if step + 1 >= 100 and step % LEARN_EVERY == 0:
            if step % (LEARN_EVERY * TARGET_EVERY) == 0:
                target.load_state_dict(online.state_dict())
            if RATE_FADES:
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - 0.95 * step / STEPS)
            rows = torch.tensor(rng.integers(min(step + 1, REPLAY_SIZE), size=BATCH_SIZE))
            batch = [part[rows] for part in (states, actions, rewards, next_states, dones)]
            optimizer.zero_grad()
            td_loss(online, target, batch).backward()
            optimizer.step()


def drive(network: QNetwork, sand: np.ndarray, rng: np.random.Generator, steps: int = 5_000) -> str:
    """The test drive, with learning off."""
    car, trips, on_sand = Car(sand, 700, 60, heading=math.pi), 0, 0
    for _ in range(steps):
        _, arrived = car.step(act(network, car.observe(), greedy=POLICY == "argmax", rng=rng))
        trips, on_sand = trips + arrived, on_sand + car.on_sand()
    return f"Trips: {trips}. On sand: {on_sand / steps:.1%}."


def unpack(text: str, dtype: type) -> np.ndarray:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype)


def sand_map(text: str) -> np.ndarray:
    return unpack(text, bool).reshape(HEIGHT, WIDTH) if text else np.zeros((HEIGHT, WIDTH), bool)


if __name__ == "__main__":
    torch.set_num_threads(1)  # more only slow so small a network
    torch.manual_seed(SEED)
    rng = np.random.default_rng(SEED)
    brain = QNetwork([len(SENSORS) + (6 if SENSES == "position" else 2), *HIDDEN, 3])
    for weight, bias in (layer.parameters() for layer in brain.children()):
        nn.init.xavier_normal_(weight)
        nn.init.constant_(bias, 0.01)
    if START_WEIGHTS:
        weights = torch.tensor(unpack(START_WEIGHTS, np.float32))
        nn.utils.vector_to_parameters(weights, brain.parameters())

    for training_map in TRAINING_MAPS:
        train(brain, sand_map(training_map), rng)
    print(drive(brain, sand_map(TEST_MAP), rng))

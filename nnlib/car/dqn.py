"""Deep Q-learning, compiled. Every recipe is a setting of this one loop."""

import math
from typing import NamedTuple

import numpy as np

from nnlib.car.policy import action_chances, best_action, pick, roll
from nnlib.car.world import GOAL, HEADING, HEIGHT, MARGIN, WIDTH, World, X, Y, move, sand_in, sense
from nnlib.engine.compiler import kernel, routine
from nnlib.engine.losses import SMOOTH_L1, set_deltas
from nnlib.engine.network import Network
from nnlib.engine.optimizers import Optimizer, update
from nnlib.engine.passes import backward, copy_columns, forward
from nnlib.engine.simd.vectors import flush_tiny_numbers

FIRST_LESSON = 100  # learning starts once the replay memory holds this many steps
FADED = 0.05  # the share of the learning rate, and of epsilon, left after fading
VISIT_CELL = 10  # px


class Recipe(NamedTuple):
    steps: int
    learning_rate: float
    rate_fades: bool
    discount: float
    learn_every: int
    target_every: int  # updates between copies to the target network; 1 is the same as having none
    double: bool
    epsilon: float
    temperature: float
    restart_every: int  # 0 for never


class Agent(NamedTuple):
    actor: Network  # the online network's parameters, for one state at a time
    online: Network
    target: Network
    optimizer: Optimizer
    dice: np.ndarray


class Replay(NamedTuple):
    states: np.ndarray  # [size, inputs]
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    batch: np.ndarray  # [batch]: the rows being learnt from
    targets: np.ndarray  # [3, batch]: what their Q-values should be


class Log(NamedTuple):
    rewards: np.ndarray  # [steps]
    losses: np.ndarray  # [steps]: NaN where there was no update
    visits: np.ndarray  # [rows, columns] of VISIT_CELL
    snapshot_steps: np.ndarray  # [frames], rising
    snapshots: np.ndarray  # [frames, 1, parameters]


@kernel
def practise(
    world: World,
    car: np.ndarray,
    agent: Agent,
    replay: Replay,
    recipe: Recipe,
    log: Log,
    span: tuple,
) -> None:
    """Act, remember and learn, for the steps from span[0] to span[1]."""
    was_flushing = flush_tiny_numbers(True)
    dice, frame = agent.dice, 0
    for step in range(span[0], span[1]):
        done = step / recipe.steps
        if recipe.restart_every and step % recipe.restart_every == 0:
            restart(world, car, dice)

        # Act: now and then at random, otherwise by the Q-values.
        slot = step % len(replay.states)
        sense(world, car, replay.states[slot])
        if roll(dice) < recipe.epsilon * (FADED if done > 0.5 else 1 - 2 * done * (1 - FADED)):
            action = int(3 * roll(dice))
        else:
            action = pick(
                action_chances(agent.actor, replay.states[slot], recipe.temperature), dice
            )

        # Remember the transition, with the reward that this action earned.
        reward = move(world, car, action).reward
        replay.actions[slot], replay.rewards[slot] = action, reward
        sense(world, car, replay.next_states[slot])

        # Learn from a random batch of memories.
        if step + 1 >= FIRST_LESSON and step % recipe.learn_every == 0:
            if step // recipe.learn_every % recipe.target_every == 0:
                copy_columns(agent.target.parameters, agent.online.parameters, 0)
            remembered = step + 1 if step < len(replay.states) else len(replay.states)
            for column in range(len(replay.batch)):
                replay.batch[column] = int(remembered * roll(dice))
            rate = recipe.learning_rate * (1 - done * (1 - FADED) if recipe.rate_fades else 1)
            log.losses[step] = learn(agent, replay, recipe, rate)

        log.rewards[step] = reward
        log.visits[int(car[Y] / VISIT_CELL), int(car[X] / VISIT_CELL)] += 1
        while log.snapshot_steps[frame] <= step:
            frame += 1
        if log.snapshot_steps[frame] == step + 1:
            copy_columns(log.snapshots[frame], agent.online.parameters, 0)
    flush_tiny_numbers(was_flushing)


@routine
def learn(agent: Agent, replay: Replay, recipe: Recipe, rate: float) -> float:
    """Move Q(state, action) towards reward + discount x Q(next state, best action)."""
    online, target, first = agent.online, agent.target, agent.online.first_output
    recall(target, replay.next_states, replay.batch)
    if recipe.double:  # the online network picks the next action, and the target network values it
        recall(online, replay.next_states, replay.batch)
    chooser = online if recipe.double else target
    for column in range(len(replay.batch)):
        future = target.values[first + best_action(chooser, column), column]
        replay.targets[0, column] = replay.rewards[replay.batch[column]] + recipe.discount * future

    recall(online, replay.states, replay.batch)
    loss = 0.0
    for column in range(len(replay.batch)):
        action, wanted = replay.actions[replay.batch[column]], replay.targets[0, column]
        for other in range(3):  # the actions not taken keep their values
            replay.targets[other, column] = online.values[first + other, column]
        replay.targets[action, column] = wanted
        error = abs(online.values[first + action, column] - wanted)
        loss += error - 0.5 if error > 1 else 0.5 * error * error
    set_deltas(online, SMOOTH_L1, replay.targets, 0)
    backward(online)
    update(online, agent.optimizer, rate)
    return loss / len(replay.batch)


@routine
def recall(network: Network, states: np.ndarray, batch: np.ndarray) -> None:
    """Run the network on the remembered states in `batch`."""
    for column in range(len(batch)):
        state = states[batch[column]]
        for index in range(len(state)):
            network.values[index, column] = state[index]
    forward(network)


@routine
def restart(world: World, car: np.ndarray, dice: np.ndarray) -> None:
    """Drop the car at random, off the sand if a few tries allow: it learns little while stuck."""
    for _ in range(20):
        car[X] = MARGIN + roll(dice) * (WIDTH - 2 * MARGIN)
        car[Y] = MARGIN + roll(dice) * (HEIGHT - 2 * MARGIN)
        if not sand_in(world, int(car[X]), int(car[Y]), 1):
            break
    car[HEADING], car[GOAL] = 2 * math.pi * roll(dice), int(2 * roll(dice))

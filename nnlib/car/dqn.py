"""Deep Q-learning, compiled. `reference.py` is the same loop in plain PyTorch."""

import math
from typing import NamedTuple

import numpy as np

from nnlib.car.policy import action_chances, best_action, sample, uniform
from nnlib.car.world import GOAL, HEADING, HEIGHT, MARGIN, WIDTH, World, X, Y, move, sand_in, sense
from nnlib.engine.compiler import kernel, routine
from nnlib.engine.losses import SMOOTH_L1, set_deltas
from nnlib.engine.network import Network
from nnlib.engine.optimizers import Optimizer, update
from nnlib.engine.passes import backward, copy_columns, forward
from nnlib.engine.simd.vectors import block, flush_tiny_numbers

LEARNING_STARTS = 100  # learning starts once the replay memory holds this many steps
FADED = 0.05  # the share of the learning rate, and of epsilon, left after fading
VISIT_CELL = 10  # px


class Recipe(NamedTuple):
    steps: int
    learning_rate: float
    rate_fades: bool
    discount: float
    replay_size: int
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
    rng: np.ndarray


class Replay(NamedTuple):
    states: np.ndarray  # [size, inputs]
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    dones: np.ndarray  # 1 where the episode ended
    batch: np.ndarray  # [batch]: the rows being learnt from
    td_targets: np.ndarray  # [batch]
    wanted: np.ndarray  # [3, batch]: what their Q-values should be


class Log(NamedTuple):
    rewards: np.ndarray  # [steps]
    losses: np.ndarray  # [steps]: NaN where there was no update
    visits: np.ndarray  # [rows, columns] of VISIT_CELL
    checkpoint_steps: np.ndarray  # [checkpoints], rising
    checkpoints: np.ndarray  # [checkpoints, 1, parameters]


@kernel
def train_steps(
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
    rng, checkpoint, state = agent.rng, 0, agent.actor.values[: replay.states.shape[1], 0]
    sense(world, car, state)
    for step in range(span[0], span[1]):
        elapsed = step / recipe.steps
        if recipe.restart_every and step % recipe.restart_every == 0:
            restart(world, car, rng)
            sense(world, car, state)

        # Act: now and then at random, otherwise by the Q-values.
        epsilon = recipe.epsilon * (FADED if elapsed > 0.5 else 1 - 2 * elapsed * (1 - FADED))
        if uniform(rng) < epsilon:
            action = int(3 * uniform(rng))
        else:
            forward(agent.actor)
            action = sample(action_chances(q_values(agent.actor, 0), recipe.temperature), rng)

        # Remember the transition, with the reward that this action earned.
        slot = step % recipe.replay_size
        reward, _, _, done = move(world, car, action)
        replay.actions[slot], replay.rewards[slot], replay.dones[slot] = action, reward, done
        sense(world, car, replay.next_states[slot])
        for index in range(len(state)):
            replay.states[slot, index], state[index] = state[index], replay.next_states[slot, index]

        # Learn from a random batch of transitions.
        if step + 1 >= LEARNING_STARTS and step % recipe.learn_every == 0:
            if step // recipe.learn_every % recipe.target_every == 0:
                copy_columns(agent.target.parameters, agent.online.parameters, 0)
            remembered = step + 1 if step < recipe.replay_size else recipe.replay_size
            for column in range(len(replay.batch)):
                replay.batch[column] = int(remembered * uniform(rng))
            rate = recipe.learning_rate * (1 - elapsed * (1 - FADED) if recipe.rate_fades else 1)
            log.losses[step] = learn(agent, replay, recipe, rate)

        log.rewards[step] = reward
        log.visits[int(car[Y] / VISIT_CELL), int(car[X] / VISIT_CELL)] += 1
        while log.checkpoint_steps[checkpoint] <= step:
            checkpoint += 1
        if log.checkpoint_steps[checkpoint] == step + 1:
            copy_columns(log.checkpoints[checkpoint], agent.online.parameters, 0)
    flush_tiny_numbers(was_flushing)


@routine
def learn(agent: Agent, replay: Replay, recipe: Recipe, rate: float) -> float:
    """Move Q(state, action) towards reward + discount x Q(next state, best action)."""
    online, target, first = agent.online, agent.target, agent.online.first_output
    inputs, size, width = replay.states.shape[1], len(replay.batch), online.values.shape[1]
    recall(target.values, replay.next_states, replay.batch)
    forward(target)
    if recipe.double:  # the online network picks the next action, and the target network values it
        copy_columns(online.values, block(target.values, 0, inputs, width), 0)
        forward(online)
    chooser = online if recipe.double else target
    for column in range(size):
        row = replay.batch[column]
        future = target.values[first + best_action(q_values(chooser, column)), column]
        discount = 0.0 if replay.dones[row] else recipe.discount
        replay.td_targets[column] = replay.rewards[row] + discount * future

    recall(online.values, replay.states, replay.batch)
    forward(online)
    # The actions not taken keep their values.
    copy_columns(replay.wanted, block(online.values, first * width, 3, width), 0)
    loss = 0.0
    for column in range(size):
        action, td_target = replay.actions[replay.batch[column]], replay.td_targets[column]
        replay.wanted[action, column] = td_target
        error = abs(online.values[first + action, column] - td_target)
        loss += error - 0.5 if error > 1 else 0.5 * error * error
    set_deltas(online, SMOOTH_L1, replay.wanted, 0)
    backward(online)
    update(online, agent.optimizer, rate)
    return loss / size


@routine
def recall(values: np.ndarray, states: np.ndarray, batch: np.ndarray) -> None:
    """Make the remembered states in `batch` a network's inputs."""
    for index in range(states.shape[1]):
        for column in range(len(batch)):
            values[index, np.uint64(column)] = states[batch[column], index]


@routine
def q_values(network: Network, column: int) -> tuple:
    values, first = network.values, network.first_output
    return values[first, column], values[first + 1, column], values[first + 2, column]


@routine
def restart(world: World, car: np.ndarray, rng: np.ndarray) -> None:
    """Drop the car at random, off the sand if a few tries allow: it learns little while stuck."""
    for _ in range(20):
        car[X] = MARGIN + uniform(rng) * (WIDTH - 2 * MARGIN)
        car[Y] = MARGIN + uniform(rng) * (HEIGHT - 2 * MARGIN)
        if not sand_in(world, int(car[X]), int(car[Y]), 1):
            break
    car[HEADING], car[GOAL] = 2 * math.pi * uniform(rng), int(2 * uniform(rng))

"""The compiled car against reference.py, and the scripts that are made from it."""

import copy
import re
import subprocess
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest
import torch

from nnlib import car
from nnlib.car import Settings, dqn, export, reference
from nnlib.car.brains import brain_layers
from nnlib.car.gym import CarEnv
from nnlib.car.view import folds
from nnlib.car.view.screen import Ground, Screen, Shown
from nnlib.data import drawing
from nnlib.engine.blueprint import layers_of
from nnlib.engine.starts import starting_layers
from nnlib.ui.work import Done

STROKE = drawing.encode([drawing.Stroke(1, np.array([[0.25, 0.3], [0.6, 0.7]]))])
# Many restarts land near a goal, so episodes end even in a short run.
ARRIVING = car.RECIPES["goal"] | {"steps": 400, "restart_every": 1, "target_every": 9}


def executed(source, name="reference"):
    module = ModuleType(name)
    exec(source, vars(module))
    return module


def network_of(script, layers):
    network = script.QNetwork([layers[0].weights.shape[1], *(len(each.biases) for each in layers)])
    flat = np.concatenate([part.ravel() for layer in layers for part in layer])
    torch.nn.utils.vector_to_parameters(torch.tensor(flat).float(), network.parameters())
    return network


def spy(owner, name, monkeypatch):
    """The list that will hold the arguments and the result of each call."""
    calls, function = [], getattr(owner, name)

    def recorded(*arguments, **options):
        calls.append((arguments, function(*arguments, **options)))
        return calls[-1][1]

    monkeypatch.setattr(owner, name, recorded)
    return calls


class KernelsNumbers:
    """The kernel's stream of random numbers, behind the methods of NumPy's generator."""

    def __init__(self, seed):
        self.state = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])

    def random(self):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 11) / 2**53

    def uniform(self, low, high):
        return low + self.random() * (high - low)

    def integers(self, high, size=None):
        return [self.integers(high) for _ in range(size)] if size else int(high * self.random())

    def choice(self, _, p):
        return int(np.searchsorted(np.cumsum(p)[:-1], self.random(), "right"))


def in_step_with_the_kernel(settings):
    """The kernel spends a random number on a greedy action too."""
    script = executed(export.script(settings))
    act = script.act

    def act_and_spend(network, state, greedy, rng):
        if greedy:
            rng.random()
        return act(network, state, greedy, rng)

    script.act = act_and_spend
    return script, KernelsNumbers(settings.seed)


@pytest.mark.parametrize("reward", ["progress", "course", "goal"])
@pytest.mark.parametrize("senses", ["near", "far", "position"])
def test_the_world_matches_step_for_step(senses, reward):
    settings = Settings(senses=senses, reward=reward, sand_penalty=0.5, edge_penalty=2)
    rng = np.random.default_rng(0)
    sand = car.sand_map() | (rng.random((600, 800)) < 0.05)
    env, plain = CarEnv(settings, sand), executed(export.script(settings)).Car(sand, 700, 60, np.pi)
    state, rewards, trips = env.reset()[0], set(), 0
    for step in range(2_500):
        np.testing.assert_allclose(state, plain.observe(), atol=1e-6)
        homing = 1 if state[-2 if senses != "position" else -6] < 0 else 2
        action = 0 if step % 500 > 350 else homing if rng.random() < 0.7 else rng.integers(3)
        state, earned, done, _, info = env.step(action)
        assert (earned, info["arrived"]) == pytest.approx(plain.step(action), abs=1e-9)
        assert done == (info["arrived"] and reward == "goal")
        assert info["on_sand"] == plain.on_sand()
        rewards, trips = rewards | {earned}, trips + info["arrived"]
    assert {-0.5, -2} < rewards and trips >= 2


@pytest.mark.parametrize(
    "changes",
    [
        {},
        car.RECIPES["course"],
        {"double": False, "learn_every": 1, "hidden": (9, 6), "replay_size": 150, "seed": 1},
        {"learn_every": 1, "target_every": 7, "rate_fades": False, "epsilon": 0.9, "map": "road"},
        {"policy": "argmax", "senses": "position", "restart_every": 20, "batch_size": 5},
        {"policy": "softmax", "temperature": 3, "senses": "far", "discount": 0.5, "learn_every": 3},
        ARRIVING,
    ],
    ids=["tuned", "course", "small replay", "exploring", "argmax", "softmax", "goal"],
)
def test_the_whole_loop_matches_given_the_same_random_numbers(changes, monkeypatch):
    settings = Settings(**{"steps": 400, "learning_rate": 0.001, "keep_best": False} | changes)
    sand, kernel_calls = car.sand_map(settings.map), spy(dqn, "train_steps", monkeypatch)
    run = car.train(settings)
    _, _, agent, _, _, log, _ = kernel_calls[-1][0]

    script, rng = in_step_with_the_kernel(settings)
    moves, updates = spy(script.Car, "step", monkeypatch), spy(script, "td_loss", monkeypatch)
    network = network_of(script, starting_layers(settings.sizes, "xavier", settings.seed))
    script.train(network, sand, rng)

    assert rng.state == agent.rng[0]
    np.testing.assert_allclose(log.rewards, [reward for _, (reward, _) in moves], atol=1e-6)
    losses = [loss.item() for _, loss in updates]
    np.testing.assert_allclose(log.losses[~np.isnan(log.losses)], losses, rtol=1e-3)
    for ours, theirs in zip(run.checkpoints[-1], layers_of(network), strict=True):
        np.testing.assert_allclose(ours.weights, theirs.weights, atol=1e-4)
        np.testing.assert_allclose(ours.biases, theirs.biases, atol=1e-4)


@pytest.mark.parametrize("changes", [{"double": False}, ARRIVING])
def test_an_opened_update_is_the_references(changes, monkeypatch):
    settings = Settings(**{"steps": 400, "learning_rate": 0.001} | changes)
    script, rng = in_step_with_the_kernel(settings)
    seen, td_loss = [], script.td_loss

    def noted(online, target, batch):
        seen.append((copy.deepcopy(online), copy.deepcopy(target), batch))
        return td_loss(online, target, batch)

    script.td_loss = noted
    network = network_of(script, starting_layers(settings.sizes, "xavier", settings.seed))
    script.train(network, car.sand_map(), rng)

    updates = car.updates(settings)
    for update in updates:
        at = (update.step - 101) // settings.learn_every
        before, target, (states, actions, rewards, next_states, dones) = seen[at]
        after = seen[at + 1][0] if at + 1 < len(seen) else network
        best = (before if settings.double else target)(next_states).argmax(1, keepdim=True)
        future = (1 - dones) * target(next_states).gather(1, best)[:, 0]
        wanted = rewards + settings.discount * future
        errors = wanted - before(states).gather(1, actions[:, None])[:, 0]
        theirs = states, actions, rewards, next_states, dones, future, wanted
        for ours, tensor in zip(
            (*update[1:], update.errors),
            (*theirs, before(states), after(states), errors),
            strict=True,
        ):
            np.testing.assert_allclose(ours, tensor.detach(), atol=1e-4)
    assert len(updates) > 5 and any(each.dones.any() for each in updates) == ("reward" in changes)


@pytest.mark.parametrize("changes", [{"policy": "argmax"}, {"temperature": 20}])
def test_the_test_drive_matches(changes, monkeypatch):
    settings = Settings(steps=2_000, **changes)
    ours = car.drive(steps=1_000, settings=settings)
    script, rng = in_step_with_the_kernel(settings)
    moves = spy(script.Car, "step", monkeypatch)
    result = script.drive(network_of(script, ours.layers), car.sand_map(), rng, 1_000)
    assert [action for (_, action), _ in moves] == ours.record.actions.tolist()
    assert result == f"Trips: {ours.trips}. On sand: {ours.sand_share:.1%}."


def test_a_replay_of_one_needs_no_kernel_of_its_own():
    for size in 1, 100:
        car.train(Settings(steps=10, replay_size=size))
    assert len(dqn.train_steps.signatures) == 1


def test_the_reference_learns_to_drive_by_itself():
    command = [sys.executable, reference.__file__]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert int(re.match(r"Trips: (\d+)", printed)[1]) >= 30


def test_importing_the_car_leaves_pytorch_unloaded():
    check = "import sys, nnlib.car.export; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def downloaded(screen, ground, brain, monkeypatch):
    files = {}
    monkeypatch.setattr(folds.showing, "downloads", files.update)
    monkeypatch.setattr(folds.uploads, "weights", lambda *_: None)
    monkeypatch.setattr(folds.uploads, "current", lambda *_: brain and Done(brain, None))
    folds.take_home(SimpleNamespace(screen=screen), Shown(None, Done(None, None), ground))
    return files["car.py"]()


@pytest.mark.parametrize(
    ("new_sand", "loaded", "learnt"),
    [
        ("cope", False, ["first"]),
        ("learn", False, ["first", "test"]),
        ("cope", True, []),
        ("learn", True, ["test"]),
    ],
)
def test_the_download_learns_the_maps_that_the_page_does(new_sand, loaded, learnt, monkeypatch):
    screen = Screen(drawing=STROKE, test_map="road", test_drawing=STROKE, new_sand=new_sand)
    brain = starting_layers([5, 4, 3], "he", 0) if loaded else None
    source = downloaded(screen, Ground("road", "", STROKE), brain, monkeypatch)
    script = executed(source)
    maps = {"first": car.sand_map("dunes", STROKE), "test": car.sand_map("road", STROKE)}
    for packed, name in zip(
        [*script.TRAINING_MAPS, script.TEST_MAP], [*learnt, "test"], strict=True
    ):
        assert (script.sand_map(packed) == maps[name]).all()
    assert bool(script.START_WEIGHTS) == loaded and len(source) < 30_000


def test_a_script_drives_a_loaded_brain_whatever_its_shape(capsys, monkeypatch):
    monkeypatch.setattr(torch, "set_num_threads", lambda _: None)
    brain = brain_layers(car.train(Settings(senses="far", hidden=(12, 8), steps=5_000)).model)
    settings, sand = Settings(policy="argmax"), car.sand_map("dunes", STROKE)
    executed(export.script(settings, sand, start=brain), "__main__")
    ours = car.drive(brain, sand, settings=settings)
    assert capsys.readouterr().out == f"Trips: {ours.trips}. On sand: {ours.sand_share:.1%}.\n"

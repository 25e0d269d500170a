from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
import torch

from nnlib import car
from nnlib.car import Settings, parts
from nnlib.car.diagnosis import better_seed, jam_in, may_be_unlucky, trouble_with
from nnlib.car.experiments import EXPERIMENTS
from nnlib.car.explanation import decisions, policy_map
from nnlib.car.maps import random_map
from nnlib.car.training import world_for
from nnlib.car.values import PLACES, value_maps

GOAL = car.RECIPES["goal"]


class Results(NamedTuple):
    trips: np.ndarray
    sand_share: np.ndarray


def trial(sand=None, **changes):
    settings = Settings(**changes)
    return car.drive(car.train(settings, sand).checkpoints[-1], sand, settings=settings)


@cache
def results_of(settings, random, seeds):
    sand = None if random is None else random_map(random)
    with ThreadPoolExecutor(2) as pool:
        drives = pool.map(lambda seed: trial(sand, **dict(settings) | {"seed": seed}), range(seeds))
        return Results(*np.array([(drive.trips, drive.sand_share) for drive in drives]).T)


def ten_seeds(random=None, **changes):
    return results_of(Settings(**changes), random, 10)


@pytest.mark.parametrize(("name", "fewest"), [("open", 35), ("dunes", 33), ("road", 31)])
def test_every_seed_learns_the_built_in_maps(name, fewest):
    trips, on_sand = ten_seeds(map=name)
    assert trips.min() >= fewest and on_sand.max() < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_learns_a_random_map(seed):
    trips, on_sand = ten_seeds(seed)
    assert trips.min() >= 32 and on_sand.max() < 0.01


def test_the_walls_recipe():
    trips, on_sand = ten_seeds(**car.RECIPES["walls"])
    assert ((trips >= 24) & (on_sand < 0.02)).sum() >= 8


@pytest.mark.parametrize(("name", "fewest"), [("open", 28), ("dunes", 25)])
def test_the_goal_recipe_learns_and_needs_its_discount(name, fewest):
    trips = ten_seeds(**GOAL, map=name).trips
    assert (trips >= fewest).sum() >= 9
    short_sighted = Settings(**GOAL | {"discount": 0}, map=name)
    seeds = 10 if name == "dunes" else 4  # an experiment shares the ten
    assert results_of(short_sighted, None, seeds).trips.mean() <= trips.mean() / 3


def test_value_spreads_back_from_the_goal():
    run = car.train(Settings(**GOAL, map="open"))
    values, directions = value_maps(
        run.checkpoints, world_for(run.settings, car.sand_map("open"), 14), 0
    )
    across, up = np.moveaxis((20, 580) - PLACES, -1, 0)
    away = np.hypot(across, up)
    near, far = (away > 100) & (away < 200), (away > 500) & (away < 700)
    assert values[5][near].mean() > 3 * values[5][far].mean()
    # A straight drive at 6 px a step earns the discount to the power of its steps.
    assert np.abs(values[-1] - 0.99 ** ((away - 100) / 6))[near | far].mean() < 0.1
    assert np.cos(directions[-1] - np.arctan2(up, across))[near | far].mean() > 0.8


def test_each_part_is_taken_out_alone():
    recipes = parts.without_each(Settings())
    assert [recipe.changes() for recipe in recipes.values()] == [
        {},
        {"replay_size": 1},
        {"target_every": 1},
        {"double": False},
        {"epsilon": 0, "restart_every": 0},
        {"discount": 0},
    ]
    course = parts.without_each(Settings(**car.RECIPES["course"]))
    assert list(course) == [parts.WHOLE, "No replay", "No exploration", "Discount 0"]
    curve = parts.learning_curve(Settings(steps=1_000))
    assert (curve[0], curve[-1]) == (trial(steps=10).trips, trial(steps=1_000).trips)


@pytest.mark.parametrize(
    ("without", "said"),
    [
        ([[9, 0], [9, 5], [9, 20]], "Fewer trips"),
        ([[0, 31], [2, 30], [1, 33]], "Slower or less steady"),
        ([[20, 0], [20, 31], [20, 34]], "No clear difference here"),
        ([[20, 36], [20, 35], [20, 36]], "More trips"),
    ],
)
def test_a_part_matters_only_if_luck_does_not_explain_it(without, said):
    assert parts.verdict([[20, 30], [22, 31], [18, 32]], without) == said


def test_a_jam_is_noticed_and_another_seed_is_found():
    settings, sand = (
        Settings(map="road", steps=5_000, keep_best=False, seed=12),
        car.sand_map("road"),
    )
    run, drive = car.train(settings), trial(**dict(settings))
    assert jam_in(drive) and may_be_unlucky(run, drive)
    assert "new seed" in trouble_with(drive, sand, settings)
    seed, trips = better_seed(run, drive, sand)
    assert trial(**dict(settings) | {"seed": seed}).trips == trips >= 32
    for hopeless_or_fine in {"learning_rate": 1}, {"steps": 100}, {}:
        assert not may_be_unlucky(
            car.train(Settings(**hopeless_or_fine)), trial(**hopeless_or_fine)
        )


def test_the_same_seed_gives_the_same_run():
    assert (trial(steps=2_000).path == trial(steps=2_000).path).all()
    assert (trial(steps=2_000).path != trial(steps=2_000, seed=1).path).any()


def test_the_low_ends_of_the_sliders_fail():
    assert trial(steps=10).trips < 10 and trial(learning_rate=1e-6).trips < 10
    assert trial(hidden=(1,)).trips < 30


def test_each_decision_is_explained_by_the_pytorch_model():
    run = car.train()
    drive = car.drive(run.model, settings=Settings(temperature=100))
    chosen = decisions(drive, np.arange(200), 0.9)
    q = run.model(torch.tensor(drive.record.states[:201])).detach()
    np.testing.assert_allclose(chosen.q_values, q[:-1], atol=1e-4)
    np.testing.assert_allclose(chosen.chances, torch.softmax(100 * q[:-1], 1), atol=1e-3)
    np.testing.assert_allclose(
        chosen.targets, chosen.rewards + 0.9 * q[1:].amax(1).numpy(), atol=1e-4
    )
    assert policy_map(drive.layers, 0, np.array([-60, 60]), np.zeros(1)).tolist() == [[1, 2]]


def test_it_copes_with_a_new_map_or_goes_on_learning():
    dunes, naive = car.sand_map("dunes"), car.train(Settings(map="open")).model
    assert car.drive(car.train(Settings(map="road")).model, dunes).trips >= 30
    later = car.train(Settings(), dunes, start=naive)
    assert (later.checkpoints[0][0].weights == naive.fc1.weight.detach().numpy()).all()
    assert car.drive(later.model, dunes).trips >= 33


def test_hopeless_maps_get_an_honest_sentence():
    walled = car.sand_map("open")
    walled[:, 300:420] = True
    for sand in walled, np.ones((600, 800), bool):
        assert "No route" in trouble_with(trial(sand), sand, Settings())
    assert trouble_with(trial(), car.sand_map(), Settings()) == ""
    lost = trial(steps=10), car.sand_map()
    assert "higher discount" in trouble_with(*lost, Settings(reward="goal", discount=0))
    assert "only fill its memory" in trouble_with(*lost, Settings(steps=100))
    assert "not learning here" in trouble_with(*lost, None)


CLAIMS = [
    lambda short_sighted, usual: short_sighted.trips <= usual.trips / 3,
    lambda untargeted, usual: untargeted.trips <= usual.trips - 8,
    lambda forgetful, usual: (
        (forgetful.trips <= usual.trips / 3)
        & (ten_seeds(**EXPERIMENTS[2].changes | {"steps": 20_000}).trips >= 25)
    ),
    lambda tuned, course: tuned.trips > course.trips + 2,
    lambda high, usual: (high.trips < 5) & (usual.trips > 5),
    lambda far_sighted, usual: (
        (far_sighted.trips >= 24)
        & (far_sighted.sand_share < 0.02)
        & ((usual.trips < 24) | (usual.sand_share > 0.02))
    ),
]


@pytest.mark.parametrize(("experiment", "claim"), list(zip(EXPERIMENTS, CLAIMS, strict=True)))
def test_experiments_show_what_they_claim(experiment, claim):
    holds = claim(*(ten_seeds(**changes) for changes in experiment.runs))
    assert holds[0] and holds.sum() >= 8  # the page opens on seed 0

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from nnlib import car
from nnlib.car import Settings
from nnlib.car.experiments import EXPERIMENTS
from nnlib.car.explanation import decisions, policy_map, trouble_with
from nnlib.car.maps import paint


def trial(sand=None, **changes):
    settings = Settings(**changes)
    return car.drive(car.train(settings, sand).checkpoints[-1], sand, settings=settings)


def ten_seeds(sand=None, **changes):
    with ThreadPoolExecutor(2) as pool:
        drives = pool.map(lambda seed: trial(sand, **changes, seed=seed), range(10))
        return np.array([(drive.trips, drive.sand_share) for drive in drives]).T


@pytest.mark.parametrize(("name", "fewest"), [("open", 35), ("dunes", 33), ("road", 31)])
def test_every_seed_learns_the_built_in_maps(name, fewest):
    trips, on_sand = ten_seeds(map=name)
    assert trips.min() >= fewest and on_sand.max() < 0.01


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_learns_a_random_map(seed):
    random, sand = np.random.RandomState(seed), car.sand_map("open")
    for _ in range(7):
        paint(
            sand,
            [(random.uniform(180, 620), random.uniform(100, 500))],
            random.uniform(25, 55),
            True,
        )
    trips, on_sand = ten_seeds(sand)
    assert trips.min() >= 32 and on_sand.max() < 0.01


def test_the_walls_recipe():
    trips, on_sand = ten_seeds(**car.RECIPES["walls"])
    assert ((trips >= 24) & (on_sand < 0.02)).sum() >= 8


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
        assert "No route" in trouble_with(trial(sand), sand)
    assert trouble_with(trial(), car.sand_map()) == ""


CLAIMS = [
    lambda tuned, course: tuned.trips > course.trips + 2,
    lambda unpunished, usual: unpunished.sand_share < 0.01 and unpunished.trips >= usual.trips - 1,
    lambda high, usual: high.trips < 5 < usual.trips,
    lambda greedy, usual: abs(greedy.trips - usual.trips) <= 2,
    lambda far_sighted, usual: (
        far_sighted.trips >= 24
        and far_sighted.sand_share < 0.02
        and (usual.trips < 24 or usual.sand_share > 0.02)
    ),
]


@pytest.mark.parametrize(("experiment", "claim"), list(zip(EXPERIMENTS, CLAIMS, strict=True)))
def test_experiments_show_what_they_claim(experiment, claim):
    assert claim(*(trial(**changes) for changes in experiment.runs))

from itertools import pairwise

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from scipy.spatial import KDTree

from nnlib import car
from nnlib.car.gym import CarEnv
from nnlib.car.maps import paint
from nnlib.data import drawing


def started(sand=None, **changes):
    env = CarEnv(car.Settings(map="open", **changes), sand)
    return env, env.reset()[0]


@pytest.mark.parametrize("senses", ["near", "position"])
def test_the_environment_passes_gymnasiums_checks(senses):
    env, state = started(senses=senses)
    check_env(env, skip_render_check=True)
    assert state in env.observation_space


def test_senses_at_the_start():
    # At (700, 60) facing left, the goal (20, 580) is on the right, and the car's left is down.
    sand = np.random.RandomState(0).rand(600, 800) < 0.4
    windows = [
        sand[y - 10 : y + 10, x - 10 : x + 10].mean() for x, y in [(670, 60), (674, 45), (674, 75)]
    ]
    angle = np.degrees(np.arctan2(520, 680)) / 180
    np.testing.assert_allclose(started(sand)[1], [*windows, angle, -angle], atol=0.03)
    assert started(np.ones((600, 800), bool))[1][:3].tolist() == [1, 1, 1]


def test_the_courses_rewards_and_the_edge():
    env, _ = started(**car.RECIPES["course"])
    rewards = [env.step(action)[1] for action in [0, 1, 1, 1, 1, *[0] * 8]]
    assert (rewards[0], rewards[4], rewards[-1]) == (0.1, -0.2, -1)
    assert env.step(0)[0][:3].tolist() == [1, 1, 1]


def test_sand_slows_the_car():
    for sand, speed in (car.sand_map("open"), 6), (np.ones((600, 800), bool), 1):
        path = car.baselines(sand, 20)["Straight at the goal"].path
        np.testing.assert_allclose(np.linalg.norm(np.diff(path, axis=0), axis=1), speed)


def test_straight_at_the_goal_makes_the_known_37_trips():
    assert car.baselines(car.sand_map("open"))["Straight at the goal"].trips == 37


def test_maps_and_painting():
    assert car.sand_map("dunes")[430, 220] and not car.sand_map("dunes")[220, 430]
    line = drawing.Stroke(1, np.array([[0.25, 0.5], [0.75, 0.5]]))
    gap = drawing.Stroke(drawing.ERASE, np.array([[0.5, 0.5]]))
    sand = car.sand_map("open", drawing.encode([line, gap]))
    assert sand[300, [100, 300, 400, 500]].tolist() == [False, True, False, True]
    assert not car.sand_map("road", drawing.CLEARED).any() and not car.sand_map("open").any()
    with pytest.raises(ValueError, match="600 rows and 800 columns"):
        car.train(sand=np.zeros((800, 600), bool))


def test_paint_reaches_its_radius_from_the_path_even_at_the_edges():
    path, sand = np.array([(-30, 5), (90, 40), (90, 40), (795, 640)]), car.sand_map("open")
    paint(sand, path.tolist(), 16, True)
    dots = np.concatenate([np.linspace(*ends, 2_000) for ends in pairwise(path)])
    pixels = np.stack(np.meshgrid(np.arange(800), np.arange(600)), axis=-1)
    distances, _ = KDTree(dots).query(pixels, distance_upper_bound=17)
    assert sand[distances < 15.99].all() and not sand[distances > 16.01].any()

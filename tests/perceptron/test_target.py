"""Learning From Data, problem 1.4: a hidden target, and the updates over random orders."""

import numpy as np
import pytest

from nnlib import perceptron
from nnlib.data.drawing import CLEARED
from nnlib.errors import InputError
from nnlib.perceptron import Settings, orders, theory
from nnlib.perceptron.view import charts
from nnlib.perceptron.view.scene import scene
from nnlib.perceptron.view.screen import Screen
from nnlib.stage.scene import Labels
from nnlib.ui.state import State
from tests.screens import opened, screen_of


def target(points, coordinates=2, **changes):
    shape = {"target_points": points, "target_coordinates": coordinates}
    start = (0,) * (coordinates + 1)
    return Settings(dataset="target", steps=1_000_000, start=start, **shape, **changes)


@pytest.mark.parametrize(("points", "coordinates"), [(20, 2), (100, 2), (1_000, 2), (1_000, 10)])
def test_the_problems_four_sizes_are_solved(points, coordinates):
    run = perceptron.train(target(points, coordinates))
    dataset, hidden = run.problem.dataset, run.problem.target
    assert dataset.points.shape == (points, coordinates) and set(dataset.labels) == {-1, 1}
    for weights in hidden, run.weights:
        assert (np.sign(dataset.points @ weights[1:] + weights[0]) == dataset.labels).all()
    assert run.updates <= perceptron.outcome(run).bound


def test_more_points_keep_the_target_and_a_new_seed_does_not():
    few, many, other = (
        perceptron.train(each).problem for each in (target(20), target(100), target(20, seed=1))
    )
    assert (few.target == many.target).all() and (few.target != other.target).all()
    assert (few.dataset.points == many.dataset.points[:20]).all()


def test_the_disagreement_is_the_area_between_the_lines():
    run = perceptron.train(target(20))
    grid = np.stack([np.ones((500, 500)), *np.meshgrid(*[np.linspace(-2.9, 2.9, 500)] * 2)], -1)
    area = np.mean((grid @ run.weights > 0) != (grid @ run.problem.target > 0))
    assert area > 0.01 and run.disagreement == pytest.approx(area, abs=0.006)


def test_the_target_is_drawn_where_it_is():
    run = perceptron.train(target(100, seed=4))
    hidden, layers = run.problem.target, scene(run).acts[0].panels[0].layers
    at = next(
        at
        for at, each in enumerate(layers)
        if isinstance(each, Labels) and each.texts == ["target"]
    )
    np.testing.assert_allclose((6 * layers[at - 1].xy - 3) @ hidden[1:], -hidden[0])
    line = next(each for each in charts.boundary(run).data if each["name"] == "target")
    np.testing.assert_allclose(np.column_stack([line["x"], line["y"]])[:2] @ hidden[1:], -hidden[0])


@pytest.mark.parametrize("changes", [{"drawing": CLEARED}, {"points": [(1, 1, 1)]}])
def test_the_viewers_own_points_have_no_target(changes):
    assert perceptron.train(Settings(dataset="target", **changes)).problem.target is None


def test_each_order_matches_the_rule_in_plain_python():
    settings = target(20, seed=2, learning_rate=1)
    dataset, needed = perceptron.train(settings).problem.dataset, []
    inputs = np.column_stack([np.full(20, 100), (100 * dataset.points).round()])  # whole, so exact
    for order in range(100):
        random, weights, updates, before = np.random.default_rng([2, order]), np.zeros(3), 0, -1
        while updates > before:
            before = updates
            for at in random.permutation(20):
                if (inputs[at] @ weights > 0) != (dataset.labels[at] > 0):
                    weights += dataset.labels[at] * inputs[at]
                    updates += 1
        needed.append(updates)
    tried = perceptron.random_orders(settings.replace(steps=1))
    assert tried.updates.tolist() == needed and tried.solved.all() and len(set(needed)) > 5


@pytest.mark.parametrize("updates", [[3] * 100, range(100), [0, 7, 7, 1_234]])
def test_the_histogram_counts_every_order_in_its_own_bar(updates):
    (bars,) = charts.updates_needed(np.array(updates)).data
    inside = np.abs(np.array(updates) - np.array(bars["x"])[:, None]) < bars["width"] / 0.92 / 2
    assert inside.sum(axis=1).tolist() == list(bars["y"]) and sum(bars["y"]) == len(updates)


def test_an_order_that_meets_the_limit_is_not_solved(monkeypatch):
    monkeypatch.setattr(orders, "_WORK", 13 * 60)
    tried = perceptron.random_orders(target(20))
    assert tried.limit == 60 and 0 < tried.solved.sum() < 100


@pytest.mark.parametrize(
    ("changes", "words"), [({"dataset": "xor"}, "No line"), ({"drawing": CLEARED}, "no points")]
)
def test_orders_that_could_never_finish_are_refused(changes, words):
    with pytest.raises(InputError, match=words):
        perceptron.random_orders(Settings(**changes))


def test_the_linear_program_is_solved_once_for_the_same_points(monkeypatch):
    solved, solve = [], theory._satisfy_all
    monkeypatch.setattr(theory, "_satisfy_all", lambda *given: solved.append(1) or solve(*given))
    for seed, rate in (4321, 0.1), (4321, 0.5), (4322, 0.5):
        settings = Settings(dataset="clouds", gap=-1, seed=seed, learning_rate=rate)
        assert perceptron.outcome(perceptron.train(settings)).kind == "no line"
    assert len(solved) == 2


def test_choosing_the_target_allows_the_steps_that_it_needs():
    state = State("perceptron", screen_of("perceptron"), {})
    state.replace(dataset="target")
    assert state.screen.steps == 1_000_000
    state.update(steps=50)
    state.update(target_points=100)
    assert state.screen.steps == 50


def test_the_fold_sums_up_the_orders():
    updates = perceptron.random_orders(Settings(dataset="target")).updates
    app = opened("perceptron", {"dataset": "target"}, "Random orders")
    assert any(f"fewest {updates.min()}," in each.value for each in app.caption)


def test_a_zero_start_stays_zero_with_more_coordinates():
    more = {"target_coordinates": 10}
    assert Screen(dataset="target", start=(0, 0, 0)).after(more).start == (0,) * 11
    assert Screen(dataset="target", start=(0, 1, 0)).after(more).start == (0, 1, 0)

"""What the stage draws and says is true, and each experiment shows what it claims."""

import re

import numpy as np
import pytest
import torch

from nnlib import data, descent
from nnlib.data.drawing import CLEARED
from nnlib.descent import Settings, explanation, hand
from nnlib.descent.experiments import EXPERIMENTS
from nnlib.descent.surface import surface_of
from nnlib.descent.view import charts
from nnlib.descent.view.scene import scene
from nnlib.descent.view.screen import Screen
from nnlib.stage.packing import pack
from nnlib.stage.scene import Lines, Path
from nnlib.ui import staging
from nnlib.ui.reports import Report
from tests.screens import NOT_A_NUMBER

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def runs_of(question):
    (experiment,) = (each for each in EXPERIMENTS if question in each.question)
    return [descent.train(Screen(**changes).part(Settings)) for changes in experiment.runs]


def gradient_at(run, frame, rows):
    parameters = torch.tensor(run.path[frame], requires_grad=True)
    x, y = torch.tensor(run.problem.x[rows]), torch.tensor(run.problem.y[rows])
    ((parameters[0] * x + parameters[1] - y) ** 2).mean().backward()
    return parameters.grad.numpy()


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("batch_size", [60, 7])
def test_each_update_has_autograds_gradient_and_leads_to_the_next_step(optimizer, batch_size):
    run = descent.train(Settings(optimizer=optimizer, batch_size=batch_size, steps=20))
    for step, text in enumerate(explanation.updates(run, np.arange(20))):
        gradient = re.search(r"gradient is \((.*?), (.*?)\)", text).groups()
        rows = run.problem.train.take(step * batch_size + np.arange(batch_size), mode="wrap")
        assert np.array(gradient, float) == pytest.approx(gradient_at(run, step, rows), 1e-3, 1e-4)
        sums = re.findall(r"(\S+) − (\S+) × \(?([-\d.]+)\)? = (-?[\d.]*\d)", text)
        old, rate, direction, new = np.array(sums, float).T
        assert old - rate * direction == pytest.approx(new, abs=2e-3)
        assert np.array([old, new]) == pytest.approx(run.path[step : step + 2], abs=1e-3)


def test_the_arrow_points_against_the_gradient():
    run = descent.train(Settings(steps=30))
    arrow = [each for each in scene([run]).acts[0].panels[1].layers if isinstance(each, Lines)][-1]
    for frame in 0, 10, 30:
        drawn, gradient = np.diff(arrow.xy.array[frame, 0].T).ravel(), gradient_at(run, frame, ...)
        assert drawn / np.hypot(*drawn) == pytest.approx(-gradient / np.hypot(*gradient), abs=0.01)


def test_a_lines_surface_is_its_loss_in_the_datas_units():
    x = np.arange(20.0)
    run = descent.train(dataset=data.Dataset(x[:, None], 50 * np.sqrt(x), regression=True))
    surface = surface_of(run)
    assert surface.heights(surface.places(run)) == pytest.approx(run.train.losses, rel=1e-4)


def test_a_slice_goes_through_the_start_and_the_end_and_says_so():
    run = descent.train(Settings(hidden=(6,)))
    surface = surface_of(run)
    ends = surface.places(run)[[0, -1]]
    assert surface.origin + ends @ surface.directions == pytest.approx(run.path[[0, -1]])
    assert surface.heights(ends) == pytest.approx(run.train.losses[[0, -1]], rel=1e-4)
    assert "one slice through 19 parameters" in scene([run]).acts[0].caption.texts[0]


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
def test_the_pieces_add_up_to_the_curve(activation):
    run = descent.train(Settings(hidden=(6,), activation=activation))
    layers = scene([run], final=True).acts[0].panels[0].layers
    *pieces, whole = (each.xy.array[-1].T for each in layers if isinstance(each, Path))
    changes = [np.interp(whole[0], *piece) - 0.5 for piece in pieces]
    assert len(pieces) == 6 and sum(changes) == pytest.approx(whole[1] - whole[1, 0], abs=0.015)


def test_ten_neurons_dragged_onto_the_points_match_the_curve():
    screen = Screen(by_hand=True)

    def built():
        return hand.build(Settings(), None, screen.neurons, screen.placed, screen.steepness)

    problem, flat = built().problem, built().train.explained[-1]
    left, bottom, right, top = problem.bounds
    for neuron in range(11):
        x = left + (neuron + 0.5) / 11 * (right - left)
        place = neuron / 11, (np.interp(x, problem.x, problem.y) - bottom) / (top - bottom)
        screen = screen.after(screen.changes_for(Report(name="neuron", ids=[neuron], path=[place])))
        knobs = scene([built()], screen.placed).acts[0].panels[0].layers[-1].xy
        assert knobs[neuron, 1] == pytest.approx(place[1], abs=0.002)
    assert flat <= 0 and built().train.explained[-1] > 0.97


def test_a_placed_knob_stays_when_another_moves():
    placed = [(9, 0.9, 0.1)]  # out of view
    for drag in (1, 0.2, 0.7), (2, 0.4, 0.5), (1, 0.2, 0.9):
        placed = hand.dragged(3, placed, *drag)
    assert placed == [(1, 0.2, 0.4), (2, 0.4, -0.4), (9, 0.9, 0.1)]  # Nielsen's bump, taller
    for drag in (0, 0, 0.1), (1, 0.6, 0.9):
        placed = hand.dragged(3, placed, *drag)
    assert hand.levels(hand.stairs(3, placed)) == pytest.approx([0.1, 0.9, 0.5, 0.9])


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"by_hand": True, "hidden": (20,)}, "your placed neurons · Noise 0.5"),
        ({}, "your starting point · Noise 0.5 · Race on"),
        ({"hidden": (20,)}, "Noise 0.5 · Activation: ReLU · Race on"),
    ],
)
def test_the_summary_names_only_what_plays_a_part(changes, said):
    work = {"start": (1, 1), "placed": [(1, 0.5, 0.1)]}
    screen = Screen(noise=0.5, activation="relu", race=True, **work, **changes)
    assert staging.summary(screen, [], [] if screen.by_hand else ["hidden"]) == said


def test_a_neuron_set_by_hand_is_a_sigmoid_step():
    run = hand.build(Settings(), None, 1, [(0, 0, 0.2), (1, 0.75, 0.4)], 22)
    x = run.problem.x
    expected = -1 + 2 / (1 + np.exp(-5 * (x - 2.1)))
    assert run.predict(x)[0] == pytest.approx(expected, abs=1e-5)
    assert run.loss == pytest.approx(np.mean((expected - run.problem.y) ** 2), rel=1e-5)


@pytest.mark.parametrize("hidden", [(), (1,), (40,)])
@pytest.mark.parametrize(
    ("changes", "points"),
    [
        ({"drawing": CLEARED}, None),
        ({"learning_rate": 10, "activation": "relu"}, None),
        ({"learning_rate": 1e-6, "steps": 1, "start": (1_000, -1_000)}, None),
        ({}, [(3, 4)]),
        ({}, [(1, 5), (2, 5), (3, 5), (4, 5)]),
        ({}, [(2, 1), (2, 5), (2, 9), (2, 3)]),
        ({}, [(1e30, 1e30), (-1e30, 0), (0, -1e30)]),
    ],
)
def test_awkward_runs_still_draw(hidden, changes, points):
    dataset = points and data.Dataset(*np.transpose(points), regression=True)
    settings = Settings(hidden=hidden, **changes)
    runs = [descent.train(settings.replace(optimizer=name), dataset) for name in ("sgd", "adam")]
    for shown in runs[:1], runs:
        act = scene(shown).acts[0]
        texts = [*act.caption.texts, *(text for each in act.readouts for text in each.texts)]
        assert not NOT_A_NUMBER.search(" ".join([*texts, explanation.outcome(runs[0]).sentence]))
        assert len(pack(scene(shown))) < 300_000
    if surface := surface_of(runs[0], runs[1:]):
        assert np.isfinite(charts.landscape(surface, runs).data[0].z).all()


def test_a_race_goes_on_after_one_has_diverged():
    runs = [descent.train(Settings(learning_rate=0.5, optimizer=name)) for name in ("sgd", "adam")]
    act = scene(runs).acts[0]
    assert np.array_equal(runs[0].path[0], runs[1].path[0]) and act.steps[-1] == 1_000
    assert [each.texts[-1] for each in act.readouts] == ["diverged", "0.111"]


def test_just_under_the_limit_the_zigzag_dies_and_just_over_it_grows():
    over, under = runs_of("How high")
    for run in over, under:
        moves = np.diff(run.path[:, 0])
        assert (moves[1:] * moves[:-1] < 0).all()
    assert under.loss < 0.12 and over.loss > 1_000
    assert "above 0.344" in explanation.outcome(over).sentence and "0.344" in EXPERIMENTS[0].answer


def test_momentum_wins_the_race_though_it_overshoots():
    (sgd,) = runs_of("optimiser")
    momentum, adam = (
        descent.train(sgd.settings.replace(optimizer=name)) for name in ("momentum", "adam")
    )
    last_above = [run.steps[run.train.losses > 0.115][-1] for run in (momentum, sgd, adam)]
    assert last_above[0] < min(last_above[1:]) and (np.diff(momentum.train.losses) > 0.01).any()
    assert np.abs(adam.following[0].weights - adam.history[0].weights).max() < 0.021


def test_single_points_make_the_path_wander():
    single, full = runs_of("one point")
    late = [
        np.linalg.norm(np.diff(run.path[-20:], axis=0), axis=1).mean() for run in (single, full)
    ]
    assert late[0] > 100 * late[1] and single.loss < 0.5


def test_standardised_steps_point_straight_at_the_bottom():
    standardised, raw = runs_of("standardise")
    turns = [np.ptp(np.arctan2(*np.diff(run.path, axis=0).T)) for run in (standardised, raw)]
    assert turns[0] < 1e-3 and turns[1] > 1 and standardised.loss < 0.12 < raw.loss


def test_twenty_neurons_follow_the_wiggles():
    twenty, three = runs_of("any curve")
    assert twenty.test.explained[-1] > 0.99 and three.train.explained[-1] > 0.5
    assert three.test.losses[-1] > 5 * twenty.test.losses[-1]


def test_forty_neurons_overfit():
    forty, three = runs_of("too well")
    assert forty.loss < three.loss / 3 and forty.test.losses[-1] > 1.5 * three.test.losses[-1]
    assert explanation.outcome(forty).kind == "overfitted"
    assert explanation.outcome(three).kind == "fitted"

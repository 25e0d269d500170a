"""What touches do to the classifier's screen, and what its scenes then hold."""

import numpy as np
import pytest

from nnlib import classifier, data
from nnlib.classifier import Settings
from nnlib.classifier.view.look import VIEWS, Look
from nnlib.classifier.view.scene import scene
from nnlib.classifier.view.screen import Screen
from nnlib.data import drawing
from nnlib.stage.packing import pack
from nnlib.stage.scene import Points, Rasters
from nnlib.ui import links, pinning
from nnlib.ui.reports import Report
from nnlib.ui.state import State
from tests.screens import opened, stage_options


def after(*reports, **query):
    state = State("classifier", Screen, query)
    for report in reports:
        state.receive(Report(**report))
    assert links.from_query(Screen, state.address) == (state.screen, [])
    return state


@pytest.mark.parametrize(
    ("before", "ids", "expected"),
    [
        ("3,5", (0, 1), (3, 5, 5)),
        ("3,5", (0, 0), (3,)),
        ("3,5", (2, 1), (3, 6)),
        ("3,5", (1, 0), (2, 5)),
        ("", (0, 1), (11,)),
        ("", (0, 0), ()),
        ("1,64", (1, 0), (1, 64)),
        ("1,64", (2, 1), (1, 64)),
        ("1,64", (3, 1), (1, 64)),
        ("1,1,1,1,1,1", (0, 1), (1,) * 6),
    ],
)
def test_plus_and_minus(before, ids, expected):
    state = after({"name": "resize", "ids": ids}, hidden=before)
    assert (state.screen.hidden, state.problems) == (expected, [])


def test_inputs_switch_but_the_last_stays():
    state = after(*({"name": "input", "ids": (at,)} for at in (4, 0, 2, 1, 2)))
    assert state.screen.inputs == ("product",)
    with pytest.raises(ValueError, match="needs an input"):
        state.receive(Report(name="input", ids=(4,)))


def test_an_added_class_is_drawn_and_goes_with_its_dataset():
    stroke = {"name": "stroke", "tool": 2, "path": [(0.75, 0.75)]}
    state = after({"name": "class"}, stroke, dataset="playground_xor", steps="1")
    drawn = state.screen
    dataset = classifier.train(drawn.part(Settings)).problem.dataset
    assert dataset.points[dataset.labels == 2].tolist() == [[3, 3]] and len(dataset) == 601
    for name in "playground_xor", "playground_gauss":
        state.receive(Report(name="dataset", value=name))
        assert state.address == {"steps": "1", "dataset": name}
        state.undo()
        assert state.screen == drawn


def test_a_change_from_here_travels_and_is_removed_and_undone():
    change = {"name": "set", "setting": "batch_size.218", "typed": "5"}
    state = after({"name": "since", "at": 218}, change, {"name": "done", "at": 218})
    assert state.address == {"at": "218", "schedule": "(218,batch_size,5)"}
    state.receive(Report(name="unchange", ids=(218,), setting="batch_size"))
    assert state.address == {}
    state.undo()
    assert state.screen.schedule == ((218, "batch_size", 5),)
    assert after(schedule="(9,l2,1e-05)").screen.schedule == ((9, "l2", 0.00001),)


def test_a_playground_link_replaces_the_screen_and_names_what_it_cannot_do():
    link = {"name": "link", "value": "#dataset=xor&discretize=true&noise=lots"}
    state = after(link, decay="0.9", drawing="1.AQIA8Hg8")
    assert state.screen.part(Settings) == classifier.from_playground("#dataset=xor")
    assert state.screen.hard and not state.screen.show_test and "noise=lots" in state.problems[0]
    state.undo()
    assert state.address == {"decay": "0.9", "drawing": "1.AQIA8Hg8"}


def test_a_playground_link_opens_beside_the_pinned_run():
    pin = Screen(steps=100).as_pin
    assert after({"name": "link", "value": "#dataset=xor"}, pin=pin).screen.pin == pin


def test_starting_a_change_is_no_difference_from_the_pinned_run():
    screen = after({"name": "since", "at": 218}, pin=Screen().as_pin).screen
    assert pinning.titles(screen.pinned, screen) == ("Pinned", "Now: change a setting to compare")


def test_during_a_change_no_menu_sets_the_same_thing_for_the_whole_run():
    app = opened("classifier", {"steps": "10", "since": "5"}, "Code")
    labels = {each.label for each in app.select_slider}
    assert labels == {"Noise", "Points", "Training share", "Rate decay"}


def test_hidden_controls_are_on_neither_the_stage_nor_the_menus():
    hide = "dataset,noise,learning_rate,activation,batch_size,l1,l2,hard,seed"
    app = opened("classifier", {"hide": hide, "steps": "10"}, "Code")
    options = stage_options(app)
    assert [dial["name"] for dial in options["controls"]] == ["hidden", "steps", "view"]
    assert [button["label"] for button in options["buttons"]] == ["Add a class"]
    assert {each.label for each in app.select_slider} == {"Points", "Training share", "Rate decay"}
    assert "New seed" not in [button.label for button in app.button]

    run, look = classifier.train(Settings(steps=1)), Look(hide=("layers", "product", "sin_x1"))
    ids = {layer.pick: layer.ids for layer in scene(run, look).acts[0].panels[1].layers}
    assert ids["input"].tolist() == [0, 1, 2, 3, 6] and ids["resize"].tolist() == [[1, 0], [1, 1]]


def test_the_default_says_why_neurons_are_blank():
    run = classifier.train()
    first, *_, last = scene(run).acts[0].caption.texts
    shrunk = (np.abs(run.layers[0].weights).max(axis=1) < 1e-6).sum()
    assert f"\n{shrunk} neurons are blank: the penalty" in last and "blank" not in first
    unpenalised = classifier.train(Settings(l2=0, learning_rate=3, steps=2_000))
    assert "blank: the value is near zero" in scene(unpenalised).acts[0].caption.texts[-1]


@pytest.mark.parametrize("hidden", [(4, 2), (11,)])
def test_the_hidden_view_shades_each_point_as_the_network_answers(hidden):
    run = classifier.train(Settings(hidden=hidden, activation="tanh", steps=10_000))
    layers = scene(run, Look(view="hidden")).acts[0].panels[1].layers
    shading, points = (next(x for x in layers if isinstance(x, kind)) for kind in (Rasters, Points))
    column, row = np.rint(points.xy.array[-1].T * (shading.columns - 1)).astype(int)
    shaded = shading.levels.array[-1, row * shading.columns + column] > 127
    outputs = run.outputs[0, run.problem.train]
    clear = np.abs(outputs - 0.5) > 0.1
    assert (shaded == (outputs > 0.5))[clear].all() and clear.mean() > 0.5


POINTS = np.random.RandomState(0).randn(60, 20) * 1e6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("changes", "features"),
    [
        ({"hidden": ()}, 0),
        ({"hidden": (1,), "dataset": "playground_cones"}, 0),
        ({"hidden": (), "inputs": ("product", "x2", "sin_x1"), "added_classes": 1}, 0),
        ({"hidden": (64,) * 6, "dataset": "many_clouds", "classes": 10}, 0),
        ({"optimizer": "sgd", "learning_rate": 10, "hidden": (8, 8)}, 0),
        ({"start": "blank"}, 0),
        ({"drawing": drawing.CLEARED}, 0),
        ({}, 1),
        ({"inputs": ("x1_squared",)}, 2),
        ({"hidden": ()}, 20),
    ],
)
def test_every_view_of_awkward_runs_and_its_preview(view, changes, features):
    table = None
    if features:
        table = data.Dataset(POINTS[:, :features], POINTS[:, 0] > 0, from_table=True)
    run, look = classifier.train(Settings(steps=70, **changes), table), Look(view=view)
    whole, preview = (scene(run, look, final=final) for final in (False, True))
    assert pack(whole, final=True) == pack(preview, final=True)
    assert len(whole.acts[0].caption.texts) == len(run.steps)


def test_pinned_tables_are_titled_in_plain_words():
    first, second = Screen(table="a1"), Screen(table="b2")
    assert pinning.titles(first, second) == ("Pinned: Your table", "Now: Your other table")
    assert pinning.titles(Screen(), first) == ("Pinned: Without your table", "Now: Your table")

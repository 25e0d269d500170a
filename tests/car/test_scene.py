"""What the stage draws is what the car did."""

import numpy as np
import pytest
import torch

from nnlib import car
from nnlib.car import Settings, values
from nnlib.car.gym import CarEnv
from nnlib.car.training import world_for
from nnlib.car.view import charts
from nnlib.car.view.scene import scene, stage_at
from nnlib.stage.packing import pack
from nnlib.stage.scene import Lines, Polygons, Rasters

SAND = car.sand_map()


@pytest.fixture(scope="module")
def run():
    return car.train(Settings(steps=3_000))


def act_of(run, learning, final=False):
    drive = car.drive(run.checkpoints[-1], settings=run.settings)
    return drive, scene(drive, SAND, run.settings, run if learning else None, final).acts[0]


def layers_of(act, kind):
    return [layer for layer in act.panels[0].layers if isinstance(layer, kind)]


def places(act):
    """The car's centre lies 15 px behind its nose and 6 px ahead of the notch in its tail."""
    corners = layers_of(act, Polygons)[0].xy.array * (800, 600)
    return (6 * corners[:, 0] + 15 * corners[:, 2]) / 21


def test_a_test_drive_has_a_frame_for_every_step(run):
    drive, act = act_of(run, learning=False)
    assert act.steps.tolist() == list(range(5_001))
    np.testing.assert_allclose(places(act)[1:], drive.path[:-1], atol=0.25)
    assert act.readouts[0].texts[-1] == str(drive.trips)


def test_the_learning_shows_a_real_drive_by_each_brain(run):
    _, act = act_of(run, learning=True)
    stages = np.array([stage_at(frame) for frame in act.steps[:-1]])
    assert not layers_of(act, Polygons)[0].xy.glide  # or it would fly back to the start
    for at, layers in enumerate(run.checkpoints):
        own = np.flatnonzero(stages == at)
        short = car.drive(layers, steps=180, settings=run.settings)
        gaps = np.linalg.norm(places(act)[own, None] - short.path, axis=2).min(axis=1)
        assert gaps.max() < 0.4 and set(act.counted[own]) == {run.checkpoint_steps[at]}
        assert act.readouts[0].texts[own[-1]] == str(min(1, short.trips))
    assert (act.curves[0].heights[-1], act.counted[-1]) == (run.scores[-1], 3_000)


def test_the_last_short_drive_names_the_step_of_its_brain(run):
    caption = act_of(run, learning=True)[1].caption
    named = caption.words[int(caption.values.array[-2, 0])]
    assert run.kept_step < 3_000 and named == f"The best brain, from step {run.kept_step:,},"


@pytest.mark.parametrize(("learning", "final"), [(True, False), (True, True), (False, True)])
def test_every_scene_ends_on_the_same_moment(run, learning, final):
    act, whole = act_of(run, learning, final)[1], act_of(run, learning=False)[1]
    assert (places(act)[-1] == places(whole)[-1]).all() and (len(places(act)) == 1) == final
    assert [each.texts[-1] for each in act.readouts] == [each.texts[-1] for each in whole.readouts]
    assert (act.caption.values.array[-1, 1:] == whole.caption.values.array[-1, 1:]).all()


def test_the_default_scenes_stay_small():
    run = car.train()
    drive = car.drive(run.checkpoints[-1])
    assert len(pack(scene(drive, SAND, run.settings, run))) < 100_000
    assert len(pack(scene(drive, SAND, run.settings))) < 300_000


def test_the_value_map_is_the_models_best_over_headings_and_actions():
    settings = Settings(**car.RECIPES["goal"] | {"steps": 2_000})
    run, env = car.train(settings), CarEnv(settings)
    maps = values.value_maps(run.checkpoints[-2:], world_for(settings, SAND, 14), goal=1)
    for row, column in (0, 0), (8, 10), (13, 4):
        states = []
        for heading in values.HEADINGS:
            env._car[:] = *values.PLACES[row, column], heading, 1
            states.append(env._observe())
        q = run.model(torch.tensor(np.array(states))).detach().numpy()
        heading = q.max(axis=1).argmax()
        for _ in range(9):
            heading = (heading + (0, 1, -1)[q[heading].argmax()]) % 18
        assert maps.values[-1, row, column] == pytest.approx(q.max(), abs=1e-5)
        assert maps.directions[-1, row, column] == pytest.approx(np.radians(20 * heading))

    act = act_of(run, learning=True)[1]
    for layers in layers_of(act, Rasters)[:-1], layers_of(act, Lines):
        assert (sum(layer.opacity.array.astype(int) for layer in layers) == 1).all()


def test_the_training_chart_starts_before_any_learning(run):
    counts = list(range(5, 5 + len(run.checkpoints)))
    figure = charts.trips(run, counts)
    assert figure.data[0].y.tolist() == counts and figure.layout.xaxis.labelalias["0"] == "0"

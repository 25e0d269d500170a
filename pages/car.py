"""Lesson 4: the DQN car."""

from functools import partial

from nnlib.car.experiments import EXPERIMENTS
from nnlib.car.view import charts, folds
from nnlib.car.view.screen import (
    Screen,
    brain_controls,
    checkpoint_slider,
    learning_controls,
    scene_on,
    shown_by,
    world_controls,
)
from nnlib.ui import controls, showing, uploads
from nnlib.ui.page import Page
from nnlib.wording import percent

page = Page("car", Screen, EXPERIMENTS)
state, loaded = page.state, uploads.current(page.state, "brain") is not None
page.buttons()
with page.sliders:
    uploads.switch(state, "brain", "Use your loaded brain")
    if not loaded or page.screen.new_sand == "learn":
        controls.setting(state, "learning_rate")
        if not loaded:
            controls.hidden_size(state)
        controls.setting(state, "steps")
page.groups(World=world_controls, Learning=learning_controls, Brain=brain_controls)


def scene_arguments(screen: Screen) -> tuple:
    _, drive, ground = shown_by(page, screen)
    return drive, ground, screen.discount


def figures(screen: Screen) -> dict[str, str]:
    drive = shown_by(page, screen).drive.value
    return {"Trips": str(drive.trips), "On sand": percent(drive.sand_share, 1)}


shown = shown_by(page, page.screen)
drive, run = shown.drive.value, shown.run.value if shown.run else None
page.stage(scene_on, scene_arguments)
page.headline(figures)
if run and 0 <= page.screen.stage < run.settings.steps:
    page.say("This brain has not finished training. Press Play, then slide on to a later one.")
else:
    page.say(
        "The car taught itself to shuttle between two goals and keep off the sand. "
        "Press Play, or paint more sand.",
        trouble=page.compute(folds.trouble, shown.drive, shown.ground).value,
    )
if run:
    with page.sliders:
        checkpoint_slider(state, run)
    page.beside(partial(showing.chart, charts.score(run), "score"))
page.folds(
    {
        "Results": lambda: folds.results(shown),
        "Training": lambda: folds.training(shown),
        "Policy": lambda: folds.policy(drive),
        "Take home": lambda: folds.take_home(state, shown),
        "Code": lambda: folds.code(state),
    }
)

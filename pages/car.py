"""Lesson 4: the DQN car."""

from nnlib import car
from nnlib.car.experiments import EXPERIMENTS
from nnlib.car.view import ablation, advising, folds, opening
from nnlib.car.view.screen import (
    Screen,
    brain_controls,
    learning_controls,
    scene_on,
    shown_by,
    stage_dials,
    world_controls,
)
from nnlib.ui import uploads
from nnlib.ui.page import Page

page = Page("car", Screen, EXPERIMENTS)
state, screen = page.state, page.screen
loaded = uploads.current(state, "brain") is not None
learning = screen.shown("watch") == "learning"


def scene_arguments(screen: Screen) -> tuple:
    run, drive, ground = shown_by(page, screen)
    return drive, ground, screen.part(car.Settings), run if learning else None


page.toolbar({"World": world_controls, "Learning": learning_controls, "Brain": brain_controls})
page.stage(
    scene_on,
    scene_arguments,
    lead=advising.lead(screen),
    dials=stage_dials(screen, loaded),
    named=["map", "senses"],
    buttons=[opening.button(learns=not loaded or screen.new_sand == "learn")],
)
shown = shown_by(page, screen)
try_seeds = advising.give_verdict(page, shown)
opening.dialog(page, shown)
pinned = shown_by(page, page.pinned) if page.pinned else None
page.folds(
    {
        "Results": lambda: folds.results(shown),
        "Training": lambda: folds.training(shown, pinned),
        "Parts of DQN": lambda: ablation.fold(state),
        "Policy": lambda: folds.policy(shown.drive.value),
        "Take home": lambda: folds.take_home(state, shown),
        "Code": lambda: folds.code(state),
    }
)
try_seeds()

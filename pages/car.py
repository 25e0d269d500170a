"""Lesson 4: the DQN car."""

from nnlib.car.experiments import EXPERIMENTS
from nnlib.car.view import folds
from nnlib.car.view.screen import (
    Screen,
    brain_controls,
    checkpoint_dial,
    learning_controls,
    scene_on,
    shown_by,
    world_controls,
)
from nnlib.ui import staging, uploads
from nnlib.ui.page import Page

page = Page("car", Screen, EXPERIMENTS)
state, screen = page.state, page.screen


def scene_arguments(screen: Screen) -> tuple:
    _, drive, ground = shown_by(page, screen)
    return drive, ground, screen.discount


if uploads.current(state, "brain") is None:
    dials = [*staging.dials(screen, "learning_rate", "hidden", "steps"), checkpoint_dial(screen)]
elif screen.new_sand == "learn":
    dials = [*staging.dials(screen, "learning_rate", "steps"), checkpoint_dial(screen)]
else:
    dials = []

page.toolbar({"World": world_controls, "Learning": learning_controls, "Brain": brain_controls})
page.stage(
    scene_on,
    scene_arguments,
    lead="A test drive. The car should shuttle between two goals and keep off the sand, "
    "and it had only rewards to learn from.",
    dials=dials,
    named=["map", "senses"] if dials else [],
)
shown = shown_by(page, screen)
same_map = screen.test_map == "same" and not shown.ground.then
trained_here = bool(shown.run) and (same_map or screen.new_sand == "learn")
if shown.run and 0 <= screen.stage < screen.steps:
    page.verdict("This brain has not finished training. Slide on to a later one.")
elif trouble := page.compute(folds.trouble, shown.drive, shown.ground, trained_here).value:
    page.verdict(trouble, alarm=True)
pinned = shown_by(page, page.pinned) if page.pinned else None
page.folds(
    {
        "Results": lambda: folds.results(shown),
        "Training": lambda: folds.training(shown, pinned),
        "Policy": lambda: folds.policy(shown.drive.value),
        "Take home": lambda: folds.take_home(state, shown),
        "Code": lambda: folds.code(state),
    }
)

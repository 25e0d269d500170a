"""Lesson 5: the DQN car."""

from nnlib.car.experiments import EXPERIMENTS
from nnlib.car.view import ablation, advising, folds
from nnlib.car.view.screen import (
    Screen,
    brain_controls,
    learning_controls,
    shown_by,
    world_controls,
)
from nnlib.car.view.staging import staged
from nnlib.ui.page import Page

page = Page("car", Screen, EXPERIMENTS)
state, screen = page.state, page.screen

page.toolbar({"World": world_controls, "Learning": learning_controls, "Brain": brain_controls})
page.stage(staged(page))
shown = shown_by(page, screen)
try_seeds = advising.give_verdict(page, shown)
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

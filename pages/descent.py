"""Lesson 3: gradient descent."""

from nnlib.data.drawing import is_cleared
from nnlib.descent.experiments import EXPERIMENTS
from nnlib.descent.explanation import outcome
from nnlib.descent.problem import as_curve
from nnlib.descent.view import folds
from nnlib.descent.view.scene import scene
from nnlib.descent.view.screen import (
    Screen,
    data_controls,
    runs_of,
    scene_arguments,
    training_controls,
)
from nnlib.ui import own_data, staging
from nnlib.ui.page import Page

page = Page("descent", Screen, EXPERIMENTS)
state, screen = page.state, page.screen
own_points = own_data.dataset(state) is not None or is_cleared(screen.drawing)
named = [] if own_points else ["dataset"]

if screen.by_hand:
    page.toolbar({"Data": data_controls}, random=False, toggles=["by_hand"])
    lead = "No training: drag the knobs, from left to right, until the curve follows the points."
    dials = staging.dials(screen, "neurons", "steepness")
else:
    groups = {"Data": data_controls, "Training": training_controls}
    page.toolbar(groups, random=bool(screen.hidden) or not screen.start, toggles=["by_hand"])
    lead = "The gradient of the loss says which way is downhill, and steers each step."
    dials = staging.dials(screen, "learning_rate", "hidden", "steps")
    named.append("optimizer")
without = ["transport"] if screen.by_hand and (page.pinned or screen).by_hand else []
page.stage(scene, lambda screen: scene_arguments(page, screen), lead, dials, named, without=without)

trained = runs_of(page, screen)
runs = [each.value for each in trained]
if page.wants_verdict and not screen.by_hand:
    ending = page.compute(outcome, trained[0]).value
    racer = f"{screen.control('optimizer').describe(screen.optimizer)}: " if runs[1:] else ""
    page.verdict(racer + ending.sentence, alarm=ending.is_bad)
pinned = [each.value for each in runs_of(page, page.pinned)] if page.pinned else None
page.folds(
    {
        "Results": lambda: folds.results(runs, pinned),
        "Your data": lambda: own_data.fold(state, as_curve),
        "Take home": lambda: folds.take_home(state, runs[0]),
        "Code": lambda: folds.code(runs[0]),
    }
)

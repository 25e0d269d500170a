"""Lesson 3: gradient descent."""

from nnlib.descent.experiments import EXPERIMENTS
from nnlib.descent.explanation import outcome
from nnlib.descent.problem import as_curve
from nnlib.descent.view import folds
from nnlib.descent.view.screen import Screen, data_controls, runs_of, training_controls
from nnlib.descent.view.staging import staged
from nnlib.ui import own_data, table_fold
from nnlib.ui.page import Page

page = Page("descent", Screen, EXPERIMENTS)
state, screen = page.state, page.screen
needs = own_data.Needs(as_curve, curve=True)
own_data.question(state, needs, page.place.container())

if screen.by_hand:
    page.toolbar({"Data": data_controls}, random=False, toggles=["by_hand"])
else:
    groups = {"Data": data_controls, "Training": training_controls}
    page.toolbar(groups, random=bool(screen.hidden) or not screen.start, toggles=["by_hand"])
page.stage(staged(page))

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
        "Your data": lambda: table_fold.fold(state, needs),
        "Take home": lambda: folds.take_home(state, runs[0]),
        "Code": lambda: folds.code(runs[0]),
    }
)

"""Lesson 4: the classifier."""

from nnlib.classifier.experiments import EXPERIMENTS
from nnlib.classifier.scoring import measure_of
from nnlib.classifier.view import advising, controls, folds, inspecting, sweeping
from nnlib.classifier.view.screen import Screen, run_of
from nnlib.classifier.view.staging import staged
from nnlib.ui import own_data, table_fold
from nnlib.ui.page import Page

page = Page("classifier", Screen, EXPERIMENTS)
state, screen = page.state, page.screen

needs = own_data.Needs(folds.check_table, suit=Screen.suiting)
own_data.question(state, needs, page.place.container())
page.toolbar(controls.menus(screen), random="seed" not in screen.hide)
page.stage(staged(page))
trained = run_of(page, screen)
run, measure = trained.value, measure_of(trained.value.problem)
pinned = run_of(page, page.pinned).value if page.pinned else None
try_cures = advising.give_verdict(page, trained)
page.folds(
    {
        "Results": lambda: folds.results(state, trained, pinned),
        "Map of settings": lambda: sweeping.settings_map(state, measure),
        "Luck": lambda: sweeping.luck(state, measure),
        "Inspect": lambda: inspecting.fold(state, run),
        "Your data": lambda: table_fold.fold(state, needs),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)
try_cures()

"""Lesson 3: the classifier."""

from nnlib import classifier
from nnlib.classifier.experiments import EXPERIMENTS
from nnlib.classifier.problem import pose
from nnlib.classifier.scoring import measure_of
from nnlib.classifier.view import advising, folds, inspecting, sweeping
from nnlib.classifier.view.scene import scene
from nnlib.classifier.view.screen import (
    Screen,
    buttons,
    data_controls,
    network_controls,
    run_of,
    training_controls,
)
from nnlib.data.drawing import is_cleared
from nnlib.ui import own_data, staging
from nnlib.ui.page import Page

page = Page("classifier", Screen, EXPERIMENTS)
state, screen = page.state, page.screen
own_points = own_data.dataset(state) is not None or is_cleared(screen.drawing)

page.toolbar({"Data": data_controls, "Network": network_controls, "Training": training_controls})
page.stage(
    scene,
    lambda screen: (run_of(page, screen), screen.hard, screen.show_test, screen.off),
    lead=advising.LEAD,
    dials=staging.dials(screen, "learning_rate", "hidden", "steps"),
    named=["dataset", "activation", "optimizer", "l2"][1 if own_points else 0 :],
    buttons=list(buttons(state)),
)
trained = run_of(page, screen)
run, measure = trained.value, measure_of(trained.value.problem)
pinned = run_of(page, page.pinned).value if page.pinned else None
try_cures = advising.give_verdict(page, trained)
inspecting.dialogs(state, run)
page.folds(
    {
        "Results": lambda: folds.results(run, pinned),
        "Map of settings": lambda: sweeping.settings_map(state, measure),
        "Luck": lambda: sweeping.luck(state, measure),
        "Inspect": lambda: inspecting.fold(state, run),
        "Your data": lambda: own_data.fold(state, lambda table: pose(classifier.Settings(), table)),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)
try_cures()

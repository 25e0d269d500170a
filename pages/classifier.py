"""Lesson 3: the classifier."""

from nnlib import classifier
from nnlib.classifier.experiments import EXPERIMENTS
from nnlib.classifier.problem import pose
from nnlib.classifier.scoring import judged, measure_of, score_text
from nnlib.classifier.view import advising, charts, folds, inspecting, sweeping
from nnlib.classifier.view.scene import scene
from nnlib.classifier.view.screen import (
    Screen,
    add_class_button,
    data_controls,
    network_controls,
    run_of,
    training_controls,
)
from nnlib.ui import controls, own_data, showing
from nnlib.ui.page import Page
from nnlib.wording import number

page = Page("classifier", Screen, EXPERIMENTS)
state = page.state
page.buttons()
with page.sliders:
    controls.setting(state, "learning_rate")
    controls.hidden_size(state)
    controls.setting(state, "steps")
    add_class_button(state)
    inspecting.remove_edits_button(state)
page.groups(Data=data_controls, Network=network_controls, Training=training_controls)


def figures(screen: Screen) -> dict[str, str]:
    run = run_of(page, screen).value
    measure, (losses, scores) = measure_of(run.problem), judged(run)
    loss = number(losses[-1], 3) if run.diverged_at is None else "diverged"
    return {measure.score: score_text(scores[-1]), measure.loss: loss}


trained = run_of(page, page.screen)
run, measure = trained.value, measure_of(trained.value.problem)
page.stage(scene, lambda screen: (run_of(page, screen), screen.hard, screen.show_test, screen.off))
page.headline(figures)
if run.diverged_at is None and len(run.problem.dataset):
    page.note(f"Loss on all points, with the penalty: {number(run.loss)}")
finish_advice = advising.say(page, trained)
inspecting.dialogs(state, run)
page.beside(lambda: showing.chart(charts.losses(run), "losses"))
page.folds(
    {
        "Results": lambda: folds.results(run),
        "Map of settings": lambda: sweeping.settings_map(state, measure),
        "Luck": lambda: sweeping.luck(state, measure),
        "Inspect": lambda: inspecting.fold(state, run),
        "Your data": lambda: own_data.fold(state, lambda table: pose(classifier.Settings(), table)),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)
finish_advice()

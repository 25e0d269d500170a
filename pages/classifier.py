"""Lesson 3: the classifier."""

from nnlib import classifier
from nnlib.charts import classifier as charts
from nnlib.classifier.experiments import EXPERIMENTS
from nnlib.classifier.problem import pose
from nnlib.stage.classifier import scene
from nnlib.ui import controls, own_data, showing
from nnlib.ui.classifier import folds, inspecting, sweeping
from nnlib.ui.classifier.screen import (
    Screen,
    data_controls,
    loaded_file,
    network_controls,
    run_of,
    training_controls,
)
from nnlib.ui.page import Page
from nnlib.wording import number, percent

page = Page("classifier", Screen, EXPERIMENTS)
state, loaded = page.state, loaded_file(page.state, page.screen) is not None
page.buttons()
with page.sliders:
    controls.setting(state, "learning_rate")
    controls.hidden_size(state)
    controls.setting(state, "steps")
    inspecting.undo_button(state)
page.groups(Data=data_controls, Network=network_controls, Training=training_controls)

trained = run_of(page, page.screen)
run = trained.value
page.stage(
    scene,
    lambda screen: (run_of(page, screen), screen.hard, screen.show_test, screen.off),
    picks=inspecting.picks(state, run),
    left_behind=own_data.left_behind(state) + ["Your loaded model"] * loaded,
)
score = "Test variance explained" if run.problem.dataset.regression else "Test accuracy"
ended_well = run.diverged_at is None
page.headline(
    {score: percent(run.test_accuracy, 1), "Loss": number(run.loss) if ended_well else "diverged"}
)
if loaded:
    page.say("This is your loaded model. Change any setting to train a new one.")
elif page.screen.edits or page.screen.off:
    page.say("The last frame is the trained network with your edits.")
else:
    diagnosis = page.compute(classifier.diagnose, trained).value
    page.say(
        "Each neuron's map is one simple pattern, and the boundary is their weighted sum. "
        "Press Play to see it form.",
        trouble=diagnosis.sentence if diagnosis else "",
    )
inspecting.dialogs(state, run)
page.beside(lambda: showing.chart(charts.losses(run), "losses"))
page.folds(
    {
        "Results": lambda: folds.results(run),
        "Map of settings": lambda: sweeping.settings_map(state),
        "Luck": lambda: sweeping.luck(state),
        "Inspect": lambda: inspecting.fold(state, run),
        "Your data": lambda: own_data.fold(state, lambda table: pose(classifier.Settings(), table)),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)

"""Lesson 1: the perceptron."""

from nnlib import perceptron
from nnlib.perceptron.experiments import EXPERIMENTS
from nnlib.perceptron.view import charts, folds
from nnlib.perceptron.view.scene import scene
from nnlib.perceptron.view.screen import Screen, data_controls, positive_class, request
from nnlib.ui import controls, own_data, showing
from nnlib.ui.page import Page
from nnlib.ui.work import Done
from nnlib.wording import percent, vector

page = Page("perceptron", Screen, EXPERIMENTS)
state, table = page.state, own_data.dataset(page.state)
page.buttons(random=page.screen.is_random or table is not None)
with page.sliders:
    controls.setting(state, "learning_rate", "steps")
    positive_class(state)
page.groups(Data=data_controls)


def trained(screen: Screen) -> Done[perceptron.Run]:
    return page.compute(perceptron.train, *request(state, screen))


def figures(screen: Screen) -> dict[str, str]:
    run = trained(screen).value
    if len(run.problem.test):
        return {"Test accuracy": percent(run.test_accuracy, 1), "Updates": f"{run.updates:,}"}
    return {"Best weights, bias first": vector(run.weights, 3), "Updates": f"{run.updates:,}"}


run = trained(page.screen).value
page.stage(scene, lambda screen: (trained(screen),))
page.headline(figures)
outcome = page.compute(perceptron.outcome, trained(page.screen)).value
page.say(
    f"Press Play: the line swings at each mistake. {outcome.sentence}",
    trouble="" if outcome.kind == "solved" else outcome.sentence,
)
page.beside(lambda: showing.chart(charts.mistakes(run), "mistakes"))
page.folds(
    {
        "Results": lambda: folds.results(run, outcome.sentence),
        "Edit": lambda: folds.edit(state, run),
        "Your data": lambda: own_data.fold(state, folds.check_table),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)

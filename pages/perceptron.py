"""Lesson 1: the perceptron."""

from nnlib import perceptron
from nnlib.perceptron.experiments import EXPERIMENTS
from nnlib.perceptron.view import folds
from nnlib.perceptron.view.scene import scene
from nnlib.perceptron.view.screen import Screen, data_controls, positive_class, request
from nnlib.ui import own_data, staging
from nnlib.ui.page import Page
from nnlib.ui.work import Done

page = Page("perceptron", Screen, EXPERIMENTS)
state, screen, has_table = page.state, page.screen, own_data.dataset(page.state) is not None


def trained(screen: Screen) -> Done[perceptron.Run]:
    return page.compute(perceptron.train, *request(state, screen))


page.toolbar({"Data": data_controls}, random=screen.is_random or has_table)
page.stage(
    scene,
    lambda screen: (trained(screen),),
    lead="One neuron visits the points in turn, and its line swings at each mistake.",
    dials=[*staging.dials(screen, "learning_rate", "steps"), *positive_class(state)],
    named=[] if has_table or screen.points else ["dataset"],
)
run, outcome = trained(screen).value, page.compute(perceptron.outcome, trained(screen)).value
page.verdict(outcome.sentence, alarm=outcome.kind != "solved")
pinned = trained(page.pinned).value if page.pinned else None
page.folds(
    {
        "Results": lambda: folds.results(run, pinned, outcome.sentence),
        "Edit": lambda: folds.edit(state, run),
        "Your data": lambda: own_data.fold(state, folds.check_table),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)

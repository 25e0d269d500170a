"""Lesson 1: the perceptron."""

from nnlib import perceptron
from nnlib.perceptron.experiments import EXPERIMENTS
from nnlib.perceptron.view import folds
from nnlib.perceptron.view.scene import scene
from nnlib.perceptron.view.screen import Screen, buttons, data_controls, dials, run_of
from nnlib.ui import own_data, uploads
from nnlib.ui.page import Page

page = Page("perceptron", Screen, EXPERIMENTS)
state, screen, has_table = page.state, page.screen, own_data.dataset(page.state) is not None

page.toolbar({"Data": data_controls}, random=screen.is_random or has_table)
page.stage(
    scene,
    lambda screen: (run_of(page, screen),),
    lead="The loaded perceptron, as it was saved."
    if uploads.current(state, "model")
    else "One neuron visits the points in turn, and its line swings at each mistake.",
    dials=dials(state),
    buttons=buttons(state),
    named=[] if has_table or screen.points else ["dataset"],
)
done = run_of(page, screen)
run, outcome = done.value, page.compute(perceptron.outcome, done).value
page.verdict(outcome.sentence, alarm=outcome.kind not in ("solved", "loaded"))
pinned = run_of(page, page.pinned).value if page.pinned else None
page.folds(
    {
        "Results": lambda: folds.results(run, pinned, outcome.sentence),
        "Random orders": lambda: folds.orders(state),
        "Edit": lambda: folds.edit(state, run),
        "Your data": lambda: own_data.fold(state, folds.check_table),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)

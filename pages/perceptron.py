"""Lesson 1: the perceptron."""

from nnlib import perceptron
from nnlib.perceptron.experiments import EXPERIMENTS
from nnlib.perceptron.view import folds
from nnlib.perceptron.view.screen import Screen, data_controls, run_of
from nnlib.perceptron.view.staging import staged
from nnlib.ui import own_data, table_fold
from nnlib.ui.page import Page

page = Page("perceptron", Screen, EXPERIMENTS)
state, screen, has_table = page.state, page.screen, own_data.dataset(page.state) is not None

needs = own_data.Needs(folds.check_table)
own_data.question(state, needs, page.place.container())
page.toolbar({"Data": data_controls}, random=screen.is_random or has_table)
page.stage(staged(page))
done = run_of(page, screen)
run, outcome = done.value, page.compute(perceptron.outcome, done).value
page.verdict(outcome.sentence, alarm=outcome.kind not in ("solved", "loaded"))
pinned = run_of(page, page.pinned).value if page.pinned else None


def results() -> None:
    folds.new_row(state, run)
    folds.results(run, pinned, outcome.sentence)


page.folds(
    {
        "Results": results,
        "Random orders": lambda: folds.orders(state),
        "Edit": lambda: folds.edit(state, run),
        "Your data": lambda: table_fold.fold(state, needs),
        "Take home": lambda: folds.take_home(state, run),
        "Code": lambda: folds.code(run),
    }
)

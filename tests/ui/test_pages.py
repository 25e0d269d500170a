"""Every page and fold, run without a browser under extreme, random and broken links."""

import random

import pytest

from nnlib.data.drawing import CLEARED
from nnlib.lessons import LESSONS
from nnlib.ui import links
from tests.screens import experiments_of, figures_of, opened, screen_of

PAGES = [lesson.path for lesson in LESSONS]
JUNK = [
    "",
    "nan",
    "1e999",
    "-1",
    "0",
    "((",
    "(1,2),(3)",
    "9" * 5_000,
    "💥",
    "1.AAAA",
    "?steps=x",
    "<b>",
    "1,2,3",
    "(1,1)",
]


def values_of(screen, name):
    control, default = screen.control(name), screen.model_fields[name].default
    if isinstance(default, bool):
        return ["0", "1"]
    if "drawing" in name:
        return [CLEARED, "1.CwAAAXh4", "1.AQIA8Hg8"]
    return [str(value) for value in control.choices or control.stops or control.limits or ()]


@pytest.mark.parametrize("page", PAGES)
def test_every_control_at_both_ends(page):
    screen = screen_of(page)
    for name in screen.model_fields:
        values = values_of(screen, name)
        for value in values[:1] + values[-1:]:
            assert figures_of(opened(page, {name: value})), (name, value)


@pytest.mark.parametrize("page", PAGES)
def test_random_settings_in_every_fold_and_group(page):
    screen, dice = screen_of(page), random.Random(page)
    for fold in [tab.label for tab in opened(page, {}).tabs] * 4:
        names = [
            name for name in screen.model_fields if values_of(screen, name) and dice.random() < 0.5
        ]
        query = {name: dice.choice(values_of(screen, name)) for name in names}
        query["steps"] = dice.choice(values_of(screen, "steps")[:12])
        assert opened(page, query | {"present": "0", "practice": "0"}, fold).tabs


@pytest.mark.parametrize("page", PAGES)
def test_any_value_in_a_link_gives_a_working_page(page):
    screen, dice = screen_of(page), random.Random(page)
    for _ in range(12):
        assert figures_of(opened(page, {name: dice.choice(JUNK) for name in screen.model_fields}))


def test_a_bad_value_is_named_and_the_good_ones_stay():
    app = opened("perceptron", {"steps": "2", "learning_rate": "1e999"})
    assert "Learning rate" in app.error[0].value and figures_of(app)[1] == "1"


@pytest.mark.parametrize("page", PAGES)
def test_every_experiment_survives_its_link(page):
    screen = screen_of(page)
    for experiment in experiments_of(page):
        for changes in experiment.runs:
            link = links.to_text(links.to_query(screen(**changes)))
            again, problems = links.from_text(screen, link)
            assert (dict(again), problems) == (dict(screen(**changes)), [])

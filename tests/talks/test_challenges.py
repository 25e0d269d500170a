"""Each goal is unmet at the start, and can be met with the controls that its screen offers."""

from collections import Counter

import pytest

from nnlib import talks
from nnlib.lessons import LESSONS
from nnlib.ui.reports import Report
from nnlib.ui.state import State
from nnlib.ui.talking import slides
from nnlib.ui.talking.screen import Borrowed, TalkScreen

CHALLENGES = talks.built_in("challenges").slides
# For each, a solution, and then a tempting move that is none.
MOVES = {
    "Stop creeping": ({"learning_rate": 0.2}, {"learning_rate": 100}),
    "Call the weights": ({"learning_rate": 7}, {"learning_rate": 5}),
    "Make it hard": ({"gap": 0}, {"gap": -1}),
    "Half the output": ({"inputs.0": 1.5, "inputs.1": 2.5}, {"inputs.0": 1.5}),
    "Beyond XOR": ({"inputs.0": 6}, {"inputs.0": -10}),
    "One good step": ({"learning_rate": 0.000014}, {"learning_rate": 0.00002}),
    "Twenty steps": ({"learning_rate": 0.2}, {"learning_rate": 3}),
    "A single step": ({"standardise": True, "learning_rate": 0.5}, {"learning_rate": 0.5}),
    "Fit the curve, not the noise": ({"hidden": 4}, {"hidden": 0}),
    "A circle with no hidden layer": (
        {"inputs": ["x1_squared", "x2_squared"]},
        {"inputs": ["product"]},
    ),
    "Tame a large network": ({"l2": 0.01}, {"l2": 1}),
    "Spirals on a budget": (
        {"hidden": 8, "inputs": ["x1", "x2", "sin_x1", "sin_x2"], "activation": "tanh"},
        {"hidden": 64},
    ),
    "A tiny brain": ({"hidden": 3}, {"hidden": 1}),
    "A crash course": ({"learning_rate": 0.03}, {"learning_rate": 1}),
    "A distant reward": ({"discount": 0.99}, {"discount": 0}),
}
EASIER_TASKS = {"picture", "dataset", "points", "noise", "train_share", "sample", "map", "steps"}


def goal_after(number, moves):
    state = State(talks.PATH, TalkScreen, {"talk": "challenges", "screen": str(number)})
    offered = {dial.name for dial in slides.showing("challenges", number).staged.dials}
    for name, value in moves.items():
        assert name in offered
        state.receive(Report(name="set", setting=name, value=value))
        assert not state.problems
    return slides.showing("challenges", number, state=Borrowed(state)).options["talk"]["goal"]


def test_each_lesson_has_three_and_none_lets_the_task_be_changed():
    assert Counter(slide.lesson for slide in CHALLENGES) == {lesson.path: 3 for lesson in LESSONS}
    assert [slide.title for slide in CHALLENGES] == list(MOVES)
    for slide in CHALLENGES:
        assert slide.controls and not EASIER_TASKS.intersection(slide.controls), slide.title


@pytest.mark.parametrize(("number", "title"), list(enumerate(MOVES, 1)))
def test_a_goal_is_met_only_by_solving_it(number, title):
    solution, dodge = MOVES[title]
    assert goal_after(number, {})["verdict"].startswith("Not yet")
    assert not goal_after(number, dodge)["met"]
    assert goal_after(number, solution)["met"]

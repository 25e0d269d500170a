"""One map, one drawing and one choice about new sand; and what Play shows."""

import numpy as np
import pytest

from nnlib import car
from nnlib.car.view.advising import lead
from nnlib.car.view.screen import Screen
from nnlib.ui import links, pinning, staging
from nnlib.ui.reports import Report
from nnlib.ui.state import State

LINE, BLOB = "1.AQIA8Hg8", "1.AQNISHiEhKgKAnh4fXg"


def opened(query):
    return State("car", Screen, links.to_query(links.from_text(Screen, query)[0]))


def choose(state, setting, value):
    state.receive(Report(name="set", setting=setting, value=value))


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        (f"drawing={LINE}&new_sand=cope&test_drawing={BLOB}", ("dunes", "cope")),
        (f"drawing={LINE}&new_sand=learn&test_drawing=1.CwABAmAwbJA", ("dunes", "learn")),
        (f"drawing={LINE}&test_map=road&test_drawing={BLOB}", ("road", "cope")),
        (f"drawing={LINE}&brain=a1", ("dunes", "cope")),
    ],
)
def test_a_new_brain_is_trained_on_the_sand_in_view(query, shown):
    state = opened(query)
    before = state.screen
    assert (before.shown("map"), before.shown("new_sand")) == shown
    choose(state, "new_sand", "retrain")
    after = state.screen
    assert set(state.address) <= {"map", "drawing"} and after.shown("new_sand") == "retrain"
    assert np.array_equal(car.sand_map(after.map, after.drawing), before.ground.sand)
    state.undo()
    assert state.screen == before


@pytest.mark.parametrize("choice", ["cope", "learn"])
def test_a_kept_brain_is_left_alone_by_any_change_of_sand(choice):
    state = opened(f"drawing={LINE}")
    trained, sand = state.screen.part(car.Settings), state.screen.ground.sand
    choose(state, "new_sand", choice)
    assert np.array_equal(state.screen.ground.sand, sand)
    state.receive(Report(name="stroke", tool=1, path=[(0.9, 0.9)]))
    assert state.screen.ground.sand[540, 720] and not sand[540, 720]
    for name in "road", "dunes":
        choose(state, "map", name)
        assert np.array_equal(state.screen.ground.sand, car.sand_map(name))
        assert (state.screen.shown("map"), state.screen.shown("new_sand")) == (name, choice)
        assert state.screen.part(car.Settings) == trained


def test_sand_that_a_link_holds_out_of_view_is_neither_named_nor_sprung_on_the_viewer():
    state = opened(f"test_drawing={LINE}")
    for screen in state.screen, opened(f"drawing={LINE}&test_map=road").screen:
        assert "your sand" not in staging.summary(screen, [], [])
    choose(state, "new_sand", "cope")
    assert np.array_equal(state.screen.ground.sand, car.sand_map())


def test_two_answers_to_the_same_sand_are_titled_by_the_choice():
    learning = opened(f"new_sand=learn&test_drawing={LINE}").screen
    pinned, now = pinning.titles(learning, learning.replace(**learning.retraining))
    assert "Go on learning" in pinned and "Train a new brain" in now
    assert "went on learning" in lead(learning)


def test_a_loaded_brain_goes_when_its_senses_do():
    state = opened("brain=a1&senses=far")
    state.update(senses="near")
    assert (state.screen.brain, state.undo_label) == ("", "Undo: restore your loaded brain")


@pytest.mark.parametrize(
    ("query", "watched"),
    [
        *[(query, "learning") for query in ("", "at=25.5", "pin=%3F", "brain=a1&new_sand=learn")],
        *[
            (query, "drive")
            for query in ("at=0", "at=25", "stage=0", "pin=%3Fstage%3D0", "brain=a1")
        ],
    ],
)
def test_what_play_shows_lasts_through_other_changes(query, watched):
    state = opened(query)
    assert state.screen.shown("watch") == watched
    for changes in {"at": -1}, {"seed": 1}, {"at": 0}:
        state.update(**changes)
        assert State("car", Screen, state.address).screen.shown("watch") == watched


def test_the_learning_can_be_chosen_from_an_early_brain_and_is_no_difference_from_a_pin():
    state = opened("stage=0&at=25")
    choose(state, "watch", "learning")
    assert state.address == {}
    choose(state, "watch", "drive")
    assert state.screen.as_pin == "?" and not state.screen.differences(Screen())

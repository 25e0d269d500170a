"""A page's state under many more sequences than a browser has time for."""

import logging

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from nnlib import classifier, forward, talks
from nnlib.data import Dataset, drawing
from nnlib.lessons import LESSONS
from nnlib.ui import failures, links, work
from nnlib.ui.reports import Kept, Report
from nnlib.ui.state import State
from nnlib.ui.talking.screen import Borrowed, TalkScreen
from tests.screens import experiments_of, opened, screen_of

SHARE = st.integers(1, 239).map(lambda place: place / 240)
TABLE = Dataset([[1], [2]], [0, 1], from_table=True)
GROUNDS = {
    "perceptron": [{"dataset": name} for name in ("and", "clouds", "target")],
    "forward": [example.changes for example in forward.EXAMPLES.values()],
    "descent": [{"dataset": "wave"}, {"hidden": (3,)}, {"by_hand": True}],
    "classifier": [{"dataset": name} for name in ("xor", "hills")],
    "car": [{"map": "road"}, {"test_map": "open"}],
}
EDITS = {
    "perceptron": lambda value: {"points": [(value, 1, 1)], "drawing": ""},
    "forward": lambda value: {"weights": [[(value, 1, 2)], [(0, 9)]]},
    "descent": lambda value: {"start": (value, 1), "placed": [(1, value, 0.2)]},
    "classifier": lambda value: {"edits": [(1, 0, 0, value)]},
    "car": lambda value: {"brain": f"{round(240 * value):x}"},
}


def machine(lesson):
    model = screen_of(lesson)

    class Viewer(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.state, self.history, self.own = State(lesson, model, {}), [], {}

        def made(self):
            screen = self.state.screen
            self.own = {name: getattr(screen, name) for name in screen.own_work}

        def reopened(self):
            state = State(lesson, model, self.state.address)
            state.resume(Kept.model_validate_json(self.state.to_keep().model_dump_json()))
            return state

        def has_own(self, state):
            return all(getattr(state.screen, name) == work for name, work in self.own.items())

        @rule(x=SHARE, y=SHARE)
        def draw(self, x, y):
            if self.state.screen.draws_on:
                self.state.receive(Report(name="stroke", tool=1, path=[(x, y)]))
                self.made()

        @rule(value=SHARE)
        def edit(self, value):
            self.state.update(**EDITS[lesson](value))
            self.made()

        @rule(view=st.sampled_from(["forward", "backward"]), value=SHARE)
        def turn_and_answer(self, view, value):
            if lesson == "forward":
                self.state.receive(Report(name="set", setting="view", value=view))
                self.state.update(backward_answers=str(value))
                self.made()

        @rule(step=st.integers(0, 9), value=SHARE)
        def change_midway(self, step, value):
            if lesson == "classifier":
                self.state.receive(Report(name="set", setting=f"l1.{step}", value=value))
                self.made()

        @rule(name=st.sampled_from(["", "a1", "b2"]))
        def bring_a_table(self, name):
            if lesson == "classifier":
                suiting = self.state.screen.suiting(TABLE) if name else {}
                self.state.update(table=name, **suiting)
                self.made()

        @invariant()
        def a_tables_defaults_need_a_table(self):
            if lesson == "classifier":
                assert self.state.screen.table or not self.state.screen.suited

        @rule()
        def clear(self):
            self.made()
            self.state.receive(Report(name="clear"))

        @rule(changes=st.sampled_from(GROUNDS[lesson]))
        def choose(self, changes):
            self.state.replace(**changes)

        @rule(changes=st.sampled_from([{}, *(each.changes for each in experiments_of(lesson))]))
        def restart(self, changes):
            self.state.restart(changes)

        @rule(steps=st.sampled_from([10, 20, 50]))
        def slide(self, steps):
            self.history.append(self.state.address)
            self.state.update(steps=steps)

        @rule(data=st.data())
        def choose_on_the_stage(self, data):
            if lesson == "car":
                name = data.draw(st.sampled_from(["new_sand", "watch"]))
                value = data.draw(st.sampled_from(list(model.control(name).choices)))
                ground = self.state.screen.ground.sand
                self.state.receive(Report(name="set", setting=name, value=value))
                assert (self.state.screen.ground.sand == ground).all()
                self.made()

        @rule()
        def pin(self):
            self.state.update(pin=self.state.screen.as_pin)

        @rule()
        def back(self):
            if self.history:
                self.state.arrive(self.history.pop())

        @rule()
        def undo(self):
            self.state.undo()
            self.made()

        @rule()
        def reload(self):
            self.state = self.reopened()

        @invariant()
        def the_link_is_the_screen(self):
            assert links.from_query(model, self.state.address) == (self.state.screen, [])
            assert not self.state.problems

        @invariant()
        def own_work_is_at_most_one_undo_away(self):
            if not self.has_own(self.state):
                copy = self.reopened()
                copy.undo()
                assert self.has_own(copy)
            if self.state.screen.own_work:
                self.made()

    return Viewer


@pytest.mark.parametrize("lesson", [lesson.path for lesson in LESSONS])
def test_no_sequence_loses_work(lesson):
    quick = settings(max_examples=60, stateful_step_count=20)
    run_state_machine_as_test(machine(lesson), settings=quick)


TALK = talks.Talk(slides=tuple(talks.Slide(lesson.path, "steps=20") for lesson in LESSONS))


class Listener(RuleBasedStateMachine):
    """Beside the talk, the same is done to the lesson's own page, which must agree."""

    def __init__(self):
        super().__init__()
        self.state, self.history = State(talks.PATH, TalkScreen, {"talk": talks.to_link(TALK)}), []
        self.follow()

    def follow(self):
        screen = self.state.screen
        model = screen_of(screen.slide.lesson)
        self.lesson = State(screen.slide.lesson, model, links.parsed(screen.query))

    def both(self, report):
        self.history.append(self.state.address)
        self.state.receive(report)
        self.lesson.receive(report)

    @rule(number=st.integers(1, len(LESSONS)))
    def turn(self, number):
        before = self.state.screen
        self.state.receive(Report(name="turn", ids=(number,)))
        assert self.state.screen.number == number
        if number != before.number:
            assert self.state.screen.query == "steps=20"
            if before.tried:
                self.reload()
                self.state.undo()
                assert self.state.screen == before
        self.follow()

    @rule(steps=st.sampled_from([10, 20, 50]))
    def slide(self, steps):
        self.both(Report(name="set", setting="steps", value=steps))

    @rule(x=SHARE, y=SHARE)
    def draw(self, x, y):
        if self.lesson.screen.draws_on:
            self.both(Report(name="stroke", tool=1, path=[(x, y)]))

    @rule(steps=st.sampled_from([10, 50]))
    def change_in_a_dialog(self, steps):
        Borrowed(self.state).update(steps=steps)
        self.lesson.update(steps=steps)

    @rule()
    def undo(self):
        self.state.undo()
        self.follow()

    @rule()
    def back(self):
        if self.history:
            self.state.arrive(self.history.pop())
            self.follow()

    @rule()
    def reload(self):
        kept = Kept.model_validate_json(self.state.to_keep().model_dump_json())
        self.state = State(talks.PATH, TalkScreen, self.state.address)
        self.state.resume(kept)

    @invariant()
    def the_link_is_the_lessons_screen(self):
        assert links.from_query(TalkScreen, self.state.address) == (self.state.screen, [])
        assert Borrowed(self.state).screen == self.lesson.screen and not self.state.problems


def test_no_sequence_in_a_talk_loses_work():
    run_state_machine_as_test(Listener, settings=settings(max_examples=40, stateful_step_count=20))


def test_a_stroke_drops_what_an_old_links_clear_had_wiped():
    old = drawing.extended(drawing.extended("", 1, [(0.5, 0.5)]), drawing.CLEAR, [])
    strokes = drawing.decode(drawing.extended(old, 0, [(0.1, 0.1)]))
    assert [stroke.tool for stroke in strokes] == [drawing.CLEAR, 0]


def test_our_own_error_is_logged_and_gets_an_apology(monkeypatch, caplog):
    def broken(run):
        raise ValueError("operands could not be broadcast together")

    monkeypatch.setattr("nnlib.classifier.diagnosis._overfits", broken)
    with caplog.at_level(logging.ERROR, "nnlib"):
        app = opened("classifier", {"seed": "31337"}, errors=["Sorry"])
    assert [each.value.replace("\\", "") for each in app.error] == [failures.APOLOGY]
    assert "operands could not" in caplog.text and "Traceback" in caplog.text


def test_the_cache_refuses_functions_that_share_a_name():
    def train_with(seed):
        return lambda: classifier.train(classifier.Settings(seed=seed))

    with pytest.raises(TypeError, match="cache key"):
        work.compute(train_with(1))


def test_undo_brings_back_typed_inputs_and_leaves_a_later_pin():
    state = State("forward", screen_of("forward"), {"inputs": "1.234,7.5"})
    state.restart({})
    state.update(pin="?depth=1")
    state.undo()
    assert state.address == {"inputs": "1.234,7.5", "pin": "?depth=1"}


def test_a_removed_input_is_one_undo_away():
    state = State("forward", screen_of("forward"), {"inputs": "3,7.25"})
    state.receive(Report(name="remove", setting="inputs"))
    state.undo()
    assert state.screen.inputs == (3, 7.25)


def test_sand_painted_for_the_test_stays_when_the_car_retrains():
    state = State("car", screen_of("car"), {"new_sand": "cope", "test_drawing": "1.AQIA8Hg8"})
    state.receive(Report(name="set", setting="new_sand", value="retrain"))
    assert state.address == {"drawing": "1.AQIA8Hg8"}


def test_the_positive_class_does_not_follow_to_another_table():
    state = State("perceptron", screen_of("perceptron"), {"table": "a1", "positive": "0"})
    state.update(table="b2")
    assert state.screen.positive == -1
    state.undo()
    assert state.screen.positive == 0

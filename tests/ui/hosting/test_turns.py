import threading

import pytest

from nnlib.ui.hosting import turns


def script(entered):
    def run():
        with turns.in_turn():
            entered.set()

    threading.Thread(target=run, daemon=True).start()
    return entered


def test_a_script_waits_until_the_one_before_steps_aside(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 600)
    with turns.in_turn():
        entered = script(threading.Event())
        assert not entered.wait(0.1)
        turns.step_aside()
        assert entered.wait(60)


def test_a_script_that_fails_ends_its_turn(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 600)
    with pytest.raises(ZeroDivisionError), turns.in_turn():
        raise ZeroDivisionError
    assert script(threading.Event()).wait(60)


def test_a_script_that_comes_back_from_its_work_goes_before_later_ones(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", 600)
    order, joined, join = [], threading.Semaphore(0), turns.lane.join
    aside, done_working = threading.Event(), threading.Event()

    def early():
        with turns.in_turn():
            turns.step_aside()
            aside.set()
            done_working.wait(60)
            turns.step_back()
            order.append("early")

    threading.Thread(target=early, daemon=True).start()
    aside.wait(60)
    with turns.in_turn():
        monkeypatch.setattr(turns.lane, "join", lambda ticket: (join(ticket), joined.release())[0])
        late = script(threading.Event())
        joined.acquire(timeout=60)
        done_working.set()
        joined.acquire(timeout=60)
    assert late.wait(60) and order == ["early"]


def test_a_stuck_script_does_not_stop_the_others():
    with turns.in_turn():
        assert script(threading.Event()).wait(60)

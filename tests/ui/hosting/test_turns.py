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


def test_a_stuck_script_does_not_stop_the_others():
    with turns.in_turn():
        assert script(threading.Event()).wait(60)

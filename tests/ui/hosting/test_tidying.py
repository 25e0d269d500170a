from unittest.mock import MagicMock

import pytest

from nnlib.ui.hosting import crowd, memory, tidying, turns


@pytest.mark.parametrize(("leaving", "due"), [(True, [590, 620, 650, 680]), (False, [650, 680])])
def test_a_large_process_is_collected_once_for_each_spell_of_growth(monkeypatch, leaving, due):
    level, collected, server = 0, [], MagicMock()
    server._session_mgr.list_sessions = lambda: [MagicMock()] if leaving else []
    monkeypatch.setattr(memory, "resident", lambda: level * 10**6)
    monkeypatch.setattr(memory, "collect", lambda: collected.append(level))
    monkeypatch.setattr(crowd, "here", crowd.Crowd(lambda: 0))
    tidier = tidying.Tidier(server, list, list)
    for level in 400, 570, 590, 600, 610, 620, 620, 650, 660, 680:  # noqa: B007
        tidier.tidy()
    assert collected == due


def test_a_busy_rooms_objects_settle_only_between_scripts(monkeypatch):
    settled = []
    monkeypatch.setattr(memory, "resident", lambda: 0)
    monkeypatch.setattr(memory, "settle", lambda: settled.append(True))
    monkeypatch.setattr(crowd, "here", crowd.Crowd(lambda: 0))
    tidier = tidying.Tidier(MagicMock(), list, list)
    tidier.tidy()
    for viewer in range(crowd.LARGE + 1):
        crowd.here.note(str(viewer))
    with turns.in_turn():
        turns.step_aside()
        tidier.tidy()
    assert not settled
    tidier.tidy()
    assert settled

from unittest.mock import MagicMock

from nnlib.ui.hosting import memory, tidying


def test_a_large_process_is_collected_once_for_each_spell_of_growth(monkeypatch):
    level, collected = 0, []
    monkeypatch.setattr(memory, "resident", lambda: level * 10**6)
    monkeypatch.setattr(memory, "collect", lambda: collected.append(level))
    tidier = tidying.Tidier(MagicMock(), list, list)
    for level in 400, 570, 590, 600, 610, 620, 620:  # noqa: B007
        tidier.tidy()
    assert collected == [590, 620]

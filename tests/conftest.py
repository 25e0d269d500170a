import ast
import itertools
import subprocess
import sys

import pytest
from hypothesis import settings

from nnlib.ui.hosting import crowd, room

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_crowd(monkeypatch):
    """Pages that are run in this process come quickly enough to count as a crowd."""
    monkeypatch.setattr(crowd, "here", crowd.Crowd(itertools.count().__next__))


@pytest.fixture(autouse=True)
def no_other_memory(monkeypatch):
    """This process holds PyTorch and much else that a server does not."""
    monkeypatch.setattr(room.shared, "resident", lambda: 0)


@pytest.fixture
def run_script(tmp_path):
    """Runs an exported script away from the project, and returns what it printed by name."""

    def run(source):
        assert "nnlib" not in source
        (tmp_path / "script.py").write_text(source, "utf-8")
        command = [sys.executable, "-I", "script.py"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        lines = (line.split(": ", 1) for line in done.stdout.splitlines())
        return {name: ast.literal_eval(value) for name, value in lines}

    return run

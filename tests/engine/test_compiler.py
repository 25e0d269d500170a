import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CALLER = """
from nnlib.engine.compiler import kernel
from callee import answer
@kernel
def ask():
    return answer()
print(ask(), len(ask.stats.cache_hits))
"""
CALLEE = "from nnlib.engine.compiler import routine\n@routine\ndef answer():\n    return {}\n"


def test_the_disk_cache_notices_an_edit_in_another_file(tmp_path):
    def ask(answer):
        (tmp_path / "callee.py").write_text(CALLEE.format(answer))
        start = f"import sys; sys.path += [{str(ROOT)!r}]; import caller"
        return subprocess.check_output([sys.executable, "-B", "-c", start], cwd=tmp_path).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert [ask(1), ask(1), ask(2)] == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]


@pytest.mark.parametrize(("sabotage", "loaded"), [("", b"1"), ("sys.executable = 'none'", b"0")])
def test_a_server_compiles_in_another_process_if_it_can(tmp_path, sabotage, loaded):
    (tmp_path / "callee.py").write_text(CALLEE.format(7))
    (tmp_path / "caller.py").write_text(CALLER.partition("print")[0])
    start = f"""
import sys; sys.path += [{str(ROOT)!r}]; {sabotage}
from caller import ask
from nnlib.engine import apart
apart.here.wanted = True
print(ask(), len(ask.stats.cache_hits))
apart.here.finish()
"""
    said = subprocess.check_output([sys.executable, "-B", "-c", start], cwd=tmp_path)
    assert said.split() == [b"7", loaded]

import subprocess
import sys

import chardet.models
import pytest

from benchmarks.driver import ROOT
from nnlib import data, wording
from nnlib.stage import packing
from nnlib.ui.hosting import allocator, memory

# Objects from before the change grow and die after it, among new ones.
SURVIVORS = """
import psutil
from nnlib.ui.hosting import allocator

older = [[str(at)] for at in range(50_000)]
allocator.keep_small()
allocator.keep_small()
for each in older:
    each += range(int(each[0]) % 99)
assert all(each[1:] == [*range(at % 99)] for at, each in enumerate(older))
del older
allocator.glibc().malloc_trim(0)

sizes = [psutil.Process().memory_info().rss]
made = [bytes(200) + b"!" * (at % 9) for at in range(400_000)]
sizes.append(psutil.Process().memory_info().rss)
made = made[::2_000]
allocator.glibc().malloc_trim(0)
sizes.append(psutil.Process().memory_info().rss)
print((sizes[2] - sizes[0]) / (sizes[1] - sizes[0]))
"""


@pytest.mark.skipif(not allocator.glibc(), reason="Other systems keep their own allocators.")
def test_a_few_objects_that_outlive_a_class_do_not_keep_its_memory():
    kept = subprocess.check_output([sys.executable, "-c", SURVIVORS], cwd=ROOT, text=True)
    assert float(kept) < 0.2


@pytest.mark.parametrize("before", ["", "import pyarrow"])
def test_arrow_uses_the_systems_pool_whenever_it_is_loaded(before):
    script = f"""{before}
from nnlib.ui.hosting import allocator
allocator.keep_small()
import pyarrow
print(pyarrow.default_memory_pool().backend_name)"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).split() == [b"system"]


def test_caches_that_viewers_fill_are_emptied_and_tables_still_read():
    file = "größe,label\n1,a\n2,b\n3,a\n4,b\n".encode()
    before, player = data.read_table(file), packing.player()
    wording.numeral(1.5)
    memory.empty_caches()
    assert not chardet.models.get_enc_index.cache_info().currsize
    assert not wording.numeral.cache_info().currsize and packing.player() is player
    assert data.read_table(file).fingerprint == before.fingerprint

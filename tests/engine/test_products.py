import os
import subprocess
import sys
from pathlib import Path

TRAIN = """
import sys
from nnlib.engine.simd import products
products._MANY_REGISTERS = sys.argv[1] == "many"
from nnlib import classifier
for hidden in (64, 32), (48, 13, 16), (7, 1, 20):
    for batch in 10, 30, 48, 128:
        run = classifier.train(
            classifier.Settings(hidden=hidden, batch_size=batch, activation="tanh", steps=100)
        )
        print(run.outputs.tobytes().hex())
"""


def test_every_processors_tiles_give_the_same_bits(tmp_path):
    few, many = (
        subprocess.check_output(
            [sys.executable, "-c", TRAIN, registers],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / registers)},
        ).split()
        for registers in ("few", "many")
    )
    assert few == many
    assert len(set(few)) == 12

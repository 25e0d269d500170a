"""How much work a run is, so that none can stall a shared server."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from nnlib.engine.simd.vectors import LANES, TILE, padded
from nnlib.errors import InputError
from nnlib.progress import Progress

# One unit of work is one weight applied to one row, forwards and back.
RUN_BUDGET = 300 * 10**9
_SLICE = 600 * 10**6  # the work between two reports of progress
_STEP_OVERHEAD = 6_000


def step_work(sizes: Sequence[int], batch_size: int) -> int:
    weights = sum(padded(a, TILE) * padded(b, TILE) for a, b in pairwise(sizes))
    return weights * (padded(batch_size, LANES) + LANES) + _STEP_OVERHEAD


def check(work: int, budget: int, what: str) -> None:
    if work > budget:
        raise InputError(
            f"{what} needs {work / budget:.0%} of the work budget. "
            "Lower the steps, the batch size, or the number or size of the hidden layers."
        )


def slices(steps: int, work_per_step: int, progress: Progress) -> Iterator[tuple[int, int]]:
    """(start, stop) ranges that cover `steps`, with a report of progress before each."""
    length = max(1, _SLICE // work_per_step)
    for start in range(0, steps, length):
        progress(start / steps)
        yield start, min(start + length, steps)

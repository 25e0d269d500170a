"""Forward propagation's scene."""

from nnlib.forward import Trace
from nnlib.forward.practice import digits_needed
from nnlib.stage import arithmetic
from nnlib.stage.scene import Scene


def scene(trace: Trace, practice: bool = False) -> Scene:
    """For `practice`, with no values and with every digit that the answers need."""
    if practice:
        return arithmetic.scene(trace, hidden=True, digits=digits_needed(trace))
    return arithmetic.scene(trace)

"""A network small enough to follow with a pencil, forwards and backwards."""

from nnlib.engine.tracing import Trace
from nnlib.forward.backward_practice import mark_step
from nnlib.forward.descent import Descent, descend
from nnlib.forward.examples import EXAMPLES
from nnlib.forward.network import model, trace
from nnlib.forward.practice import exercise, instructions, mark
from nnlib.forward.settings import Settings

__all__ = [
    "EXAMPLES",
    "Descent",
    "Settings",
    "Trace",
    "descend",
    "exercise",
    "instructions",
    "mark",
    "mark_step",
    "model",
    "trace",
]

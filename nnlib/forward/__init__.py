"""A network small enough to follow with a pencil, forwards and backwards."""

from nnlib.forward.descent import Descent, descend
from nnlib.forward.examples import EXAMPLES
from nnlib.forward.practice import exercise, instructions, mark
from nnlib.forward.settings import Settings
from nnlib.forward.tracing import Trace, model, trace

__all__ = [
    "EXAMPLES",
    "Descent",
    "Settings",
    "Trace",
    "descend",
    "exercise",
    "instructions",
    "mark",
    "model",
    "trace",
]

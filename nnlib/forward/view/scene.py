"""Forward propagation's scene."""

from dataclasses import replace

from nnlib.forward import Trace
from nnlib.forward.practice import digits_needed
from nnlib.stage import arithmetic
from nnlib.stage.scene import Readout, Scene
from nnlib.wording import number


def scene(trace: Trace, practice: bool = False, final: bool = False) -> Scene:
    """For `practice`, with no values and with every digit that the answers need."""
    if practice:
        return arithmetic.scene(trace, hidden=True, digits=digits_needed(trace))
    whole = arithmetic.scene(trace, editable=not final, final=final)
    (act,), outputs = whole.acts, trace.layers[-1].names
    frames = len(act.steps)
    readouts = [
        Readout(name.capitalize(), [*[""] * (frames - len(outputs) + at), number(value, 6)])
        for at, (name, value) in enumerate(zip(outputs, trace.output, strict=True))
    ]
    return replace(whole, acts=[replace(act, readouts=readouts)])

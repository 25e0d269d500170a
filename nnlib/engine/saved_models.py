"""The file in which a lesson saves its model.

Format 1 is a dictionary for `torch.load(weights_only=True)`: `format`, `lesson`, `state_dict` (of a
Sequential, in float64, for inputs in the user's own units) and plain facts such as the activation.
Format 2 adds `preparation`, which says how a table becomes those inputs, and the classifier's
`data`, penalties and cut-off.
"""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from nnlib.engine import weights_file
from nnlib.engine.blueprint import Layer
from nnlib.errors import InputError

FORMATS = 1, 2


def to_bytes(lesson: str, layers: Sequence[Layer], **facts: Any) -> bytes:
    state = weights_file.state_of(layers, count(step=2))  # the activations have the odd numbers
    # An earlier release can then open whatever it would understand in full.
    oldest = 2 if {"preparation", "data"} & set(facts) else 1
    return weights_file.to_bytes({"format": oldest, "lesson": lesson, "state_dict": state, **facts})


def read(source: weights_file.Source, lesson: str) -> tuple[list[Layer], Mapping[str, Any]]:
    """The layers, and the whole dictionary. A bare state dict is welcome too."""
    contents = weights_file.read(source)
    if "state_dict" not in contents:
        return weights_file.layers_in(contents), {}
    if repr(contents.get("format", 1)) not in map(repr, FORMATS):
        raise InputError("The file was saved by a newer release of Neural Lab.")
    if str(contents.get("lesson", lesson)) != lesson:
        raise InputError("The file holds a model from another lesson.")
    return weights_file.layers_in(contents["state_dict"]), contents

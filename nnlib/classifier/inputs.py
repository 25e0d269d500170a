"""The inputs that a network can be given, made from a point's two coordinates."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

INPUTS = {
    "x1": "{x1}",
    "x2": "{x2}",
    "x1_squared": "{x1}²",
    "x2_squared": "{x2}²",
    "product": "{x1} × {x2}",
    "sin_x1": "sin {x1}",
    "sin_x2": "sin {x2}",
}
PLAIN = ("x1", "x2")


def make_inputs(points: Any, names: Sequence[str], library: ModuleType) -> Any:
    """The named inputs of points [..., 2]. `library` is numpy or torch."""
    x1, x2 = points[..., 0], points[..., 1]
    columns = {
        "x1": x1,
        "x2": x2,
        "x1_squared": x1 * x1,
        "x2_squared": x2 * x2,
        "product": x1 * x2,
        "sin_x1": library.sin(x1),
        "sin_x2": library.sin(x2),
    }
    return library.stack([columns[name] for name in names], -1)

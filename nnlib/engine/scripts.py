"""Pieces of the standalone scripts that lessons export."""

import inspect
import io
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nnlib.engine.blueprint import ACTIVATIONS


def source_of(*definitions: Any) -> str:
    """Their real source, without the decorators that compile them."""
    texts = (inspect.getsource(inspect.unwrap(each)) for each in definitions)
    return "\n\n".join(text.removeprefix("@kernel\n").removeprefix("@routine\n") for text in texts)


def sequential(sizes: Sequence[int], activation: str, output_activation: str = "") -> str:
    """The source of the module that `blueprint.to_module` builds."""
    lines = []
    for index, (inputs, outputs) in enumerate(pairwise(sizes), start=2):
        lines.append(f"nn.Linear({inputs}, {outputs})")
        if after := (activation if index < len(sizes) else output_activation):
            lines.append(f"nn.{ACTIVATIONS[after].module}()")
    return "nn.Sequential(\n" + "".join(f"    {line},\n" for line in lines) + ")"


def rows_text(rows: np.ndarray) -> str:
    """A string literal of the rows, exact to the last bit."""
    text = io.StringIO()
    for start in range(0, len(rows), 5_000):
        text.writelines(
            " ".join(map(repr, row)) + "\n" for row in rows[start : start + 5_000].tolist()
        )
    return f'"""\\\n{text.getvalue()}"""'

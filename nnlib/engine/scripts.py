"""A lesson's reference, as a script that repeats one run."""

import ast
import inspect
import io
from collections.abc import Sequence
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any

import numpy as np

from nnlib.engine.blueprint import ACTIVATIONS


def with_values(reference: ModuleType, **literals: str) -> str:
    """The module's source, with each named constant given another literal. Comments stay."""
    source = inspect.getsource(reference).encode()
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    values = {
        ast.unparse(line.targets[0] if isinstance(line, ast.Assign) else line.target): line.value
        for line in ast.parse(source).body
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value
    }
    for name in sorted(literals, key=lambda name: -values[name].lineno):
        value = values[name]
        start = starts[value.lineno - 1] + value.col_offset
        end = starts[(value.end_lineno or 0) - 1] + (value.end_col_offset or 0)
        source = source[:start] + literals[name].encode() + source[end:]
    return source.decode()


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

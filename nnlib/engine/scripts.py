"""A lesson's reference, as a script that repeats one run."""

import ast
import inspect
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import accumulate
from types import ModuleType
from typing import Any

import numpy as np

_BULKY = 30  # items
BRIEF_ROWS = _BULKY + 1  # of a table, which stand for all in a brief script


@cache
def unrun(name: str) -> ModuleType:
    """A reference that is read and not imported, since it needs PyTorch.

    A constant that is not a literal is missing, so any value given for it counts as changed.
    """
    package, _, module = name.rpartition(".")
    reference = ModuleType(name)
    reference.__file__ = str(files(package) / f"{module}.py")
    for constant, value in _parsed(reference)[1].items():
        with suppress(ValueError):
            setattr(reference, constant, ast.literal_eval(value))
    return reference


def script(reference: ModuleType, brief: bool, **values: Any) -> str:
    """The reference with these values. `brief` is for reading, and leaves out the bulky ones."""
    changed = {
        name: _literal(value, brief)
        for name, value in values.items()
        if not _same(value, getattr(reference, name, ...))
    }
    return with_values(reference, **changed)


def with_values(reference: ModuleType, **literals: str) -> str:
    """The module's source, with each named constant given another literal. Comments stay."""
    source, values = _parsed(reference)
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    for name in sorted(literals, key=lambda name: -values[name].lineno):
        value = values[name]
        start = starts[value.lineno - 1] + value.col_offset
        end = starts[(value.end_lineno or 0) - 1] + (value.end_col_offset or 0)
        source = source[:start] + literals[name].encode() + source[end:]
    return source.decode()


@cache
def _parsed(reference: ModuleType) -> tuple[bytes, dict[str, ast.expr]]:
    """The source, and each constant's value in it."""
    source = inspect.getsource(reference).encode()
    return source, {
        ast.unparse(line.targets[0] if isinstance(line, ast.Assign) else line.target): line.value
        for line in ast.parse(source).body
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value
    }


def _same(value: Any, other: Any) -> bool:
    return np.array_equal(value, other) if isinstance(value, np.ndarray) else value == other


def _literal(value: Any, brief: bool) -> str:
    """An array holds rows. A bulky one becomes a flat list of words, exact to the last bit."""
    is_array = isinstance(value, np.ndarray)
    if (is_array and value.size > _BULKY) or (isinstance(value, list) and len(value) > _BULKY):
        if brief:
            return "...  # too long to show here"
        if is_array:
            lines = "".join(" ".join(map(repr, row.tolist())) + "\n" for row in value)
            return f'"""\\\n{lines}""".split()'
    value = value.tolist() if is_array else value
    if isinstance(value, list) and len(repr(value)) > 60:
        return "[\n" + "".join(f"    {item!r},\n" for item in value) + "]"
    return repr(value)

"""Datasets: generated, drawn, or read from a user's table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nnlib.data.dataset import Dataset
from nnlib.data.generators import generate
from nnlib.data.saved import Preparation

if TYPE_CHECKING:
    from nnlib.data.tables import open_table, read_table

__all__ = ["Dataset", "Preparation", "generate", "open_table", "read_table"]


def __getattr__(name: str) -> Any:
    """The table reader brings pandas with it, so it loads on first use."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("nnlib.data.tables"), name)

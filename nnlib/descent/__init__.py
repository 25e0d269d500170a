"""Gradient descent fits a line, or a sum of neurons, to points with one input."""

from nnlib.descent.run import Run
from nnlib.descent.settings import Settings
from nnlib.descent.training import train

__all__ = ["Run", "Settings", "train"]

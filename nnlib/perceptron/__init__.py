"""One neuron that finds a separating line by correcting its mistakes."""

from nnlib.perceptron.explanation import outcome, steps_of
from nnlib.perceptron.settings import Settings
from nnlib.perceptron.training import Run, train

__all__ = ["Run", "Settings", "outcome", "steps_of", "train"]

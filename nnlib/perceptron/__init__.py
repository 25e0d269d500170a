"""One neuron that finds a separating line by correcting its mistakes."""

from nnlib.perceptron.explanation import outcome, steps_of
from nnlib.perceptron.loading import load
from nnlib.perceptron.orders import Orders, random_orders
from nnlib.perceptron.settings import Settings
from nnlib.perceptron.training import Run, train

__all__ = ["Orders", "Run", "Settings", "load", "outcome", "random_orders", "steps_of", "train"]

"""A network that learns to sort points into classes, or to fit a surface."""

from nnlib.classifier.advice import advise
from nnlib.classifier.columns import reliance
from nnlib.classifier.depth import gradient_sizes, hidden_view
from nnlib.classifier.diagnosis import diagnose
from nnlib.classifier.editing import edit
from nnlib.classifier.loading import load
from nnlib.classifier.playground import from_playground
from nnlib.classifier.run import Run
from nnlib.classifier.settings import Settings
from nnlib.classifier.sweeps import map_of, seeds_of, sweep
from nnlib.classifier.training import train

__all__ = [
    "Run",
    "Settings",
    "advise",
    "diagnose",
    "edit",
    "from_playground",
    "gradient_sizes",
    "hidden_view",
    "load",
    "map_of",
    "reliance",
    "seeds_of",
    "sweep",
    "train",
]

"""A car that learns by deep Q-learning to shuttle between two corners and keep off the sand."""

from nnlib.car.brains import load_brain, save_brain
from nnlib.car.driving import Drive
from nnlib.car.maps import sand_map
from nnlib.car.settings import RECIPES, Settings
from nnlib.car.training import Run, train
from nnlib.car.trials import baselines, drive
from nnlib.car.updating import updates

__all__ = [
    "RECIPES",
    "Drive",
    "Run",
    "Settings",
    "baselines",
    "drive",
    "load_brain",
    "sand_map",
    "save_brain",
    "train",
    "updates",
]

"""The classifier's presets and one-click experiments."""

from typing import Any

from nnlib.classifier.playground import from_playground
from nnlib.experiments import Experiment

PLAYGROUND = "Playground's default"
_SHARP = {"loss": "cross_entropy", "l2": 0.0001, "steps": 20_000}
PRESETS: dict[str, dict[str, Any]] = {
    "The circle recipe": {},
    "A sharper circle": {**_SHARP, "learning_rate": 0.01},
    "Two spirals": {
        **_SHARP,
        "dataset": "spirals",
        "hidden": (24, 24),
        "start": "he",
        "learning_rate": 0.003,
    },
    PLAYGROUND: from_playground().changes(),
}

_NOISY = {
    "dataset": "moons",
    "noise": 0.6,
    "points": 200,
    "train_share": 0.3,
    "hidden": (32, 32),
    "start": "he",
    "learning_rate": 0.003,
    "steps": 10_000,
}

_DEEP = {
    "hidden": (8,) * 6,
    "start": "xavier",
    "optimizer": "sgd",
    "learning_rate": 0.03,
    "l2": 0,
    "steps": 10_000,
    "view": "gradients",
}

EXPERIMENTS = (
    Experiment(
        "How few neurons can close a circle?",
        {"hidden": (2,)},
        "Each ReLU adds one fold. Two leave the shape open; three can close it.",
        beside={"hidden": (3,)},
    ),
    Experiment(
        "What if the rate is too high?",
        {"learning_rate": 3},
        "Big steps push every ReLU below zero, where it stays: the network stops learning.",
        beside={},
    ),
    Experiment(
        "What cures overfitting?",
        _NOISY,
        "Without a penalty it learns the noise by heart. "
        "With L2 it does worse in training, better in the test.",
        beside={**_NOISY, "l2": 0},
    ),
    Experiment(
        "Can better inputs replace the hidden layer?",
        {**_SHARP, "inputs": ("x1_squared", "x2_squared"), "hidden": (), "learning_rate": 0.03},
        "Yes: given the squares, a single neuron finds the circle.",
    ),
    Experiment(
        "Why not start from zero?",
        {"start": "zeros", "activation": "tanh"},
        "Identical neurons get identical updates, so the whole layer acts as one.",
    ),
    Experiment(
        "What does it take to learn spirals?",
        PRESETS["Two spirals"],
        "A second, wider layer and a lighter penalty. The circle's recipe gets nowhere near.",
        beside={"dataset": "spirals"},
    ),
    Experiment(
        "What does a hidden layer do to the points?",
        {
            "dataset": "moons",
            "hidden": (4, 2),
            "activation": "tanh",
            "start": "xavier",
            "l2": 0.001,
            "steps": 7_000,
            "learning_rate": 0.003,
            "view": "hidden",
        },
        "It bends the plane until one straight line separates the classes.",
    ),
    Experiment(
        "Why do six sigmoid layers stall?",
        {**_DEEP, "activation": "sigmoid"},
        "Each sigmoid shrinks the gradient on its way back, so the first layers starve. "
        "ReLU passes it on.",
        beside=_DEEP,
    ),
)

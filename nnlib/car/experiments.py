"""The car's one-click experiments."""

from nnlib.car.settings import RECIPES
from nnlib.experiments import Experiment

_GOAL = RECIPES["goal"]
_HURRIED = {"steps": 1_000, "learning_rate": 0.03, "keep_best": False}

EXPERIMENTS = (
    Experiment(
        "Why look ahead?",
        _GOAL | {"discount": 0},
        "Only arriving pays here. At discount 0 its value never spreads back, and the car is lost.",
        beside=_GOAL,
    ),
    Experiment(
        "Why a target network?",
        _GOAL | {"target_every": 1},
        "Without one, each update moves its own target, and the car makes far fewer trips.",
        beside=_GOAL,
    ),
    Experiment(
        "Why replay old memories?",
        _HURRIED | {"replay_size": 1},
        "Learning in a hurry from the last step alone, it makes far fewer trips. "
        "Given 20,000 steps, it does well even so.",
        beside=_HURRIED,
    ),
    Experiment(
        "What does tuning buy?",
        {},
        "The same network makes more trips than with the course's recipe.",
        beside=RECIPES["course"],
    ),
    Experiment(
        "What if the rate is too high?",
        {"learning_rate": 1},
        "Each update wrecks the last, and the car never learns the way.",
        beside={},
    ),
    Experiment(
        "Why are walls hard?",
        RECIPES["walls"],
        "The way round leads away from the goal. That takes a sense of place and a long view.",
        beside={"map": "walls"},
    ),
)

"""The car's one-click experiments."""

from nnlib.car.settings import RECIPES
from nnlib.experiments import Experiment

EXPERIMENTS = (
    Experiment(
        "What does tuning buy?",
        {},
        "The same network makes more trips than with the course's recipe.",
        beside=RECIPES["course"],
    ),
    Experiment(
        "Does it need a sand penalty?",
        {"sand_penalty": 0},
        "Not here: a step on sand earns nothing, and that is reason enough to go round.",
        beside={},
    ),
    Experiment(
        "What if the rate is too high?",
        {"learning_rate": 1},
        "Each update wrecks the last, and the car never learns the way.",
        beside={},
    ),
    Experiment(
        "Does it need to explore?",
        {"epsilon": 0},
        "Not here: random restarts show it enough of the map, and it does about as well.",
        beside={},
    ),
    Experiment(
        "Why are walls hard?",
        RECIPES["walls"],
        "The way round leads away from the goal. That takes a sense of place and a long view.",
        beside={"map": "walls"},
    ),
)

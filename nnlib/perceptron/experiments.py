"""The perceptron's one-click experiments."""

from nnlib.experiments import Experiment

_ZERO = {"start": (0, 0, 0)}
_TARGET = {**_ZERO, "dataset": "target", "steps": 1_000_000}

EXPERIMENTS = (
    Experiment(
        "Can it learn XOR?",
        {"dataset": "xor", "steps": 100},
        "No: AND is soon solved, but no line splits XOR, so the weights go round for ever.",
        beside={"dataset": "and", "steps": 100},
    ),
    Experiment(
        "What if the rate is tiny?",
        {"learning_rate": 0.002},
        "It still gets there, but the line creeps and needs far more updates.",
        beside={},
    ),
    Experiment(
        "Does the rate matter from zero?",
        {**_ZERO, "learning_rate": 100},
        "No: it only scales the weights, so both runs draw the same lines.",
        beside=_ZERO,
    ),
    Experiment(
        "Is a narrow gap harder?",
        {**_ZERO, "dataset": "clouds", "gap": 0, "steps": 10_000},
        "Yes: it takes more updates, and Novikoff's bound grows too.",
        beside={**_ZERO, "dataset": "clouds", "gap": 1, "steps": 10_000},
    ),
    Experiment(
        "Does it work in 50 dimensions?",
        {"dataset": "many", "coordinates": 50, "steps": 10_000},
        "Yes, with the same rule: watch every point cross to its own side of the plane.",
    ),
    Experiment(
        "Does it find the true line?",
        {**_TARGET, "target_points": 1_000},
        "Only as far as the points pin it down: 20 leave room for many lines, and 1,000 for few.",
        beside=_TARGET,
    ),
)

"""The descent's one-click experiments."""

from nnlib.experiments import Experiment

_NOISY = {"dataset": "parabola", "noise": 0.4, "train_share": 0.6, "steps": 20_000}

EXPERIMENTS = (
    Experiment(
        "How high can the rate go?",
        {"learning_rate": 0.36, "steps": 50},
        "To 2 over the steepest curvature, here 0.344. Just under, the zigzag dies away; "
        "just over, it grows.",
        beside={"learning_rate": 0.33, "steps": 50},
    ),
    Experiment(
        "Which optimiser gets down first?",
        {"race": True, "learning_rate": 0.02, "steps": 500},
        "Momentum, though it overshoots. SGD crawls along the valley, "
        "and Adam moves at most about the rate at each step.",
    ),
    Experiment(
        "What if each step sees one point?",
        {"batch_size": 1, "learning_rate": 0.1, "steps": 100},
        "Each point pulls its own way, so the path wanders and never quite settles.",
        beside={"learning_rate": 0.1, "steps": 100},
    ),
    Experiment(
        "Why standardise the data?",
        {"standardise": True, "learning_rate": 0.3, "steps": 5},
        "The valley becomes a round bowl, and every step points straight at the bottom.",
        beside={"learning_rate": 0.3, "steps": 5},
    ),
    Experiment(
        "Can enough neurons fit any curve?",
        {"dataset": "nielsen", "hidden": (20,), "steps": 20_000},
        "Each neuron adds one step up or down. Three give the outline; twenty follow every wiggle.",
        beside={"dataset": "nielsen", "hidden": (3,), "steps": 20_000},
    ),
    Experiment(
        "Can a network fit too well?",
        {**_NOISY, "hidden": (40,)},
        "Forty neurons learn the noise by heart. On the held-out points, three do better.",
        beside={**_NOISY, "hidden": (3,)},
    ),
)

"""Forward propagation's one-click experiments."""

from nnlib.experiments import Experiment
from nnlib.forward.examples import EXAMPLES

EXPERIMENTS = (
    Experiment(
        "What if there is no activation?",
        {"activation": "linear"},
        "The layers collapse into one: the output's chart, below, is a flat slope, with no folds.",
    ),
    Experiment(
        "How does a hidden layer solve XOR?",
        EXAMPLES["xor"].changes,
        "The second ReLU fires only when both inputs are on, and then cancels the first.",
    ),
    Experiment(
        "Can an input silence everything?",
        {"inputs": (-3, 0)},
        "Yes: every ReLU is off, so the output is zero and no gradient flows back.",
    ),
    Experiment(
        "Is zero loss always learning?",
        {"view": "backward", "targets": (0,), "learning_rate": 0.0001},
        "No: one big step silences the ReLUs, and the output only happens to match.",
    ),
    Experiment(
        "What if the rate is too high?",
        {
            **EXAMPLES["gradient_step"].changes,
            "learning_rate": 0.1,
            "steps": 10,
            "view": "backward",
        },
        "Each step overshoots further than the last, so the loss grows.",
    ),
    Experiment(
        "Where do Mazur's 10,000 steps end?",
        {**EXAMPLES["mazur"].changes, "steps": 10_000, "view": "backward"},
        "Close to the targets, but ever more slowly: out there a sigmoid has almost no slope.",
    ),
)

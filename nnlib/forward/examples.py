"""Published worked examples, each with its source."""

from typing import Any, NamedTuple

_DATACAMP = "From DataCamp's *Introduction to Deep Learning in Python*."
_ONE_HIDDEN = {"depth": 1, "weights": (((0, 2, 4), (0, 4, -5)), ((0, 2, 7),))}


class Example(NamedTuple):
    label: str
    changes: dict[str, Any]  # from the default settings
    credit: str = _DATACAMP


EXAMPLES = {
    "two_hidden": Example("Two hidden layers", {}),
    "one_hidden": Example("One hidden layer", {**_ONE_HIDDEN, "learning_rate": 0.0001}),
    "no_activation": Example(
        "One hidden layer, no activation",
        {**_ONE_HIDDEN, "activation": "linear", "targets": (0,), "learning_rate": 0.0001},
    ),
    "many_rows": Example(
        "Many rows",
        {
            **_ONE_HIDDEN,
            "output_activation": "relu",
            "rows": ((1, -1), (0, 0), (8, 4)),
            "targets": (60,),
            "learning_rate": 0.0001,
        },
    ),
    "gradient_step": Example(
        "One gradient step",
        {
            "inputs": (1, 2, 3),
            "depth": 0,
            "weights": (((0, 0, 2, 1),),),
            "targets": (0,),
            "learning_rate": 0.01,
        },
    ),
    "xor": Example(
        "XOR",
        {
            "inputs": (0, 1),
            "rows": ((0, 0), (1, 0), (1, 1)),
            "depth": 1,
            "weights": (((0, 1, 1), (-1, 1, 1)), ((0, 1, -2),)),
            "targets": (2,),
            "learning_rate": 0.02,
        },
        "From Goodfellow, Bengio and Courville's *Deep Learning*, chapter 6.",
    ),
    "mazur": Example(
        "Mazur's backpropagation",
        {
            "inputs": (0.05, 0.1),
            "depth": 1,
            "weights": (
                ((0.35, 0.15, 0.2), (0.35, 0.25, 0.3)),
                ((0.6, 0.4, 0.45), (0.6, 0.5, 0.55)),
            ),
            "activation": "sigmoid",
            "output_activation": "sigmoid",
            "targets": (0.01, 0.99),
            "loss": "half",
            "learning_rate": 0.5,
        },
        "Matt Mazur's backpropagation example.",
    ),
}

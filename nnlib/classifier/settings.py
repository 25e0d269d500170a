"""What a viewer can change about the classifier's training. The defaults are the circle recipe."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator

from nnlib.classifier.inputs import INPUTS, PLAIN
from nnlib.classifier.schedule import CHANGEABLE, Change, in_order
from nnlib.data import Dataset
from nnlib.data.drawing import Drawing
from nnlib.data.generators import SHAPES
from nnlib.engine.blueprint import ACTIVATION_LABELS
from nnlib.engine.losses import LOSSES
from nnlib.engine.optimizers import OPTIMIZERS
from nnlib.engine.starts import STARTS
from nnlib.errors import InputError
from nnlib.settings import BaseSettings, Control, Seed, even_stops, log_stops

MAX_CLASSES, MAX_DEPTH, MAX_WIDTH, MAX_CHANGES = 10, 6, 64, 20
_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 32, 48, MAX_WIDTH)
_PENALTIES = (0, *log_stops(1e-5, 1, (1, 3)))
INPUT_LABELS = {name: text.format(x1="x1", x2="x2") for name, text in INPUTS.items()}
TABLE_DEFAULTS: dict[str, Any] = {  # the recipe would learn a table's noise by heart
    "learning_rate": 0.003,
    "steps": 4_000,
    "start": "xavier",
    "loss": "cross_entropy",
    "l2": 0.04,
}


class Settings(BaseSettings):
    learning_rate: Annotated[
        float,
        Control(
            "Learning rate", "How far each step moves the weights.", log_stops(1e-6, 10, (1, 3))
        ),
    ] = 0.001
    hidden: Annotated[
        tuple[int, ...],
        Field(max_length=MAX_DEPTH),
        Control("Hidden size", "Neurons in each hidden layer.", _WIDTHS, costly=True, layers=True),
    ] = (11,)
    steps: Annotated[
        int,
        Control(
            "Steps",
            "Each step learns from one batch.",
            log_stops(1, 1_000_000, (1, 2, 4, 7)),
            costly=True,
        ),
    ] = 70_000
    seed: Seed = 0

    dataset: Annotated[
        str, Control("Dataset", choices={name: shape.label for name, shape in SHAPES.items()})
    ] = "circle"
    classes: Annotated[int, Control("Classes", stops=even_stops(3, MAX_CLASSES))] = 3
    points: Annotated[
        int, Control("Points", stops=(20, 40, 60, 100, 200, 400, 600, 1_000, 2_000, 5_000))
    ] = 600
    noise: Annotated[
        float,
        Control(
            "Noise", "How far points stray from where they were labelled.", even_stops(0, 1, 0.05)
        ),
    ] = 0
    train_share: Annotated[
        float, Control("Training share", "The rest are test points.", even_stops(0.1, 0.9, 0.1))
    ] = 0.5
    sample: Annotated[
        int, Control("Sample", "Seeds the points and their split.", limits=(0, 999_999))
    ] = 2
    drawing: Drawing = ""
    added_classes: Annotated[
        int, Control("Added classes", "For drawn points.", limits=(0, MAX_CLASSES - 2))
    ] = 0

    inputs: Annotated[
        tuple[str, ...],
        Field(min_length=1, max_length=len(INPUTS)),
        Control("Inputs", "For data with two features.", choices=INPUT_LABELS),
    ] = PLAIN
    activation: Annotated[str, Control("Activation", choices=ACTIVATION_LABELS)] = "relu"
    start: Annotated[str, Control("Initial weights", choices=STARTS)] = "normal"

    optimizer: Annotated[str, Control("Optimiser", choices=OPTIMIZERS)] = "adam"
    loss: Annotated[
        str,
        Control(
            "Loss",
            "Tanh aims at -1 and 1, as in Playground. Regression uses no tanh or cross-entropy.",
            choices={name: label for name, label in LOSSES.items() if name != "smooth_l1"},
        ),
    ] = "squared"
    batch_size: Annotated[
        int, Control("Batch size", stops=(1, 2, 5, 10, 20, 30, 64, 128, 256, 512))
    ] = 30
    l1: Annotated[
        float, Control("L1 penalty", "Times the sum of |weights|.", _PENALTIES, (0, 10))
    ] = 0
    prune: Annotated[
        bool, Control("L1 prunes", "A weight that the penalty takes across zero stays at zero.")
    ] = False
    l2: Annotated[
        float, Control("L2 penalty", "Times half the sum of squared weights.", _PENALTIES, (0, 10))
    ] = 0.01
    decay: Annotated[
        float,
        Control(
            "Rate decay",
            "Multiplies the learning rate every 10 steps. 1 is no decay.",
            (0.9, 0.99, 0.997, 0.999, 0.9997, 0.9999, 1),
        ),
    ] = 1
    schedule: Annotated[
        tuple[Change, ...], Field(max_length=MAX_CHANGES), Control("Changes during training")
    ] = ()

    @classmethod
    def suited_to(cls, dataset: Dataset | None) -> Self:
        """The defaults for this data: a table's, or else the circle recipe."""
        return cls(**TABLE_DEFAULTS) if dataset is not None and dataset.is_measured else cls()

    @field_validator("schedule")
    @classmethod
    def _check_changes(cls, changes: tuple[Change, ...]) -> tuple[Change, ...]:
        most = cls.control("steps").stops[-1]
        for step, name, value in changes:
            if name not in CHANGEABLE:
                raise InputError(f"Only these can change during training: {', '.join(CHANGEABLE)}.")
            if not 0 <= step <= most:
                raise InputError(f"A change's step must be between 0 and {most:,}.")
            Settings().replace(**{name: value})
        return in_order(changes)

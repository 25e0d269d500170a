"""What a viewer can change about the descent. The defaults fit a line by plain, full steps."""

from typing import Annotated

from pydantic import Field, field_validator

from nnlib.data.drawing import Drawing
from nnlib.descent.curves import CURVES
from nnlib.engine.blueprint import ACTIVATION_LABELS
from nnlib.engine.optimizers import OPTIMIZERS
from nnlib.errors import InputError
from nnlib.settings import BaseSettings, Control, Seed, even_stops, log_stops

FURTHEST = 1_000  # from zero, for a line's starting slope and intercept
# Close together round the rate at which the opening line diverges.
_RATES = (0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.33, 0.36, 0.5, 1, 3)
_WIDTHS = (0, 1, 2, 3, 4, 6, 8, 12, 20, 30, 40)
_ACTIVATIONS = {name: ACTIVATION_LABELS[name] for name in ("tanh", "sigmoid", "relu")}


class Settings(BaseSettings):
    learning_rate: Annotated[
        float,
        Control("Learning rate", "Each step is this times the gradient.", _RATES, (1e-6, 10)),
    ] = 0.03
    hidden: Annotated[
        tuple[int, ...],
        Field(max_length=1),
        Control(
            "Hidden size",
            "Neurons in the hidden layer. With none, the network is a line.",
            _WIDTHS,
            costly=True,
            layers=True,
        ),
    ] = ()
    steps: Annotated[
        int,
        Control("Steps", "Each one goes a little downhill.", log_stops(1, 100_000), costly=True),
    ] = 1_000
    seed: Seed = 0

    dataset: Annotated[
        str, Control("Curve", choices={name: curve.label for name, curve in CURVES.items()})
    ] = "ripple"
    points: Annotated[int, Control("Points", stops=(5, 10, 15, 20, 30, 60, 100, 200, 500))] = 60
    noise: Annotated[
        float, Control("Noise", "As a share of the curve's own spread.", even_stops(0, 1, 0.05))
    ] = 0.05
    train_share: Annotated[
        float,
        Control(
            "Training share",
            "The rest are held out. A line learns from every point.",
            even_stops(0.2, 1, 0.1),
        ),
    ] = 0.8
    sample: Annotated[int, Control("Sample", "Seeds the noise.", limits=(0, 999_999))] = 0
    drawing: Drawing = ""

    activation: Annotated[str, Control("Activation", choices=_ACTIVATIONS)] = "tanh"
    start: Annotated[
        tuple[float, ...],
        Control(
            "Start", "A line's slope and intercept. Empty is by seed.", limits=(-FURTHEST, FURTHEST)
        ),
    ] = ()
    standardise: Annotated[
        bool, Control("Standardise", "Always done for a table, and for a hidden layer.")
    ] = False
    optimizer: Annotated[str, Control("Optimiser", choices=OPTIMIZERS)] = "sgd"
    batch_size: Annotated[
        int,
        Control(
            "Batch size",
            "The points that each step looks at.",
            (0, 1, 2, 4, 8, 16, 32, 128, 512),
            words={0: "all"},
        ),
    ] = 0

    @field_validator("hidden")
    @classmethod
    def _without_empty_layers(cls, widths: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(filter(None, widths))

    @field_validator("start")
    @classmethod
    def _slope_and_intercept(cls, start: tuple[float, ...]) -> tuple[float, ...]:
        if len(start) not in (0, 2):
            raise InputError("Start must be two numbers: a slope and an intercept.")
        return start

"""What a viewer can change about the perceptron. The defaults are the classroom exercise."""

from typing import Annotated

from pydantic import Field, field_validator

from nnlib.data.drawing import Drawing
from nnlib.errors import InputError
from nnlib.perceptron.datasets import DATASETS
from nnlib.settings import BaseSettings, Control, Seed, even_stops, log_stops

MAX_TYPED_POINTS = 200
MOST_STEPS = 1_000_000
_TYPED = (-1_000_000, 1_000_000)
_COORDINATES = 1, 2, 3, 4, 5, 10, 20, 50, 100


class Settings(BaseSettings):
    learning_rate: Annotated[
        float,
        Control("Learning rate", "How far a mistake moves the weights.", log_stops(0.0001, 100)),
    ] = 0.2
    steps: Annotated[
        int,
        Control(
            "Steps",
            "The most points to visit. A pass with no mistake ends the run sooner.",
            (1, 2, 3, 4, 5, 6, 12, 20, 50, 100, 300, 1_000, 10_000, 100_000, MOST_STEPS),
        ),
    ] = 1_000
    start: Annotated[
        tuple[float, ...],
        Field(max_length=201),
        Control("Start weights", "Bias first. Empty is (0, 1, 0.5), then zeros.", limits=_TYPED),
    ] = ()
    order: Annotated[
        str, Control("Order", choices={"fixed": "Fixed", "shuffled": "Shuffled each pass"})
    ] = "fixed"
    seed: Seed = 0

    dataset: Annotated[str, Control("Dataset", choices=DATASETS)] = "six"
    gap: Annotated[
        float,
        Control("Gap", "Between the two classes. Below 0 they overlap.", even_stops(-1, 2, 0.1)),
    ] = 0.5
    coordinates: Annotated[int, Control("Coordinates", stops=_COORDINATES)] = 10
    target_points: Annotated[
        int, Control("Random points", "Labelled by the target.", log_stops(2, 2_000), costly=True)
    ] = 20
    target_coordinates: Annotated[int, Control("Target's coordinates", stops=_COORDINATES)] = 2
    points: Annotated[
        tuple[tuple[float, ...], ...],
        Field(max_length=MAX_TYPED_POINTS),
        Control(
            "Points",
            "Rows of coordinates and then a label. They replace the dataset.",
            limits=_TYPED,
        ),
    ] = ()
    drawing: Drawing = ""

    @property
    def width(self) -> int:
        """How many coordinates these settings' points have."""
        if self.points:
            return len(self.points[0]) - 1
        return {"many": self.coordinates, "target": self.target_coordinates}.get(self.dataset, 2)

    @field_validator("points")
    @classmethod
    def _labelled_rows(cls, rows: tuple[tuple[float, ...], ...]) -> tuple[tuple[float, ...], ...]:
        if any(len(row) != len(rows[0]) or not 2 <= len(row) <= 201 for row in rows):
            raise InputError("Points must all have the same number of coordinates, then a label.")
        for number, row in enumerate(rows, start=1):
            if row[-1] not in (-1, 1):
                raise InputError(f"The label of point {number} must be 1 or -1.")
        return rows

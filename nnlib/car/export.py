"""A training run and a test drive as CSV."""

import numpy as np

from nnlib.car import world
from nnlib.car.driving import Drive
from nnlib.car.training import Run
from nnlib.data.export import to_csv


def drive_csv(drive: Drive) -> bytes:
    """Each row is where the car was, what it sensed and did, and what came of that."""
    record = drive.record
    cars, names = record.cars[:-1], drive.senses.names
    return to_csv(
        [
            ("step", np.arange(len(cars)) + 1),
            ("x", cars[:, world.X]),
            ("y", cars[:, world.Y]),
            ("heading in degrees", np.degrees(cars[:, world.HEADING]).round(6) % 360),
            *(
                (f"input {name}", column)
                for name, column in zip(names, record.states[:-1].T, strict=True)
            ),
            ("action", np.array(world.ACTIONS)[record.actions]),
            ("reward", record.rewards),
            ("on sand", record.on_sand.astype(int)),
            ("arrived", record.arrived.astype(int)),
        ]
    )


def history_csv(run: Run) -> bytes:
    return to_csv([("step", run.curve_steps), ("score", run.scores), ("loss", run.losses)])

"""A training run and a test drive as CSV, and the reference as a script."""

import base64
import zlib

import numpy as np

from nnlib.car.driving import Drive
from nnlib.car.settings import Settings
from nnlib.car.training import Run
from nnlib.car.world import ACTIONS, HEADING, X, Y, senses_with
from nnlib.data.export import to_csv
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.scripts import unrun, with_values


def drive_csv(drive: Drive) -> bytes:
    """Each row is where the car was, what it sensed and did, and what came of that."""
    record = drive.record
    cars, names = record.cars[:-1], [f"input {name}" for name in drive.senses.names]
    return to_csv(
        [
            ("step", np.arange(len(cars)) + 1),
            ("x", cars[:, X]),
            ("y", cars[:, Y]),
            ("heading in degrees", np.degrees(cars[:, HEADING]).round(6) % 360),
            *zip(names, record.states[:-1].T, strict=True),
            ("action", np.array(ACTIONS)[record.actions]),
            ("reward", record.rewards),
            ("on sand", record.on_sand.astype(int)),
            ("arrived", record.arrived.astype(int)),
        ]
    )


def history_csv(run: Run) -> bytes:
    return to_csv([("step", run.curve_steps), ("score", run.scores), ("loss", run.losses)])


def script(settings: Settings, *maps: np.ndarray, start: list[Layer] | None = None) -> str:
    """The reference, set to learn each of `maps` but the last, and take its test on the last."""
    reference = unrun("nnlib.car.reference")
    values = settings.model_dump(exclude={"map", "drawing", "keep_best"})
    if maps:
        *values["training_maps"], values["test_map"] = map(_packed, maps)
    if start:
        inputs, *hidden, _ = sizes_of(start)
        weights = np.concatenate([part.ravel() for layer in start for part in layer], dtype="f4")
        values.update(senses=senses_with(inputs), hidden=hidden, start_weights=_packed(weights))
    return with_values(reference, **{name.upper(): repr(value) for name, value in values.items()})


def _packed(array: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(array.tobytes())).decode()

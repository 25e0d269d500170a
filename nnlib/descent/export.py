"""Take a descent home: its history, its model, and a script that repeats it."""

import numpy as np

from nnlib.data import Dataset
from nnlib.data.export import Column, to_csv
from nnlib.descent import reference
from nnlib.descent.problem import pose
from nnlib.descent.run import Run, assess
from nnlib.descent.settings import Settings
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import sizes_of
from nnlib.engine.supervised import one_frame
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError


def history_csv(run: Run) -> bytes:
    """In the data's own units."""
    columns: list[Column] = [("step", run.steps), ("training loss", run.train.losses)]
    if run.is_line:
        slopes, intercepts = run.lines.T
        return to_csv([*columns, ("slope", slopes), ("intercept", intercepts)])
    return to_csv([*columns, ("held-out loss", run.test.losses)])


def model_bytes(run: Run) -> bytes:
    features = list(run.problem.dataset.feature_names)
    return saved_models.to_bytes(
        "descent", run.layers, activation=run.settings.activation, features=features
    )


def load(source: Source, settings: Settings | None = None, dataset: Dataset | None = None) -> Run:
    """A saved model, scored on `dataset` or the settings' own points with no training."""
    layers, facts = saved_models.read(source, "descent")
    inputs, *hidden, outputs = sizes_of(layers)
    if (inputs, outputs) != (1, 1) or len(hidden) > 1:
        raise InputError("The model must have one input, one output and at most one hidden layer.")
    settings = settings or Settings()
    activation = facts.get("activation", settings.activation)
    settings = settings.replace(hidden=hidden, activation=activation)
    problem = pose(settings, dataset)
    features = list(problem.dataset.feature_names)
    if str(facts.get("features", features)) != str(features):
        raise InputError(
            f"The model's input is {facts['features']!s:.200}, which this data lacks. "
            "Load its data first."
        )
    return assess(settings, problem, np.zeros(1, int), one_frame(problem.for_scaled_units(layers)))


def script(run: Run, brief: bool = False) -> str:
    """For a network that was not trained, it takes no steps and prints the loss."""
    settings, problem, start = run.settings, run.problem, run.path[0]
    mean, spread = np.concatenate([problem.x_scale, problem.y_scale], axis=1).tolist()
    return scripts.script(
        reference,
        brief,
        ACTIVATION=settings.activation,
        OPTIMIZER=settings.optimizer,
        LEARNING_RATE=settings.learning_rate,
        BATCH_SIZE=run.batch_size,
        STEPS=int(run.steps[-1]),
        START=[float(str(value)) for value in start.astype(np.float32)],  # in the fewest digits
        MEAN=mean,
        SPREAD=spread,
        ROWS=np.column_stack([problem.x, problem.y])[problem.train],
    )

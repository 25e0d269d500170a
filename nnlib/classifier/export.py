"""Take a run home: its history, its model, and a script that repeats it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnlib.classifier.inputs import PLAIN
from nnlib.classifier.problem import pose
from nnlib.classifier.run import Run, assess
from nnlib.classifier.settings import Settings
from nnlib.classifier.training import sizes_for
from nnlib.data import Dataset
from nnlib.data.export import to_csv
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import ACTIVATIONS, Layer, sizes_of
from nnlib.engine.supervised import one_frame
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.wording import count

_SAVED_SETTINGS = "activation", "inputs", "loss"


def history_csv(run: Run) -> bytes:
    measure = "variance explained" if run.problem.dataset.regression else "accuracy"
    return to_csv(
        [
            ("step", run.steps),
            ("training loss", run.train.losses),
            ("test loss", run.test.losses),
            (f"training {measure}", run.train.accuracies),
            (f"test {measure}", run.test.accuracies),
        ]
    )


def model_bytes(run: Run) -> bytes:
    problem = run.problem
    return saved_models.to_bytes(
        "classifier",
        run.raw_layers,
        activation=run.settings.activation,
        inputs=list(problem.derived or PLAIN),
        loss=problem.loss,
        **_names(problem.dataset),
    )


def load(source: Source, settings: Settings | None = None, dataset: Dataset | None = None) -> Run:
    """A saved model, scored on `dataset` or the settings' own points with no training."""
    layers, facts = saved_models.read(source, "classifier")
    saved = {name: facts[name] for name in _SAVED_SETTINGS if name in facts}
    settings = (settings or Settings()).replace(hidden=sizes_of(layers)[1:-1], **saved)
    problem = pose(settings, dataset)
    _check_names(facts, problem.dataset)
    if sizes_of(layers) != (sizes := sizes_for(settings, problem)):
        raise InputError(
            "The model has the wrong shape: "
            f"this data needs {count(sizes[0], 'input')} and {count(sizes[-1], 'output')}."
        )
    scaled = [Layer(*problem.scale.for_scaled_inputs(*layers[0])), *layers[1:]]
    scaled[-1] = Layer(*problem.target_scale.for_scaled_outputs(*scaled[-1]))
    return assess(settings, problem, np.zeros(1, int), one_frame(scaled))


def _names(dataset: Dataset) -> dict[str, list[str]]:
    return {"features": list(dataset.feature_names), "classes": list(map(str, dataset.classes))}


def _check_names(facts: Mapping[str, Any], dataset: Dataset) -> None:
    for kind, names in _names(dataset).items():
        if str(facts.get(kind, names)) != str(names):
            raise InputError(
                f"The model was trained on other {kind}: {facts[kind]!s:.200}. Load its data first."
            )


def script(run: Run, brief: bool = False) -> str:
    from nnlib.classifier import reference

    settings, problem, dataset = run.settings, run.problem, run.problem.dataset
    order = np.concatenate([problem.train, problem.test])
    mean, spread = problem.scale
    return scripts.script(
        reference,
        brief,
        INPUTS=list(problem.derived),
        SIZES=sizes_for(settings, problem),
        ACTIVATION=ACTIVATIONS[settings.activation].module,
        START=settings.start,
        SEED=settings.seed,
        LOSS=problem.loss,
        L1=settings.l1,
        PRUNE=settings.prune,
        L2=settings.l2,
        OPTIMIZER=settings.optimizer,
        LEARNING_RATE=settings.learning_rate,
        DECAY=settings.decay,
        BATCH_SIZE=settings.batch_size,
        STEPS=int(run.steps[-1]),
        SCHEDULE=list(settings.schedule),
        FEATURES=list(dataset.feature_names),
        CLASSES=list(dataset.classes),
        TRAINING_ROWS=len(problem.train),
        MEAN=mean.tolist() if mean.any() else 0,
        SPREAD=spread.tolist() if (spread != 1).any() else 1,
        ROWS=np.column_stack([dataset.points[order], problem.targets(order)]),
    )

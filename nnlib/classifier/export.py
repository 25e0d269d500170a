"""Take a run home: its history, its model, and a script that repeats it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnlib.classifier.inputs import PLAIN, make_inputs
from nnlib.classifier.problem import pose
from nnlib.classifier.run import Run, assess
from nnlib.classifier.settings import Settings
from nnlib.classifier.training import sizes_for
from nnlib.data import Dataset
from nnlib.data.export import to_csv
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.starts import starting_weights
from nnlib.engine.supervised import DECAY_EVERY, one_frame
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.wording import count

_OPTIMIZERS = {
    "sgd": "SGD(model.parameters(), RATE)",
    "momentum": "SGD(model.parameters(), RATE, momentum=0.9)",
    "adam": "Adam(model.parameters(), RATE)",
}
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
    return assess(settings, problem, np.zeros(1, int), one_frame(scaled))


def _names(dataset: Dataset) -> dict[str, list[str]]:
    return {"features": list(dataset.feature_names), "classes": list(map(str, dataset.classes))}


def _check_names(facts: Mapping[str, Any], dataset: Dataset) -> None:
    for kind, names in _names(dataset).items():
        if str(facts.get(kind, names)) != str(names):
            raise InputError(
                f"The model was trained on other {kind}: {facts[kind]!s:.200}. Load its data first."
            )


def script(run: Run) -> str:
    from nnlib.classifier import plain

    settings, problem, dataset = run.settings, run.problem, run.problem.dataset
    order = np.concatenate([problem.train, problem.test])
    rows = np.column_stack([dataset.points[order], problem.targets(order)])
    sizes = sizes_for(settings, problem)
    functions = [starting_weights, getattr(plain, problem.loss), plain.penalty, plain.training_step]
    preparing = ""
    if problem.derived:
        functions.append(make_inputs)
        preparing += f"    points = make_inputs(points, {problem.derived}, np)\n"
    if problem.scale.mean.any() or (problem.scale.spread != 1).any():
        preparing += (
            f"    mean = np.array({problem.scale.mean.tolist()})  # of the training rows\n"
            f"    spread = np.array({problem.scale.spread.tolist()})\n"
            "    points = (points - mean) / spread\n"
        )
    return f'''"""Repeats a Neural Lab classifier run. It needs only NumPy and PyTorch."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

FEATURES = {list(dataset.feature_names)!a}
CLASSES = {list(dataset.classes)!a}
TRAINING_ROWS, BATCH_SIZE, STEPS = {len(problem.train)}, {settings.batch_size}, {run.steps[-1]}
RATE, DECAY, L1, L2 = {settings.learning_rate}, {settings.decay}, {settings.l1}, {settings.l2}

model = {scripts.sequential(sizes, settings.activation)}


{scripts.source_of(*functions)}

def main() -> None:
    rows = np.array(ROWS.split(), float).reshape(-1, {rows.shape[1]})
    points = rows[:, : len(FEATURES)]
{preparing}    inputs = torch.tensor(points).float()
    targets = torch.tensor(rows[:, len(FEATURES) :]).float()
    start = starting_weights({sizes}, "{settings.start}", seed={settings.seed})
    for layer, (weights, biases) in zip(model[::2], start):
        layer.load_state_dict({{"weight": torch.tensor(weights), "bias": torch.tensor(biases)}})

    optimizer = torch.optim.{_OPTIMIZERS[settings.optimizer]}
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, {DECAY_EVERY}, DECAY)
    for step in range(STEPS):
        batch = (step * BATCH_SIZE + torch.arange(BATCH_SIZE)) % TRAINING_ROWS
        training_step(model, optimizer, (inputs[batch], targets[batch]), {problem.loss}, L1, L2)
        schedule.step()
    print("loss:", ({problem.loss}(model(inputs), targets) + penalty(model, L1, L2)).item())


# The features, then the targets. The training rows come first.
ROWS = {scripts.rows_text(rows)}

if __name__ == "__main__":
    main()
'''

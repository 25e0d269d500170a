"""A saved perceptron, put to work as it is."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnlib.data import Dataset
from nnlib.engine import saved_models
from nnlib.engine.blueprint import sizes_of
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.perceptron.problem import REST, Problem, pose
from nnlib.perceptron.settings import Settings
from nnlib.perceptron.training import Run, before_any_step, run_from
from nnlib.wording import count


def load(source: Source, settings: Settings | None = None, dataset: Dataset | None = None) -> Run:
    """A run of no steps, which scores the saved weights on `dataset` or the settings' own.

    Features are found by name, in any order, and the saved positive class stays the positive one.
    """
    settings = settings or Settings()
    layers, facts = saved_models.read(source, "perceptron")
    found, features = pose(settings, dataset).dataset, _names(facts, "features")
    if missing := [name for name in features if name not in found.feature_names]:
        raise InputError(f"The model needs the column “{missing[0]}”, which this data lacks.")
    if features and features != found.feature_names:
        if dataset is None:
            raise InputError(
                f"The model needs just the columns {', '.join(features)}, in that order."
            )
        found = dataset = _columns(found, features)
    problem = pose(settings, dataset, _positive(found, _names(facts, "classes")))
    if sizes_of(layers) != [problem.coordinates, 1]:
        raise InputError(
            f"The model has the wrong shape: "
            f"these points need one neuron with {count(problem.coordinates, 'input')}."
        )
    return run_from(
        settings, problem, before_any_step(settings, problem, _scaled(problem, *layers[0]))
    )


def _scaled(problem: Problem, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    weights, bias = problem.scale.for_scaled_inputs(weights, bias)
    return np.concatenate([bias, weights[0]])


def _names(facts: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """Empty if the file does not say."""
    names = facts.get(key, [])
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"The model's {key} must be a list of names.")
    return tuple(names)


def _columns(dataset: Dataset, names: tuple[str, ...]) -> Dataset:
    return Dataset(
        dataset.points[:, [dataset.feature_names.index(name) for name in names]],
        dataset.labels,
        feature_names=names,
        label_name=dataset.label_name,
        classes=dataset.classes,
        from_table=dataset.from_table,
    )


def _positive(dataset: Dataset, saved: tuple[str, ...]) -> Any:
    """The class of `dataset` that the model calls +1."""
    if not saved:
        return None
    classes = {str(name): name for name in dataset.classes}
    column = f"The column “{dataset.label_name}”"
    if saved[-1] not in classes:
        raise InputError(f"{column} has no class “{saved[-1]}”, which the model looks for.")
    if saved[0] != REST and (unknown := [name for name in classes if name not in saved]):
        raise InputError(f"{column} has the class “{unknown[0]}”, which the model never learnt.")
    return classes[saved[-1]]

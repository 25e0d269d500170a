"""A saved perceptron, put to work as it is."""

from typing import TYPE_CHECKING, Any

import numpy as np

from nnlib.data import Dataset, Preparation
from nnlib.data.saved import names_in, preparation_in, require_columns
from nnlib.engine import saved_models
from nnlib.engine.blueprint import sizes_of
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.perceptron.problem import REST, Problem, pose
from nnlib.perceptron.settings import Settings
from nnlib.perceptron.training import Run, before_any_step, run_from
from nnlib.wording import count

if TYPE_CHECKING:
    from nnlib.data.tables import Table


def load(
    source: Source,
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    table: "Table | None" = None,
) -> Run:
    """A run of no steps, which scores the saved weights on `dataset` or the settings' own.

    Features are found by name, in any order, and the saved positive class stays the positive one.
    `table` has any columns that `dataset` left out.
    """
    settings = settings or Settings()
    layers, facts = saved_models.read(source, "perceptron")
    if (preparation := preparation_in(facts)) and dataset is not None:
        dataset = _conformed(preparation, dataset, table)
    found, features = pose(settings, dataset).dataset, names_in(facts, "features")
    require_columns(features, found.feature_names)
    if features and features != found.feature_names:
        if dataset is None:
            raise InputError(
                f"The model needs just the columns {', '.join(features)}, in that order."
            )
        found = dataset = _columns(found, features)
    problem = pose(settings, dataset, _positive(found, names_in(facts, "classes")))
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


def _conformed(preparation: Preparation, dataset: Dataset, table: "Table | None") -> Dataset:
    """The data's own label stands, unless it has the model's in another column."""
    others = set(table.names if table else dataset.spans) - {dataset.label_name}
    if preparation.label not in others:
        own = {"label": dataset.label_name, "classes": dataset.classes}
        preparation = preparation.model_copy(update=own)
    return preparation.conform(dataset, table)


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

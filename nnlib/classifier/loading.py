"""A saved classifier, put to work as it is."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nnlib.classifier.inputs import PLAIN
from nnlib.classifier.problem import pose
from nnlib.classifier.run import Run, assess
from nnlib.classifier.settings import Settings
from nnlib.classifier.training import sizes_for
from nnlib.data import Dataset
from nnlib.data.saved import names_in, preparation_in, require_columns
from nnlib.engine import saved_models
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.supervised import one_frame
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.wording import count

if TYPE_CHECKING:
    from nnlib.data.tables import Table

SPLIT = "train_share", "sample"
DATA = "dataset", "classes", "points", "noise", "drawing", "added_classes", *SPLIT
_NETWORK = "activation", "inputs", "loss", "l1", "l2"


def load(
    source: Source,
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    table: "Table | None" = None,
) -> Run:
    """A run of no steps, which scores the saved network on `dataset` or the settings' own points.

    With no settings, the points and the split are those that it was trained on. A table's
    model finds its columns by name: in `table` if that is given, and otherwise in `dataset`.
    """
    layers, facts = saved_models.read(source, "classifier")
    saved = {name: facts[name] for name in _NETWORK if name in facts}
    if isinstance(inputs := saved.get("inputs"), list) and not inputs:  # the features as they are
        saved["inputs"] = PLAIN
    settings = settings or Settings(**_data_in(facts))
    settings = settings.replace(hidden=sizes_of(layers)[1:-1], schedule=(), **saved)
    preparation = preparation_in(facts)
    if preparation and dataset is not None:
        dataset = preparation.conform(dataset, table)
    problem = pose(settings, dataset)
    if preparation:
        require_columns(preparation.names, list(problem.dataset.spans))
    _check_names(facts, problem.dataset)
    if sizes_of(layers) != (sizes := sizes_for(settings, problem)):
        raise InputError(
            "The model has the wrong shape: "
            f"this data needs {count(sizes[0], 'input')} and {count(sizes[-1], 'output')}."
        )
    if preparation and dataset is not None:
        scale = problem.scale if problem.derived else preparation.scale
        problem = replace(problem, scale=scale, target_scale=preparation.target_scale)
    scaled = [Layer(*problem.scale.for_scaled_inputs(*layers[0])), *layers[1:]]
    scaled[-1] = Layer(*problem.target_scale.for_scaled_outputs(*scaled[-1]))
    return assess(settings, problem, np.zeros(1, int), one_frame(scaled))


def data_of(source: Source) -> dict[str, Any]:
    """The settings that made a saved model's points and split, as far as its file says."""
    return _data_in(saved_models.read(source, "classifier")[1])


def _data_in(facts: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(saved := facts.get("data", {}), Mapping):
        raise InputError("The file's record of its data is damaged.")
    return {name: saved[name] for name in DATA if name in saved}


def _check_names(facts: Mapping[str, Any], dataset: Dataset) -> None:
    features, classes = names_in(facts, "features"), names_in(facts, "classes")
    require_columns(features, dataset.feature_names)
    if features and features != dataset.feature_names:
        listed = ", ".join(features)
        raise InputError(f"The model needs just the columns {listed:.200}, in that order.")
    if "classes" in facts and classes != tuple(map(str, dataset.classes)):
        wanted = f"the classes {', '.join(classes):.200}" if classes else "values to predict"
        raise InputError(f"The model needs {wanted} in the column “{dataset.label_name}”.")

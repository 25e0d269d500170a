"""Change a trained network by hand."""

from collections.abc import Sequence

import numpy as np

from nnlib.classifier.run import Run, assess
from nnlib.engine.blueprint import Layer

# Layers count from 1 (layer 0 is the inputs); neurons count from 0.
WeightEdit = tuple[int, int, int, float]  # layer, neuron, source neuron, new weight
Neuron = tuple[int, int]  # layer, neuron


def edit(run: Run, weights: Sequence[WeightEdit] = (), off: Sequence[Neuron] = ()) -> Run:
    """The run with its final network changed. Edits that its shape has no place for are skipped."""
    history = [Layer(*map(np.array, layer)) for layer in run.history]
    matrices = {number: layer.weights[-1] for number, layer in enumerate(history, start=1)}
    for layer, neuron, source, weight in weights:
        rows, columns = matrices[layer].shape if layer in matrices else (0, 0)
        if 0 <= neuron < rows and 0 <= source < columns:
            matrices[layer][neuron, source] = weight
    for layer, neuron in off:
        if layer + 1 in matrices and 0 <= neuron < matrices[layer + 1].shape[1]:
            matrices[layer + 1][:, neuron] = 0
    return assess(run.settings, run.problem, run.steps, history, run.diverged_at)

"""Gradient descent on one input, by the reference's backpropagation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnlib.engine.blueprint import Layer
from nnlib.forward.reference import Gradients, backpropagate, update
from nnlib.forward.settings import Settings
from nnlib.progress import Progress, unwatched

_EXPLODED = 1e30
_KEPT_PASSES = 40
_STEPS_A_REPORT = 100


class Pass(NamedTuple):
    """Forwards and back through the network, as it is after `step` steps."""

    step: int
    layers: list[Layer]
    loss: float
    gradients: list[Gradients]


@dataclass(frozen=True, eq=False)
class Descent:
    losses: np.ndarray  # before any step, then after each
    before: list[Layer]  # the weights going into the last step
    gradients: list[Gradients]  # of the last step
    after: list[Layer]
    output: np.ndarray  # after the last step
    diverged: bool  # the loss exploded, and the descent stopped there
    passes: list[Pass]  # the first few, then ever fewer, and the last


@np.errstate(all="ignore")  # the step that explodes may overflow
def descend(settings: Settings | None = None, *, progress: Progress = unwatched) -> Descent:
    """Take the settings' steps of gradient descent towards their targets."""
    settings = settings or Settings()
    row, targets = np.array(settings.inputs, float), np.array(settings.targets, float)
    activations, share, layers = settings.activations, settings.loss_share, settings.layers

    loss, gradients = backpropagate(layers, activations, row, targets, share)
    losses, passes = [loss], [Pass(0, layers, loss, gradients)]
    kept = set(np.geomspace(1, settings.steps, _KEPT_PASSES).round().tolist())
    for step in range(1, settings.steps + 1):
        if step % _STEPS_A_REPORT == 1:
            progress((step - 1) / settings.steps)
        before, used = layers, gradients
        moved = update(before, used, settings.learning_rate, settings.train_biases)
        layers = [Layer(*layer) for layer in moved]
        loss, gradients = backpropagate(layers, activations, row, targets, share)
        losses.append(loss)
        diverged = not loss < _EXPLODED
        if step in kept or diverged:
            passes.append(Pass(step, layers, loss, gradients))
        if diverged:
            break
    return Descent(np.array(losses), before, used, layers, gradients[-1].values, diverged, passes)

"""Gradient descent on one input, by the reference's backpropagation."""

from dataclasses import dataclass

import numpy as np

from nnlib.engine.blueprint import Layer
from nnlib.forward.reference import Gradients, backpropagate, update
from nnlib.forward.settings import Settings
from nnlib.progress import Progress, unwatched

_EXPLODED = 1e30


@dataclass(frozen=True, eq=False)
class Descent:
    losses: np.ndarray  # before any step, then after each
    before: list[Layer]  # the weights going into the last step
    gradients: list[Gradients]  # of the last step
    after: list[Layer]
    output: np.ndarray  # after the last step
    diverged: bool  # the loss exploded, and the descent stopped there


@np.errstate(all="ignore")  # the step that explodes may overflow
def descend(settings: Settings | None = None, *, progress: Progress = unwatched) -> Descent:
    """Take the settings' steps of gradient descent towards their targets."""
    settings = settings or Settings()
    row, targets = np.array(settings.inputs, float), np.array(settings.targets, float)
    activations, share, layers = settings.activations, settings.loss_share, settings.layers

    loss, gradients = backpropagate(layers, activations, row, targets, share)
    losses = [loss]
    for step in range(settings.steps):
        progress(step / settings.steps)
        before, used = layers, gradients
        moved = update(before, used, settings.learning_rate, settings.train_biases)
        layers = [Layer(*layer) for layer in moved]
        loss, gradients = backpropagate(layers, activations, row, targets, share)
        losses.append(loss)
        if diverged := not loss < _EXPLODED:
            break
    return Descent(np.array(losses), before, used, layers, gradients[-1].values, diverged)

"""Backpropagation on one input, with every factor of the chain rule, from autograd."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nnlib.engine.blueprint import Layer, layers_of
from nnlib.engine.paper import on_paper, with_paper_sums
from nnlib.engine.tracing import blocks_of, propagate
from nnlib.forward.network import model
from nnlib.forward.settings import Settings
from nnlib.progress import Progress, unwatched

if TYPE_CHECKING:
    from torch import Tensor, nn

_EXPLODED = 1e30


class Gradients(NamedTuple):
    """One layer. A weight's gradient is its node's `by_value` x `slopes` x its own input."""

    inputs: np.ndarray  # [inputs]
    values: np.ndarray  # [nodes]
    by_value: np.ndarray  # [nodes]: the loss's gradient by each node's value
    slopes: np.ndarray  # [nodes]: of the activation
    weights: np.ndarray  # [nodes, inputs]
    biases: np.ndarray  # [nodes]


@dataclass(frozen=True, eq=False)
class Descent:
    losses: np.ndarray  # before any step, then after each
    before: list[Layer]  # the weights going into the last step
    gradients: list[Gradients]  # of the last step
    after: list[Layer]
    output: np.ndarray  # after the last step
    diverged: bool  # the loss exploded, and the descent stopped there


def descend(settings: Settings | None = None, *, progress: Progress = unwatched) -> Descent:
    """Take the settings' steps of gradient descent towards their targets."""
    import torch

    settings = settings or Settings()
    network = with_paper_sums(model(settings))
    inputs, targets = (
        torch.tensor(row, dtype=torch.float64) for row in (settings.inputs, settings.targets)
    )
    share = settings.loss_share
    moving = [part for part in network.parameters() if part.dim() == 2 or settings.train_biases]

    losses: list[float] = []
    for step in range(settings.steps):
        progress(step / settings.steps)
        previous = [part.detach().clone() for part in moving]
        losses.append(
            gradient_step(network, moving, (inputs, targets), share, settings.learning_rate)
        )
        with torch.no_grad():
            output = network(inputs)
            loss = squared_error(output, targets, share).item()
        if not loss < _EXPLODED:
            break

    after = layers_of(network)
    for part, value in zip(moving, previous, strict=True):
        part.data = value
    gradients = gradients_of(network, inputs, targets, share)
    history = np.array([*losses, loss])
    return Descent(
        history, layers_of(network), gradients, after, output.numpy(), not loss < _EXPLODED
    )


def squared_error(outputs: "Tensor", targets: "Tensor", share: float) -> "Tensor":
    return share * on_paper(outputs - targets, targets).square().sum()


def gradient_step(
    network: "nn.Module",
    moving: list,
    example: tuple["Tensor", "Tensor"],
    share: float,
    rate: float,
) -> float:
    """Move each weight in `moving` against its gradient. Returns the loss before the move."""
    inputs, targets = example
    loss = squared_error(network(inputs), targets, share)
    network.zero_grad()
    loss.backward()
    for weights in moving:
        weights.data = on_paper(weights.data - rate * weights.grad, weights.data)
    return loss.item()


def gradients_of(
    network: "nn.Sequential", inputs: "Tensor", targets: "Tensor", share: float = 1.0
) -> list[Gradients]:
    from torch.autograd import grad

    blocks = list(blocks_of(network))
    passes = list(propagate(blocks, inputs))
    loss = squared_error(passes[-1][-1], targets, share)
    layers = []
    for (linear, _), (before, sums, values) in zip(blocks, passes, strict=True):
        by_value, weights, biases = grad(
            loss, (values, linear.weight, linear.bias), retain_graph=True
        )
        (slopes,) = grad(values.sum(), sums, retain_graph=True)
        tensors = before, values, by_value, slopes, weights, biases
        layers.append(Gradients(*(tensor.numpy(force=True) for tensor in tensors)))
    return layers

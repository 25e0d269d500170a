"""A network as plain arrays, and the PyTorch module that it stands for.

PyTorch takes a second and 200 MB to import, so it loads on first use. No page may use it.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from torch import nn


class Activation(NamedTuple):
    label: str
    module: str  # its class in torch.nn


ACTIVATIONS = {
    "relu": Activation("ReLU", "ReLU"),
    "leaky_relu": Activation("Leaky ReLU", "LeakyReLU"),
    "silu": Activation("SiLU", "SiLU"),
    "tanh": Activation("Tanh", "Tanh"),
    "sigmoid": Activation("Sigmoid", "Sigmoid"),
    "linear": Activation("Linear", "Identity"),
}
ACTIVATION_LABELS = {name: activation.label for name, activation in ACTIVATIONS.items()}


class Layer(NamedTuple):
    weights: np.ndarray  # [outputs, inputs]
    biases: np.ndarray  # [outputs]


def sizes_of(layers: Sequence[Layer]) -> list[int]:
    """The number of inputs, then of each layer's neurons."""
    return [layers[0].weights.shape[1], *(len(layer.biases) for layer in layers)]


def to_module(
    layers: Sequence[Layer], activation: str, output_activation: str | None = None
) -> "nn.Sequential":
    """Linear layers with `activation` between them, holding copies of the arrays in their dtype."""
    import torch
    from torch import nn

    modules: list[nn.Module] = []
    for index, (weights, biases) in enumerate(layers):
        # On the meta device nothing is initialised, so the caller's random stream is left alone.
        linear = nn.Linear(weights.shape[1], weights.shape[0], device="meta")
        linear.weight = nn.Parameter(torch.tensor(weights))
        linear.bias = nn.Parameter(torch.tensor(biases))
        modules.append(linear)
        if after := (activation if index < len(layers) - 1 else output_activation):
            modules.append(getattr(nn, ACTIVATIONS[after].module)())
    return nn.Sequential(*modules)


def layers_of(model: "nn.Module") -> list[Layer]:
    """Copies of a module's Linear layers, in the order in which it declares them."""
    from torch import nn

    return [
        Layer(
            np.array(linear.weight.numpy(force=True)),
            np.zeros(linear.out_features, np.float32)
            if linear.bias is None
            else np.array(linear.bias.numpy(force=True)),
        )
        for linear in model.modules()
        if isinstance(linear, nn.Linear)
    ]

"""A network as a trace follows it: each layer's arrays, with the activation after it."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nnlib.engine.blueprint import ACTIVATIONS, Layer, layers_of
from nnlib.errors import InputError

if TYPE_CHECKING:
    from torch import nn

Function = Callable[[np.ndarray], np.ndarray]
_FEW_TERMS = 8  # are added from left to right, so that a half rounds alike on every machine


class Block(NamedTuple):
    layer: Layer
    activation: str  # its PyTorch name, or empty for none
    function: Function  # the activation itself
    summed: Callable[[Layer, np.ndarray], np.ndarray]


def from_layers(
    layers: Sequence[Layer], activation: str, output_activation: str = "linear"
) -> Iterator[Block]:
    """In float64, so that it matches a calculator to many digits."""
    for index, (weights, biases) in enumerate(layers):
        kind = activation if index < len(layers) - 1 else output_activation
        layer = Layer(weights.astype(float), biases.astype(float))
        name = _name_of([ACTIVATIONS[kind].module])
        yield Block(layer, name, partial(_activated, kind), _summed)


def from_module(network: "nn.Sequential") -> Iterator[Block]:
    """In the module's own precision and arithmetic. What follows a Linear is its activation."""
    from torch import nn

    modules = list(network) if isinstance(network, nn.Sequential) else [network]
    starts = [index for index, module in enumerate(modules) if isinstance(module, nn.Linear)]
    if starts[:1] != [0] or any(list(module.children()) for module in modules):
        raise InputError(
            "The model must be a Sequential of Linear layers, each then its activation."
        )
    for start, stop in zip(starts, [*starts[1:], len(modules)], strict=True):
        (layer,), after = layers_of(modules[start]), modules[start + 1 : stop]
        name = _name_of([type(each).__name__ for each in after])
        yield Block(layer, name, partial(_through, deepcopy(nn.Sequential(*after)).cpu()), _linear)


def _name_of(modules: list[str]) -> str:
    return "∘".join(name for name in reversed(modules) if name != "Identity")


def _summed(layer: Layer, inputs: np.ndarray) -> np.ndarray:
    if inputs.shape[-1] > _FEW_TERMS:
        return inputs @ layer.weights.T + layer.biases
    return (inputs[..., None, :] * layer.weights).cumsum(axis=-1)[..., -1] + layer.biases


def _linear(layer: Layer, inputs: np.ndarray) -> np.ndarray:
    import torch

    return torch.nn.functional.linear(*map(torch.tensor, (inputs, *layer))).numpy()


def _through(module: "nn.Module", sums: np.ndarray) -> np.ndarray:
    import torch

    return module(torch.tensor(sums)).numpy(force=True)


@np.errstate(over="ignore")
def _activated(kind: str, sums: np.ndarray) -> np.ndarray:
    match kind:
        case "relu":
            return np.maximum(sums, 0)
        case "leaky_relu":
            return np.maximum(sums, 0.01 * sums)
        case "tanh":
            return np.tanh(sums)
        case "sigmoid" | "silu":
            return (sums if kind == "silu" else 1) / (1 + np.exp(-sums))
    return sums.copy()

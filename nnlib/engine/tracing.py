"""Every number inside a PyTorch network, for one input or many."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib.engine.blueprint import layers_of
from nnlib.engine.paper import paper_sums, zero_dead_weights
from nnlib.errors import InputError
from nnlib.notebook import Playable
from nnlib.wording import count, factor, numeral, products

if TYPE_CHECKING:
    from torch import Tensor, nn


class LayerTrace(NamedTuple):
    """For many input rows, `inputs`, `sums` and `values` have a leading axis of rows."""

    names: list[str]
    weights: np.ndarray  # [nodes, inputs]
    biases: np.ndarray  # [nodes]
    activation: str  # its PyTorch name, or empty for none
    function: "nn.Sequential"  # the activation itself
    inputs: np.ndarray
    sums: np.ndarray  # [nodes]
    values: np.ndarray  # [nodes]: after the activation
    off: tuple[int, ...] = ()  # the nodes that were switched off by hand

    @property
    def silent(self) -> np.ndarray:
        """The nodes that pass nothing on: ReLUs below zero, and any switched off."""
        switched_off = np.isin(np.arange(len(self.names)), self.off)
        return (self.sums <= 0) & (self.activation == "ReLU") | switched_off

    def formula(self, node: int, digits: int = 6, most: int | None = None) -> str:
        """The node's arithmetic: in full, or cut short after `most` products."""
        if node in self.off:
            return f"{self.names[node]} = 0, switched off"
        terms = products(self.weights[node], self.inputs, digits, most or len(self.inputs))
        terms += f" + {factor(self.biases[node], digits)}"
        total, value = numeral(self.sums[node], digits), numeral(self.values[node], digits)
        if not self.activation:
            return f"{self.names[node]} = {terms} = {value}"
        function = self.activation
        return f"{self.names[node]} = {function}({terms}) = {function}({total}) = {value}"


@dataclass(frozen=True, eq=False)
class Trace(Playable):
    SCENE = "nnlib.stage.arithmetic:scene"

    layers: list[LayerTrace]

    @property
    def output(self) -> np.ndarray:
        return self.layers[-1].values

    def switched_off(self, nodes: Sequence[tuple[int, int]]) -> "Trace":
        """With these (layer, node) shown as off. The weights out of them must already be 0."""
        layers = [
            layer._replace(off=tuple(node for at, node in nodes if at == index))
            for index, layer in enumerate(self.layers[:-1])
        ]
        return Trace([*layers, self.layers[-1]])


def trace(network: "nn.Sequential", inputs: ArrayLike) -> Trace:
    """Follow `inputs`, one row or many, through a Sequential of Linear layers and activations."""
    import torch

    network = deepcopy(network)
    blocks = list(blocks_of(network))
    zero_dead_weights(network)
    first = blocks[0][0]
    try:
        rows = np.array(inputs, float)
    except (TypeError, ValueError):
        raise InputError("Inputs must be numbers.") from None
    if rows.ndim not in (1, 2) or rows.shape[-1] != first.in_features:
        wanted = count(first.in_features, "number")
        raise InputError(f"Inputs must be {wanted}, or rows of that many.")
    if not np.isfinite(rows).all():
        raise InputError("Inputs must be finite numbers.")

    with torch.no_grad():
        passes = list(propagate(blocks, torch.tensor(rows).to(first.weight)))
    layers = []
    for index, ((linear, activations), tensors) in enumerate(zip(blocks, passes, strict=True)):
        names = node_names(index, linear.out_features, is_output=index == len(blocks) - 1)
        functions = [type(each).__name__ for each in activations]
        activation = "∘".join(name for name in reversed(functions) if name != "Identity")
        before, sums, values = (tensor.numpy(force=True) for tensor in tensors)
        (layer,) = layers_of(linear)
        layers.append(LayerTrace(names, *layer, activation, activations, before, sums, values))
    return Trace(layers)


def node_names(layer: int, nodes: int, is_output: bool) -> list[str]:
    if is_output:
        return ["output"] if nodes == 1 else [f"output_{node}" for node in range(nodes)]
    return [f"node_{layer}_{node}" for node in range(nodes)]


def blocks_of(network: "nn.Sequential") -> Iterator[tuple[Any, "nn.Sequential"]]:
    """Each Linear layer, with the activations that follow it."""
    from torch import nn

    modules = list(network) if isinstance(network, nn.Sequential) else [network]
    starts = [index for index, module in enumerate(modules) if isinstance(module, nn.Linear)]
    if starts[:1] != [0] or any(list(module.children()) for module in modules):
        raise InputError(
            "The model must be a Sequential of Linear layers, each then its activation."
        )
    for start, stop in zip(starts, [*starts[1:], len(modules)], strict=True):
        yield modules[start], nn.Sequential(*modules[start + 1 : stop])


def propagate(blocks: list, values: "Tensor") -> Iterator[tuple["Tensor", "Tensor", "Tensor"]]:
    """Forward propagation: each layer's inputs, weighted sums and activated values."""
    for linear, activation in blocks:
        inputs = values
        sums = paper_sums(linear, inputs)
        values = activation(sums.clone())  # a copy, in case the activation works in place
        yield inputs, sums, values

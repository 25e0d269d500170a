"""Every number inside a network, for one input or many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib.engine.blocks import Block, Function
from nnlib.engine.paper import paper_sums, without_dead_weights
from nnlib.errors import InputError
from nnlib.notebook import Playable
from nnlib.wording import count, factor, numeral, products


class LayerTrace(NamedTuple):
    """For many input rows, `inputs`, `sums` and `values` have a leading axis of rows."""

    names: list[str]
    weights: np.ndarray  # [nodes, inputs]
    biases: np.ndarray  # [nodes]
    activation: str  # its PyTorch name, or empty for none
    function: Function  # the activation itself
    inputs: np.ndarray
    sums: np.ndarray  # [nodes]
    values: np.ndarray  # [nodes]: after the activation
    off: tuple[int, ...] = ()  # the nodes that were switched off by hand

    @property
    def silent(self) -> np.ndarray:
        """The nodes that pass nothing on: ReLUs below zero, and any switched off."""
        switched_off = np.array([node in self.off for node in range(len(self.names))])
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


@np.errstate(all="ignore")  # the last weights of a diverging run overflow
def trace(network: Iterable[Block], inputs: ArrayLike) -> Trace:
    """Forward propagation of `inputs`, one row or many."""
    blocks, layers = list(network), []
    first = blocks[0].layer.weights
    values = _rows(inputs, first.shape[1]).astype(first.dtype)
    for index, (layer, activation, function, summed) in enumerate(blocks):
        layer, before = without_dead_weights(layer), values
        sums = paper_sums(layer, before, summed(layer, before))
        values = function(sums)
        names = node_names(index, len(layer.biases), is_output=index == len(blocks) - 1)
        layers.append(LayerTrace(names, *layer, activation, function, before, sums, values))
    return Trace(layers)


def _rows(inputs: ArrayLike, size: int) -> np.ndarray:
    try:
        rows = np.array(inputs, float)
    except (TypeError, ValueError):
        raise InputError("Inputs must be numbers.") from None
    if rows.ndim not in (1, 2) or rows.shape[-1] != size:
        raise InputError(f"Inputs must be {count(size, 'number')}, or rows of that many.")
    if not np.isfinite(rows).all():
        raise InputError("Inputs must be finite numbers.")
    return rows


def node_names(layer: int, nodes: int, is_output: bool) -> list[str]:
    if is_output:
        return ["output"] if nodes == 1 else [f"output_{node}" for node in range(nodes)]
    return [f"node_{layer}_{node}" for node in range(nodes)]

"""A small network, written out in full. The defaults are the two-hidden-layer exercise."""

from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import Annotated

import numpy as np
from pydantic import Field

from nnlib.engine.blueprint import ACTIVATION_LABELS, Layer
from nnlib.engine.tracing import node_names
from nnlib.settings import BaseSettings, Control, Seed, even_stops, log_stops

MAX_DEPTH, MAX_WIDTH, MAX_ROWS = 4, 8, 50
TYPED = (-1_000_000, 1_000_000)

Row = Annotated[tuple[float, ...], Field(min_length=1, max_length=MAX_WIDTH)]
Node = Annotated[tuple[float, ...], Field(min_length=2, max_length=MAX_WIDTH + 1)]  # bias first
Nodes = Annotated[tuple[Node, ...], Field(min_length=1, max_length=MAX_WIDTH)]


class Settings(BaseSettings):
    inputs: Annotated[Row, Control("Inputs", stops=even_stops(-10, 10, 0.5), limits=TYPED)] = (3, 5)
    width: Annotated[
        int, Control("Hidden size", "Nodes in each hidden layer.", even_stops(1, MAX_WIDTH))
    ] = 2
    depth: Annotated[int, Control("Depth", "Hidden layers.", even_stops(0, MAX_DEPTH))] = 2
    weights: Annotated[
        tuple[Nodes, ...],
        Field(min_length=1, max_length=MAX_DEPTH + 1),
        Control("Weights", "For each layer and node, the bias and then the weights.", limits=TYPED),
    ] = (((0, 2, 4), (0, 4, -5)), ((0, -1, 2), (0, 1, 2)), ((0, 2, 7),))
    activation: Annotated[str, Control("Hidden activation", choices=ACTIVATION_LABELS)] = "relu"
    output_activation: Annotated[str, Control("Output activation", choices=ACTIVATION_LABELS)] = (
        "linear"
    )
    seed: Seed = 0
    rows: Annotated[
        tuple[Row, ...], Field(max_length=MAX_ROWS), Control("More input rows", limits=TYPED)
    ] = ()

    targets: Annotated[Row, Control("Target", "One for each output.", limits=TYPED)] = (100,)
    learning_rate: Annotated[
        float, Control("Learning rate", "Times each gradient.", log_stops(1e-7, 2))
    ] = 0.00001
    steps: Annotated[
        int, Control("Steps", "Updates on this one input.", log_stops(1, 10_000), costly=True)
    ] = 1
    loss: Annotated[
        str,
        Control("Loss", choices={"squared": "Summed squares", "half": "Half the summed squares"}),
    ] = "squared"
    train_biases: Annotated[bool, Control("Update the biases too")] = False

    @property
    def layers(self) -> list[Layer]:
        """At this width and depth: `weights` where they fit, and small integers elsewhere."""
        sizes = [len(self.inputs), *[self.width] * self.depth, len(self.targets)]
        layers = []
        for index, (inputs, nodes) in enumerate(pairwise(sizes)):
            table = _filler(self.seed, index if index < self.depth else MAX_DEPTH).copy()
            kept = self.weights[:-1][index : index + 1] if index < self.depth else self.weights[-1:]
            for row, node in zip(table, kept[0] if kept else (), strict=False):
                row[: len(node)] = node
            layers.append(Layer(table[:nodes, 1 : inputs + 1], table[:nodes, 0]))
        return layers

    def with_layers(self, layers: list[Layer]) -> tuple:
        """`weights` with `layers` in place of the visible ones. It keeps what is out of view."""
        *hidden, output = written_out(layers)
        pairs = zip_longest(hidden, self.weights[:-1], fillvalue=())
        return tuple(_laid_over(*pair) for pair in (*pairs, (output, self.weights[-1])))

    @property
    def activations(self) -> list[str]:
        """One for each layer."""
        return [*[self.activation] * self.depth, self.output_activation]

    @property
    def names(self) -> list[list[str]]:
        """The inputs' names, and then those of each layer's nodes."""
        hidden = [node_names(index, self.width, False) for index in range(self.depth)]
        inputs = [f"input_{at}" for at in range(len(self.inputs))]
        return [inputs, *hidden, node_names(self.depth, len(self.targets), True)]

    @property
    def loss_share(self) -> float:
        return 0.5 if self.loss == "half" else 1.0

    @property
    def all_rows(self) -> np.ndarray:
        """`inputs` and then `rows`, each cut or padded with zeros to fit."""
        size = len(self.inputs)
        return np.array([(*row, *[0] * size)[:size] for row in (self.inputs, *self.rows)], float)


@lru_cache(256)
def _filler(seed: int, layer: int) -> np.ndarray:
    """Always drawn at full size, so that a new weight keeps its value as the network grows."""
    table = np.random.RandomState([seed, layer]).choice(
        [-2.0, -1, 1, 1, 2], (MAX_WIDTH, MAX_WIDTH + 1)
    )
    table[:, 0] = 0
    return table


def _laid_over(new: tuple, old: tuple) -> tuple:
    """One layer's table, keeping the old nodes and weights that the new ones do not reach."""
    return tuple(top + under[len(top) :] for top, under in zip_longest(new, old, fillvalue=()))


def written_out(layers: list[Layer]) -> tuple:
    """Layers as `Settings.weights` holds them."""
    tables = (np.column_stack([biases, weights]).tolist() for weights, biases in layers)
    return tuple(tuple(map(tuple, table)) for table in tables)

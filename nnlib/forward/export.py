"""Take the network home: its rows, its losses, its weights, and a script that repeats it."""

from typing import Any

import numpy as np

from nnlib.data.export import to_csv
from nnlib.engine import paper, saved_models, scripts
from nnlib.engine.blueprint import sizes_of
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.forward import descent
from nnlib.forward.network import model, trace
from nnlib.forward.settings import MAX_DEPTH, MAX_WIDTH, Settings, written_out


def row_columns(settings: Settings) -> list[tuple[str, np.ndarray]]:
    """Each input and each node's value, for every row."""
    rows = settings.all_rows
    columns = [(f"input_{at}", column) for at, column in enumerate(rows.T)]
    for layer in trace(model(settings), rows).layers:
        columns += zip(layer.names, layer.values.T, strict=True)
    return columns


def history_csv(settings: Settings) -> bytes:
    losses = descent.descend(settings).losses
    return to_csv([("step", np.arange(len(losses))), ("loss", losses)])


def model_bytes(settings: Settings) -> bytes:
    facts = {"activation": settings.activation, "output_activation": settings.output_activation}
    return saved_models.to_bytes("forward", settings.layers, **facts)


def changes_from(source: Source, settings: Settings) -> dict[str, Any]:
    """The changes that put a saved model in place of the settings' own."""
    layers, facts = saved_models.read(source, "forward")
    inputs, *hidden, outputs = sizes_of(layers)
    if len(hidden) > MAX_DEPTH or len(set(hidden)) > 1 or max(inputs, *hidden, outputs) > MAX_WIDTH:
        raise InputError(
            f"The model has the wrong shape: this page takes up to {MAX_DEPTH} hidden layers "
            f"of one size, and up to {MAX_WIDTH} nodes in a layer."
        )
    changes = {
        "weights": written_out(layers),
        "depth": len(hidden),
        "width": hidden[0] if hidden else settings.width,
        "inputs": (*settings.inputs, *[1] * inputs)[:inputs],
        "targets": (*settings.targets, *[0] * outputs)[:outputs],
        **{name: facts[name] for name in ("activation", "output_activation") if name in facts},
    }
    settings.replace(**changes)
    return changes


def script(settings: Settings) -> str:
    layers = settings.layers
    tables = "".join(
        f"    ({layer.weights.tolist()}, {layer.biases.tolist()}),\n" for layer in layers
    )
    moving = (
        "list(network.parameters())"
        if settings.train_biases
        else "[layer.weight for layer in network[::2]]"
    )
    shared = paper.on_paper, paper.with_paper_sums, descent.squared_error, descent.gradient_step
    return f'''"""Repeats a Neural Lab forward propagation example. It needs only PyTorch."""

from typing import Any

import torch
from torch import Tensor, nn

torch.set_default_dtype(torch.float64)

LAYERS = [  # each one's weights and biases
{tables}]
ROWS = {settings.all_rows.tolist()}
TARGETS = {list(settings.targets)}  # for the first row
RATE, STEPS, LOSS_SHARE = {settings.learning_rate}, {settings.steps}, {settings.loss_share}


{scripts.source_of(*shared)}

network = {scripts.sequential(sizes_of(layers), settings.activation, settings.output_activation)}
for layer, (weights, biases) in zip(network[::2], LAYERS):
    layer.load_state_dict({{"weight": torch.tensor(weights), "bias": torch.tensor(biases)}})
network = with_paper_sums(network)
print("outputs:", network(torch.tensor(ROWS)).tolist())

inputs, targets = torch.tensor(ROWS[0]), torch.tensor(TARGETS)
moving = {moving}
for _ in range(STEPS):
    gradient_step(network, moving, (inputs, targets), LOSS_SHARE, RATE)
print("loss:", squared_error(network(inputs), targets, LOSS_SHARE).item())
'''

"""Take the network home: its rows, its losses, its weights, and a script that repeats it."""

from typing import Any

import numpy as np

from nnlib.data.export import to_csv
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import sizes_of
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.forward import descent, reference
from nnlib.forward.network import trace
from nnlib.forward.settings import MAX_DEPTH, MAX_WIDTH, Settings, written_out


def row_columns(settings: Settings) -> list[tuple[str, np.ndarray]]:
    """Each input and each node's value, for every row."""
    rows = settings.all_rows
    columns = [(f"input_{at}", column) for at, column in enumerate(rows.T)]
    for layer in trace(settings, rows).layers:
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


def script(settings: Settings, brief: bool = False) -> str:
    return scripts.script(
        reference,
        brief,
        LAYERS=[(weights.tolist(), biases.tolist()) for weights, biases in settings.layers],
        ACTIVATIONS=settings.activations,
        ROWS=settings.all_rows,
        TARGETS=list(settings.targets),
        LOSS_SHARE=settings.loss_share,
        LEARNING_RATE=settings.learning_rate,
        STEPS=settings.steps,
        TRAIN_BIASES=settings.train_biases,
    )

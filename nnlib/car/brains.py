"""Brains as PyTorch modules, and as the course's `last_brain.pth`."""

from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Union

import numpy as np

from nnlib.car.world import ACTIONS, senses_with
from nnlib.engine import optimizers, weights_file
from nnlib.engine.blueprint import Layer, layers_of, sizes_of
from nnlib.errors import InputError

if TYPE_CHECKING:
    from torch import nn

Brain = Union["nn.Module", list[Layer]]
MAX_LAYERS, MAX_WIDTH = 8, 512


def brain_layers(brain: Brain) -> list[Layer]:
    """A brain's layers, checked to fit the car. ReLU is assumed between them."""
    layers = brain if isinstance(brain, list) else layers_of(brain)
    if not layers:
        raise InputError("The brain has no Linear layers.")
    sizes = sizes_of(layers)
    senses_with(sizes[0])
    if 0 in sizes:
        raise InputError("The brain has a layer with no neurons.")
    if sizes[-1] != len(ACTIONS):
        raise InputError(f"The brain has the wrong shape: it gives {sizes[-1]} Q-values, not 3.")
    if [layer.weights.shape[1] for layer in layers] != sizes[:-1]:
        raise InputError("The brain has the wrong shape: its layers do not fit one another.")
    if len(layers) > MAX_LAYERS or max(sizes) > MAX_WIDTH:
        raise InputError(
            f"The brain is too large: the limit is {MAX_LAYERS} layers of {MAX_WIDTH} neurons."
        )
    return layers


def brain_module(layers: list[Layer]) -> "nn.Module":
    import torch

    from nnlib.car.reference import QNetwork

    with torch.device("meta"):
        model = QNetwork(sizes_of(layers))
    state = {name: torch.tensor(array) for name, array in _state_of(layers).items()}
    model.load_state_dict(state, assign=True)
    return model


def _state_of(layers: list[Layer]) -> dict[str, np.ndarray]:
    singles = (Layer(*(np.asarray(part, np.float32) for part in layer)) for layer in layers)
    return weights_file.state_of(singles, (f"fc{number}" for number in count(1)))


def brain_bytes(brain: Brain) -> bytes:
    """The contents of a `last_brain.pth`, with the course's optimiser as it is before any step."""
    state = _state_of(brain_layers(brain))
    adam = {
        "lr": 0.001,
        "betas": (optimizers.BETA_1, optimizers.BETA_2),
        "eps": optimizers.EPSILON,
        "weight_decay": 0,
        "amsgrad": False,
        "params": list(range(len(state))),
    }
    optimizer = {"state": {}, "param_groups": [adam]}
    return weights_file.to_bytes({"state_dict": state, "optimizer": optimizer})


def save_brain(brain: Brain, file: str | Path | IO[bytes] = "last_brain.pth") -> None:
    weights_file.write(brain_bytes(brain), file)


def read_brain(file: weights_file.Source) -> list[Layer]:
    contents = weights_file.read(file)
    layers = brain_layers(weights_file.layers_in(contents.get("state_dict", contents)))
    if max(np.abs(array).max() for layer in layers for array in layer) > 10_000:
        raise InputError("The brain's weights are too large to drive with.")
    return layers


def load_brain(file: weights_file.Source = "last_brain.pth") -> "nn.Module":
    """The brain in a `last_brain.pth`, whatever its layers are called."""
    return brain_module(read_brain(file))

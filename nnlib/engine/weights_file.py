"""Saving and safely opening PyTorch weight files."""

from collections import OrderedDict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnlib.engine import torch_format
from nnlib.engine.blueprint import Layer
from nnlib.engine.torch_format import MAX_BYTES, Tensor
from nnlib.errors import InputError

Source = str | Path | bytes | IO[bytes]


def to_bytes(contents: Mapping[str, Any]) -> bytes:
    return torch_format.dump(contents)


def state_of(layers: Iterable[Layer], names: Iterable[object]) -> dict[str, np.ndarray]:
    """The state dict of a module that gives its Linear layers these names."""
    state = OrderedDict[str, np.ndarray]()
    for layer, name in zip(layers, names, strict=False):
        state[f"{name}.weight"], state[f"{name}.bias"] = layer
    return state


def write(contents: bytes, file: str | Path | IO[bytes]) -> None:
    if isinstance(file, str | Path):
        Path(file).write_bytes(contents)
    else:
        file.write(contents)


def read(source: Source) -> Mapping[str, Any]:
    """The dictionary in a weights file. Nothing in the file is ever run."""
    contents = torch_format.load(_raw_bytes(source))
    if not isinstance(contents, Mapping):
        raise InputError("The file does not hold a dictionary of weights.")
    return contents


def layers_in(state: object) -> list[Layer]:
    """A state dict's layers, found by shape and order, since people rename and resize them."""
    tensors = list(state.values()) if isinstance(state, Mapping) else []
    if not tensors or not all(isinstance(item, Tensor) and item.holds_floats for item in tensors):
        raise InputError("The file does not hold a network's weights.")
    if sum(tensor.view.size for tensor in tensors) > MAX_BYTES // 4:  # a view can outgrow its file
        raise InputError("The network in the file is too large.")

    layers: list[Layer] = []
    for tensor in tensors:
        values = tensor.values()
        if not np.isfinite(values).all():
            raise InputError("The file holds weights that are not finite numbers.")
        if values.ndim == 2 and values.size:
            layers.append(Layer(values, np.zeros(len(values), values.dtype)))
        elif layers and values.shape == layers[-1].biases.shape:
            layers[-1] = layers[-1]._replace(biases=values)
        else:
            raise InputError("The file has the wrong shape: it must hold only Linear layers.")
    if len(tensors) > 2 * len(layers):
        raise InputError("The file has the wrong shape: it must hold only Linear layers.")
    if any(len(first.biases) != then.weights.shape[1] for first, then in pairwise(layers)):
        raise InputError("The file has the wrong shape: its layers do not fit one another.")
    return layers


def _raw_bytes(source: Source) -> bytes:
    if isinstance(source, str | Path):
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    return source if isinstance(source, bytes) else source.read(MAX_BYTES + 1)

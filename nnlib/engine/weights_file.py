"""Saving and safely opening PyTorch weight files."""

import io
import warnings
import zipfile
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnlib.engine.blueprint import Layer
from nnlib.errors import InputError

MAX_BYTES = 5_000_000
Source = str | Path | bytes | IO[bytes]


def to_bytes(contents: Mapping[str, Any]) -> bytes:
    import torch

    file = io.BytesIO()
    torch.save(contents, file)
    return file.getvalue()


def write(contents: bytes, file: str | Path | IO[bytes]) -> None:
    if isinstance(file, str | Path):
        Path(file).write_bytes(contents)
    else:
        file.write(contents)


def read(source: Source) -> Mapping[str, Any]:
    """The dictionary in a weights file. Nothing in the file is ever run."""
    import torch

    raw = _raw_bytes(source)
    too_large = InputError(f"The file is too large: the limit is {MAX_BYTES // 10**6} MB.")
    if len(raw) > MAX_BYTES or _unpacked_size(raw) > MAX_BYTES:
        raise too_large
    try:
        with warnings.catch_warnings(action="ignore"):
            contents = torch.load(io.BytesIO(raw), map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged pickle can raise nearly anything
        if "GLOBAL" in str(error):
            raise InputError(
                "The file holds Python objects as well as weights, so it is not safe to open."
            ) from None
        raise InputError(
            "The file is damaged, or is not in a format that PyTorch can open safely."
        ) from None
    if not isinstance(contents, Mapping):
        raise InputError("The file does not hold a dictionary of weights.")
    return contents


def layers_in(state: object) -> list[Layer]:
    """A state dict's layers, found by shape and order, since people rename and resize them."""
    import torch

    tensors = list(state.values()) if isinstance(state, Mapping) else []
    if not tensors or not all(
        isinstance(tensor, torch.Tensor)
        and tensor.is_floating_point()
        and tensor.layout == torch.strided
        and tensor.is_cpu
        for tensor in tensors
    ):
        raise InputError("The file does not hold a network's weights.")
    if sum(tensor.numel() for tensor in tensors) > MAX_BYTES // 4:  # a view can outgrow its file
        raise InputError("The network in the file is too large.")

    layers: list[Layer] = []
    for tensor in tensors:
        values = (tensor if tensor.dtype == torch.float64 else tensor.float()).numpy(force=True)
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


def _unpacked_size(raw: bytes) -> int:
    try:
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(raw)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):  # the older format is no zip
        return len(raw)

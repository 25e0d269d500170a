"""The two layouts that `torch.save` writes: a zip archive and, before PyTorch 1.6, a stream.

Each has a pickle, whose tensors are views of storages, and then the storages' bytes.
"""

import io
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from nnlib.engine.unpickling import TOO_MUCH, Name, Unpickler
from nnlib.errors import InputError

MAX_BYTES = 5_000_000
_MAX_DIRECTORY_BYTES = 200_000  # about 3,000 storages
_ZIP_START = b"PK\x03\x04"
_STREAM_START = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19."
_NOT_WEIGHTS = "The file is not a PyTorch weights file, such as a .pt or .pth from torch.save."
_TOO_LARGE = f"The file is too large: the limit is {MAX_BYTES // 10**6} MB."
_FLOATS = {"Double": "<f8", "Float": "<f4", "Half": "<f2", "BFloat16": "<u2"}
_OTHERS = {
    **{"Long": "<i8", "Int": "<i4", "Short": "<i2", "Char": "i1", "Byte": "u1", "Bool": "?"},
    **{"ComplexFloat": "<c8", "ComplexDouble": "<c16"},
}
_DTYPES = {f"torch {kind}Storage": np.dtype(code) for kind, code in (_FLOATS | _OTHERS).items()}


@dataclass(repr=False, eq=False)
class Tensor:
    """A view of the file's bytes. It can repeat them, so check its size before copying it."""

    view: np.ndarray

    @property
    def holds_floats(self) -> bool:
        return self.view.dtype in _FLOATS.values()

    def values(self) -> np.ndarray:
        """A copy: float64 if it was saved so, and otherwise float32."""
        if self.view.dtype == _FLOATS["BFloat16"]:  # the upper half of a float32
            return (self.view.astype(np.uint32) << 16).view(np.float32)
        return self.view.astype(np.promote_types(self.view.dtype, np.float32))


@dataclass(repr=False, eq=False)
class _Storage:
    flat: np.ndarray


def dump(contents: Any) -> bytes:
    """The zip archive, of plain values and of arrays of floats, which become tensors."""
    storages: list[np.ndarray] = []
    entries = {
        "data.pkl": pickle.PROTO + b"\2" + _pickled(contents, storages) + pickle.STOP,
        "byteorder": b"little",
        **{f"data/{key}": array.tobytes() for key, array in enumerate(storages)},
        "version": b"3\n",
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, entry in entries.items():
            archive.writestr(zipfile.ZipInfo(f"archive/{name}"), entry)  # with no date
    return file.getvalue()


def _pickled(value: Any, storages: list[np.ndarray]) -> bytes:
    """`pickle` itself would import each class that it names. Bytes are pickled already."""

    def marked(items: Iterable[Any], closing: bytes) -> bytes:
        return pickle.MARK + b"".join(_pickled(item, storages) for item in items) + closing

    def named(text: str) -> bytes:
        return pickle.GLOBAL + text.replace(" ", "\n").encode() + b"\n"

    def called(text: str, *arguments: Any) -> bytes:
        return named(text) + marked(arguments, pickle.TUPLE) + pickle.REDUCE

    match value:
        case bytes():
            return value
        case str() | int() | float() | None:
            return pickle.dumps(value, 2)[2:-1]
        case tuple():
            return marked(value, pickle.TUPLE)
        case list():
            return pickle.EMPTY_LIST + marked(value, pickle.APPENDS)
        case dict():
            ordered = isinstance(value, OrderedDict)
            empty = called("collections OrderedDict") if ordered else pickle.EMPTY_DICT
            return empty + marked(chain(*value.items()), pickle.SETITEMS)
    array = np.asarray(value).copy("C")
    kind = next(name for name, dtype in _DTYPES.items() if dtype == array.dtype)
    reference = "storage", named(kind), str(len(storages)), "cpu", array.size
    storages.append(array)
    storage = marked(reference, pickle.TUPLE) + pickle.BINPERSID
    steps = tuple(stride // array.itemsize for stride in array.strides)
    view = storage, 0, array.shape, steps
    return called("torch._utils _rebuild_tensor_v2", *view, False, OrderedDict())


def load(raw: bytes) -> Any:
    """What was saved, with a `Tensor` for each tensor. Nothing in the file is ever run."""
    if len(raw) > MAX_BYTES:
        raise InputError(_TOO_LARGE)
    if not any(start.startswith(raw[: len(start)]) for start in (_ZIP_START, _STREAM_START)):
        raise InputError(_NOT_WEIGHTS)
    try:
        return _load_zip(raw) if raw.startswith(_ZIP_START) else _load_stream(raw)
    except InputError:
        raise
    except Exception:  # a damaged archive or pickle can raise nearly anything
        raise InputError("The file is damaged, perhaps because it was cut short.") from None


class _Storages(dict[str, np.ndarray]):
    """Room for each storage that the pickle declares. Their bytes come after it."""

    room = MAX_BYTES

    def declare(self, reference: tuple) -> _Storage:
        _, kind, key, _device, size = reference[:5]
        if not isinstance(key, str):
            raise TypeError("a storage's key is text")
        if key not in self:
            _check_sizes([size])
            dtype = _DTYPES[kind.text]
            self.room -= size * dtype.itemsize
            if self.room < 0:
                raise InputError(_TOO_LARGE)
            self[key] = np.zeros(size, dtype)
        _, start, _ = reference[5] if any(reference[5:6]) else (key, 0, size)  # before PyTorch 0.4
        return _Storage(self[key][start:])

    def fill(self, key: str, file: io.BufferedIOBase) -> None:
        storage = self.pop(key)
        if file.readinto(storage.data) != storage.nbytes:
            raise EOFError


class _ShortReads(io.BytesIO):
    """`ZipFile` reads its directory in one piece, and a long one costs seconds to list."""

    limit = _MAX_DIRECTORY_BYTES

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > self.limit:
            raise InputError(TOO_MUCH)
        return super().read(size)


def _load_zip(raw: bytes) -> Any:
    file, storages = _ShortReads(raw), _Storages()
    archive = zipfile.ZipFile(file)
    file.limit = MAX_BYTES
    entries = {entry.filename.partition("/")[2]: entry for entry in archive.infolist()}
    if "data.pkl" not in entries or any(
        entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        for entry in entries.values()
    ):
        raise InputError(_NOT_WEIGHTS)
    if sum(max(entry.file_size, entry.compress_size) for entry in entries.values()) > MAX_BYTES:
        raise InputError(_TOO_LARGE)

    def unpacked(name: str) -> io.BytesIO:  # with no size, `read` unpacks all before it checks
        return io.BytesIO(archive.open(entries[name]).read(entries[name].file_size))

    if "byteorder" in entries and unpacked("byteorder").read() != b"little":
        raise InputError("The file was saved on a big-endian computer.")
    contents = Unpickler(_rebuild, storages.declare).load(unpacked("data.pkl"))
    for key in list(storages):
        storages.fill(key, unpacked(f"data/{key}"))
    return contents


def _load_stream(raw: bytes) -> Any:
    file, storages = io.BytesIO(raw), _Storages()
    unpickler = Unpickler(_rebuild, storages.declare)
    _magic, _version, _system, contents, keys = (unpickler.load(file) for _ in range(5))
    for key in keys:
        file.seek(8, io.SEEK_CUR)  # its size again
        storages.fill(key, file)
    if storages:
        raise EOFError
    return contents


def _rebuild(name: Name, arguments: tuple) -> Any:
    match name.text.removeprefix("torch._utils "), arguments:
        case "_rebuild_parameter" | "_rebuild_parameter_with_state", (tensor, *_):
            return tensor
        case "_rebuild_tensor" | "_rebuild_tensor_v2", (_Storage(flat), start, shape, steps, *_):
            _check_sizes(chain([start], shape, steps))
            last = start + sum((size - 1) * step for size, step in zip(shape, steps, strict=True))
            if all(shape) and last >= len(flat):
                raise IndexError("the tensor reaches past its storage")
            strides = [step * flat.itemsize for step in steps]
            return Tensor(np.ndarray(shape, flat.dtype, flat[start:], strides=strides))
    return name  # a device, a sparse tensor or the like, which no lesson reads


def _check_sizes(numbers: Iterable[Any]) -> None:
    if not all(type(number) is int and 0 <= number < 2**63 for number in numbers):
        raise ValueError("sizes are whole numbers")

"""Real files give what PyTorch gives, and hostile ones are refused cheaply."""

import io
import json
import pickle
import struct
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from nnlib.engine import saved_models, weights_file
from nnlib.engine.blueprint import Layer, to_module
from nnlib.errors import InputError

BOTH_LAYOUTS = pytest.mark.parametrize("zipped", [True, False])


def saved(contents, zipped=True):
    file = io.BytesIO()
    torch.save(contents, file, _use_new_zipfile_serialization=zipped)
    return file.getvalue()


def arrays_in(content):
    layers, _ = saved_models.read(content, "classifier")
    return [array for layer in layers for array in layer]


def assert_holds(content, tensors):
    for array, tensor in zip(arrays_in(content), tensors, strict=True):
        assert array.dtype == ("float64" if tensor.dtype == torch.float64 else "float32")
        assert array.tolist() == tensor.tolist()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_pytorch_reads_our_file_as_it_reads_its_own(tmp_path, dtype, mmap):
    table = np.random.RandomState(0).randn(3, 5).astype(dtype)
    layers = [Layer(table[:, 1:], table[:, 0]), Layer(table.T[:1], table[0, :1])]  # not contiguous
    facts = {"names": ["é 💥", ""], "data": {"pair": (0.1, -(2**40)), "none": None, "on": True}}
    (tmp_path / "ours.pth").write_bytes(saved_models.to_bytes("classifier", layers, **facts))
    ours = torch.load(tmp_path / "ours.pth", weights_only=True, mmap=mmap)
    state, wanted = ours.pop("state_dict"), to_module(layers, "relu").state_dict()
    assert repr(ours) == repr({"format": 2, "lesson": "classifier", **facts})
    assert type(state) is type(wanted) and list(state) == list(wanted)
    torch.testing.assert_close(state, wanted, rtol=0, atol=0)
    assert_holds((tmp_path / "ours.pth").read_bytes(), wanted.values())


# Pieces of pickles, for files that torch.save will not write.
def plain(value):
    pickler = pickle.Pickler(file := io.BytesIO(), 2)
    pickler.fast = True  # no memo
    pickler.dump(value)
    return file.getvalue()[2:-1]


def call(name, *arguments):
    return b"c" + name.replace(" ", "\n").encode() + b"\n(" + b"".join(arguments) + b"tR"


def storage(size, key="0", part=None):
    kind = plain("storage") + b"ctorch\nFloatStorage\n"
    return b"(" + kind + b"".join(map(plain, (key, "cpu", size, part))) + b"tQ"


def tensor(source, shape, steps, start=0):
    return call("torch._utils _rebuild_tensor", source, *map(plain, (start, shape, steps)))


def entry(value, key="state_dict"):
    return b"}" + plain(key) + value + b"s"


def stream(body, numbers=()):
    opening = torch.serialization.MAGIC_NUMBER, 1001, {}
    pickles = *map(plain, opening), body, plain(["0"] if numbers else [])
    data = struct.pack(f"<q{len(numbers)}f", len(numbers), *numbers)
    return b"".join(b"\x80\x02" + part + b"." for part in pickles) + data


def archive(entries, method=zipfile.ZIP_DEFLATED, **lies):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as packed:
        for name, content in entries.items():
            packed.writestr(f"archive/{name}", content)
        for listed in packed.infolist():
            for field, value in lies.items():
                setattr(listed, field, value)
    return file.getvalue()


@BOTH_LAYOUTS
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_a_checkpoint_in_any_precision(zipped, dtype):
    model = nn.Sequential(nn.Linear(5, 7), nn.ReLU(), nn.Linear(7, 3)).to(dtype)
    optimizer = torch.optim.Adam([{"params": [each]} for each in model.parameters()], eps=0.01)
    model(torch.ones(5, dtype=dtype)).sum().backward()
    optimizer.step()
    checkpoint = {
        "optimizer": optimizer.state_dict(),
        "schedule": torch.optim.lr_scheduler.MultiStepLR(optimizer, [3]).state_dict(),
        "state_dict": model.state_dict(),
        "scores": [0.5] * 20_000,
        "other": [torch.get_rng_state(), torch.device("cpu"), dtype, torch.Size([2]), {1}, b"a"],
        "unused": [torch.eye(2).to_sparse(), torch.zeros(0, 3), torch.arange(3)],
    }
    assert_holds(saved(checkpoint, zipped), model.parameters())
    assert_holds(saved(dict(model.named_parameters()), zipped), model.parameters())


@BOTH_LAYOUTS
def test_views_of_one_storage_saved_from_a_gpu(zipped, monkeypatch):
    monkeypatch.setattr(torch.serialization, "location_tag", lambda storage: "cuda:0")
    block = torch.arange(60.0).reshape(6, 10)
    views = block[1:5, 2::3].T, block[3:, 9]
    content = saved(dict(enumerate(views)), zipped)
    assert b"cuda:0" in content
    assert_holds(content, views)


def test_a_file_from_python_2():
    weights = tensor(storage(8, part=("1", 2, 4)), (2, 2), (2, 1))
    biases = tensor(storage(8), (2,), (1,), start=6)
    items = b"](](U\x01w" + weights + b"e](U\x01b" + biases + b"ee"
    state = call("collections OrderedDict", items)
    content = stream(b"}(U\x09optimizer}I4566353296\n}sU\x0astate_dict" + state + b"u", range(8))
    theirs = torch.load(io.BytesIO(content), weights_only=False)["state_dict"]
    assert_holds(content, theirs.values())


def test_a_file_of_another_kind_is_not_called_damaged():
    np.savez(arrays := io.BytesIO(), weights=np.eye(2))
    for content in b"x,y,label\n1,2,a\n", b"\x89PNG\r\n", arrays.getvalue(), pickle.dumps({}):
        with pytest.raises(InputError, match="not a PyTorch weights file"):
            weights_file.read(content)


@BOTH_LAYOUTS
def test_a_file_cut_anywhere_is_damaged(zipped):
    content = saved(nn.Linear(2, 2).state_dict(), zipped)
    for length in range(len(content)):
        with pytest.raises(InputError, match="damaged"):
            weights_file.read(content[:length])


@settings(max_examples=300)
@given(st.data())
def test_changed_bytes_load_or_get_a_message(data):
    content = bytearray(stream(entry(entry(tensor(storage(4), (2, 2), (2, 1)), "w")), range(4)))
    for place in data.draw(st.lists(st.integers(0, len(content) - 1), min_size=1, max_size=3)):
        content[place] = data.draw(st.integers(0, 255))
    with suppress(InputError):
        assert all(np.isfinite(array).all() for array in arrays_in(bytes(content)))


def hostile_files():
    """Each file's name, its bytes and the cause that its message names."""

    def weights(*view):
        return stream(entry(entry(tensor(storage(4), *view), "w")), range(4))

    huge, unsafe, too_much = plain(300_000_000), "not safe", "too much besides"
    yield "bytearray", stream(entry(call("builtins bytearray", huge))), unsafe
    yield "command", stream(entry(call("os getcwd"))), unsafe
    for name in "FloatTensor", "Tensor", "FloatStorage":
        yield name, stream(entry(entry(call(f"torch {name}", huge)))), "does not hold"
    yield "declared storage", stream(entry(storage(300_000_000))), "too large"
    many = b"".join(storage(1_000_000, str(key)) for key in range(300))
    yield "many storages", stream(b"(" + many + b"t"), "too large"
    yield "negative storage", stream(entry(storage(-1))), "damaged"
    yield "missing storage", stream(entry(entry(tensor(storage(4), (2, 2), (2, 1))))), "damaged"
    yield "past the storage", weights((20_000, 20_000), (20_000, 1)), "damaged"
    yield "before the storage", weights((2, 2), (-2, 1)), "damaged"
    yield "overflowing steps", weights((5, 1), (2**60, 1)), "damaged"
    yield "repeating view", weights((20_000, 20_000), (0, 0)), "too large"
    yield "text as a shape", weights("😀" * 900_000, ()), "damaged"
    yield "text as a storage", stream(plain("😀" * 900_000) + b"Q"), "damaged"
    yield "empty view", weights((2**40, 0), (0, 0)), "wrong shape"
    printed = entry(tensor(storage(4), (2,) * 30, (0,) * 30), "lesson") + plain("state_dict")
    yield "tensor as text", stream(printed + b"Ns", range(4)), "another lesson"

    for name, opcode in {"lists": b"]", "dicts": b"}", "marks": b"(", "memo": b"N\x71\0"}.items():
        yield name, stream(opcode * (4_900_000 // len(opcode))), too_much
    yield "sets", stream(b"\x8f" * 4_900_000), "damaged"
    yield "far memo", stream(b"Nr\xff\xff\xff\x0f"), "does not hold"
    yield "long number", stream(entry(plain(1 << 30_000_000), "format")), "damaged"
    yield "long text", stream(entry(plain(["\0" * 4_900_000 + "😀"]), "lesson")), too_much
    yield "repeated text", stream(b"(" + plain("a" * 9_000) + b"q\0" + b"h\0" * 40_000), too_much
    yield "cycle", stream(entry(b"]q\0h\0a", "lesson")), too_much
    yield "deep", stream(entry(b")" + b"\x85" * 90_000, "lesson")), too_much
    yield "deep key", stream(b"})" + b"\x85" * 90_000 + b"Ns"), "does not hold"
    yield "doubling key", stream(b"})" + b"q\0h\0\x86" * 60 + b"Ns"), too_much
    late = b"".join(b"h%c(h%ch%ch%ch%ch%ce" % (at, *[at + 1] * 5) for at in range(15))
    empty = b"".join(b"]q%c" % at for at in range(16))
    yield "lists filled late", stream(empty + late + entry(b"h\0", "lesson")), too_much
    colliding = b"".join(plain(key * (2**61 - 1)) + b"N" for key in range(45_000))
    yield "colliding keys", stream(b"}(" + colliding + b"u"), too_much

    zeros = {"data.pkl": bytes(60_000_000)}
    yield "zip bomb", archive(zeros), "too large"
    yield "lying zip", archive(zeros, file_size=100), "damaged"
    yield "lying bzip2", archive(zeros, zipfile.ZIP_BZIP2, file_size=100), "not a PyTorch"
    names = dict.fromkeys(["data.pkl", *range(70)], b"")
    yield "overlapping entries", archive(names, compress_size=4_000_000), "too large"
    yield "long directory", archive(names, extra=b"\x99\x99\0\0" * 16_000), too_much


MEASURE = """
import json, re, sys
from pathlib import Path
from nnlib.engine import saved_models
from nnlib.engine.blueprint import Layer, to_module
from nnlib.errors import InputError

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

before, messages = peak(), {}
for path in Path(sys.argv[1]).iterdir():
    try:
        saved_models.read(path, "classifier")
    except InputError as error:
        messages[path.name] = str(error)
print(json.dumps([messages, peak() - before]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak memory from /proc")
def test_hostile_files_are_refused_within_50_mb(tmp_path):
    causes = {}
    for name, content, cause in hostile_files():
        causes[name] = cause
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", MEASURE, tmp_path]
    messages, growth = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    for name, cause in causes.items():
        assert cause in messages[name], name
    assert growth < 50_000_000

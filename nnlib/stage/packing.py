"""A scene as bytes for the player: a length, a JSON outline and the raw arrays, all deflated."""

import hashlib
import json
from dataclasses import is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from zlib_ng import zlib_ng

from nnlib.stage.scene import Axis, Caption, Frames, Readout, Scene, Tool

_PLAYER = Path(__file__).parent / "player"
_LARGEST = float(np.finfo(np.float32).max)
_PLAIN = {str, int, float, bool, type(None)}  # most of a scene, and not worth a call each


def pack(scene: Scene, final: bool = False, still: bool = False) -> bytes:
    """With `final`, only the last frame. With `still`, just that of the main picture."""
    final = final or still
    if still:
        act = scene.acts[0]
        picture = replace(act.panels[0], axes=None)
        act = replace(act, steps=act.steps[-1:], panels=[picture], caption=Caption([""]), curves=())
        scene = replace(scene, acts=[act], legend=(), drawable=False)
    packer = _Packer(final)
    timeline = np.unique(np.concatenate([act.steps for act in scene.acts]))
    head = {**packer.outline(scene), "steps": packer.outline(timeline), "still": still}
    return zlib_ng.compress(_sized(json.dumps(head).encode()) + packer.body, level=3)


class _Packer:
    """A recursive closure would be a cycle, and keep the body until Python's next collection."""

    def __init__(self, final: bool) -> None:
        self.body, self._final = bytearray(), final
        self._written: dict[int, Any] = {}  # so that frames which layers share are sent once

    def outline(self, value: Any) -> Any:
        if isinstance(value, Frames):
            if id(value) not in self._written:
                kept = value.array[-1:] if self._final else value.array
                playing = {"frames": len(kept), "glide": value.glide}
                self._written[id(value)] = self._add(kept, by_change=value.glide) | playing
            return self._written[id(value)]
        if isinstance(value, np.ndarray):
            return self._add(value)
        if type(value) in (list, tuple):
            is_text = not value or isinstance(value[0], str)
            return value if is_text else list(map(self.outline, value))
        if self._final and isinstance(value, Caption | Readout):
            value = replace(value, texts=value.texts[-1:])
        if is_dataclass(value):
            parts = {
                name: part if type(part) in _PLAIN else self.outline(part)
                for name, part in vars(value).items()
            }
            return {"kind": type(value).__name__, **parts}
        return value._asdict() if isinstance(value, Axis | Tool) else value

    def _add(self, array: np.ndarray, by_change: bool = False) -> dict[str, Any]:
        """`by_change` gives each byte less the last frame's: a glide then deflates better."""
        small, start = array.dtype in (np.uint8, bool), len(self.body)
        raw = np.frombuffer((array if small else _as_float32(array)).tobytes(), np.uint8)
        if by_change and raw.size:
            frame = raw.size // len(array)
            raw = np.concatenate([raw[:frame], raw[frame:] - raw[:-frame]])
        self.body.extend(raw.tobytes() + bytes(-raw.size % 4))
        return {"start": start, "length": array.size, "bytes": small}


def _as_float32(array: np.ndarray) -> np.ndarray:
    return np.minimum(np.maximum(array, -_LARGEST), _LARGEST).astype("<f4")


def identity(packed: bytes) -> str:
    return hashlib.sha1(packed, usedforsecurity=False).hexdigest()


def with_options(packed: bytes, **options: Any) -> bytes:
    """Put one viewer's options before what is packed for everyone."""
    return _sized(json.dumps(options).encode()) + packed


def _sized(text: bytes) -> bytes:
    text += b" " * (-len(text) % 4)
    return len(text).to_bytes(4, "little") + text


@cache
def player() -> dict[str, str]:
    """The player's parts, as text. `link.js` gives the browser each module to import itself."""
    files = {path.name: path.read_text("utf-8") for path in sorted(_PLAYER.iterdir())}
    css = "".join(files.pop(name) for name in list(files) if name.endswith(".css"))
    link, html = files.pop("link.js"), files.pop("stage.html")
    return {"link": link, "sources": json.dumps(files), "html": html, "css": css}

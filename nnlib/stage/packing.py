"""A scene as bytes for the player: a length, a JSON outline and the raw arrays, all deflated."""

import hashlib
import json
import zlib
from dataclasses import is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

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
    body = bytearray()
    written: dict[int, Any] = {}  # so that frames which layers share are sent once

    def outline(value: Any) -> Any:
        if isinstance(value, Frames):
            if id(value) not in written:
                kept = value.array[-1:] if final else value.array
                written[id(value)] = {**outline(kept), "frames": len(kept), "glide": value.glide}
            return written[id(value)]
        if isinstance(value, np.ndarray):
            small = value.dtype in (np.uint8, bool)
            array = value if small else _as_float32(value)
            start = len(body)
            body.extend(array.tobytes() + bytes(-array.nbytes % 4))
            return {"start": start, "length": array.size, "bytes": small}
        if type(value) in (list, tuple):
            return value if not value or isinstance(value[0], str) else list(map(outline, value))
        if final and isinstance(value, Caption | Readout):
            value = replace(value, texts=value.texts[-1:])
        if is_dataclass(value):
            parts = {
                name: part if type(part) in _PLAIN else outline(part)
                for name, part in vars(value).items()
            }
            return {"kind": type(value).__name__, **parts}
        return value._asdict() if isinstance(value, Axis | Tool) else value

    timeline = np.unique(np.concatenate([act.steps for act in scene.acts]))
    head = json.dumps({**outline(scene), "steps": outline(timeline), "still": still}).encode()
    return zlib.compress(_sized(head) + body, level=3)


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

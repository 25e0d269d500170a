"""What a viewer drew, as text short enough for a link.

Format 1 is `1.` and then URL-safe base64 of the strokes, oldest first. A stroke is its tool (one
byte), its number of positions (one byte) and an (x, y) byte pair for each. Positions run from 0 to
`GRID` across the picture, y up. Nothing is compressed, so the text's length bounds the work.
"""

import base64
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import AfterValidator

from nnlib.data.dataset import Dataset
from nnlib.errors import InputError
from nnlib.settings import Control

VERSION = "1"
MAX_CHARACTERS = 2_600  # with the rest of a link, this still fits a QR code
GRID = 240  # divisible by many numbers, so round coordinates fall on it
ERASE, CLEAR = 10, 11  # tools 0 to 9 put down that class
ERASER_RADIUS = 0.035  # as a share of the picture's width
_MAX_POSITIONS = 255

Bounds = tuple[float, float, float, float]  # left, bottom, right, top


class Stroke(NamedTuple):
    tool: int
    path: np.ndarray  # [positions, 2], each 0 to 1 across the picture

    def within(self, bounds: Bounds) -> np.ndarray:
        """The path in the picture's own coordinates."""
        low, high = np.array(bounds[:2]), np.array(bounds[2:])
        return np.round(low + self.path * (high - low), 6)


def encode(strokes: Sequence[Stroke]) -> str:
    packed = bytearray()
    for tool, path in strokes:
        kept = np.linspace(0, len(path) - 1, min(len(path), _MAX_POSITIONS)).astype(int)
        packed += bytes([tool, len(kept)])
        packed += np.rint(np.clip(path[kept], 0, 1) * GRID).astype(np.uint8).tobytes()
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}" if packed else ""


def decode(text: str) -> list[Stroke]:
    if not text:
        return []
    if len(text) > MAX_CHARACTERS:
        raise InputError("The drawing is too large for a link: undo some of it, or clear it.")
    damaged = InputError("The drawing is damaged, perhaps because its link was cut short.")
    version, _, body = text.partition(".")
    if version != VERSION:
        newer = InputError("The drawing was made by a newer release of Neural Lab.")
        raise newer if version.isdecimal() and body else damaged
    try:
        packed = base64.b64decode(body + "=" * (-len(body) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raise damaged from None
    strokes, at = [], 0
    while at + 2 <= len(packed):
        tool, size = packed[at], 2 * packed[at + 1]
        path = np.frombuffer(packed[at + 2 : at + 2 + size], np.uint8)
        if tool > CLEAR or len(path) != size or (path > GRID).any():
            raise damaged
        strokes.append(Stroke(tool, path.reshape(-1, 2) / GRID))
        at += 2 + size
    if at != len(packed) or not strokes:
        raise damaged
    return strokes


CLEARED = encode([Stroke(CLEAR, np.empty((0, 2)))])


def extended(text: str, tool: int, path: Sequence[tuple[float, float]]) -> str:
    """With one more stroke, and without those that a Clear has wiped."""
    strokes = decode(text)
    cleared = [at for at, stroke in enumerate(strokes) if stroke.tool == CLEAR]
    added = Stroke(tool, np.array(path, float).reshape(-1, 2))
    return encode([*strokes[max(cleared, default=0) :], added])


def is_cleared(text: str) -> bool:
    """Whether nothing is left of what was there before the drawing."""
    return any(stroke.tool == CLEAR for stroke in decode(text))


def _checked(text: str) -> str:
    decode(text)
    return text


Drawing = Annotated[str, AfterValidator(_checked), Control("Drawing")]


def draw_points(dataset: Dataset, drawing: str, bounds: Bounds) -> tuple[Dataset, np.ndarray]:
    """A two-feature dataset after `drawing`, and each row's old index (-1 for a drawn point)."""
    points, labels, origin = dataset.points, dataset.labels, np.arange(len(dataset))
    for stroke in decode(drawing):
        path = stroke.within(bounds)
        if stroke.tool in (ERASE, CLEAR):
            reach = ERASER_RADIUS * (bounds[2] - bounds[0])
            distances = np.linalg.norm(points[:, None] - path, axis=2)
            kept = (distances > reach).all(axis=1) & (stroke.tool == ERASE)
            points, labels, origin = points[kept], labels[kept], origin[kept]
        elif stroke.tool < len(dataset.classes):
            points = np.concatenate([points, path])
            labels = np.concatenate([labels, np.full(len(path), dataset.classes[stroke.tool])])
            origin = np.concatenate([origin, np.full(len(path), -1)])
    return dataset.with_rows(points, labels), origin

"""Places texts so that none covers another or is cut off, at any size of panel.

Python does not know the panel's size, so each text claims the largest share that it can ever take.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib.stage.scene import Frames, Labels

_SMALLEST_PANEL = np.array([310, 279])  # pixels, in a dialog on a phone
_SMALLEST_TEXT, _DESIGN_HEIGHT = 9, 400  # as in the player
_NARROW = " .,-()il"
_CLASH = 100  # the cost of two labels meeting, where covering another text costs 1
_ALONG = 0.5 + 0.03 * np.array(sorted(range(-10, 11), key=lambda step: abs(step - 0.1)))


class Texts(NamedTuple):
    """Labels that give way to others of a higher rank."""

    labels: Labels
    opacity: np.ndarray  # [frames, items]
    rank: np.ndarray  # [frames, items]
    changing: np.ndarray | None = None  # [frames, items] of texts; `labels` then holds the widest


def ems(texts: Sequence[str]) -> np.ndarray:
    """Each text's width over its font size, with a little room at the sides."""
    return np.array(list(map(_ems, texts)))


@lru_cache(4096)
def _ems(text: str) -> float:
    return 0.2 + sum(0.3 if c in _NARROW else 0.53 for c in text)


def widest(texts: ArrayLike) -> list[str]:
    """Each item's widest text, of `texts` [items] or [frames, items]."""
    table = np.atleast_2d(texts)
    if len(table) == 1:
        return table[0].tolist()
    return [max(dict.fromkeys(item), key=_ems) for item in table.T.tolist()]


def changing(labels: Labels, texts: ArrayLike) -> Labels:
    """`labels` with other `texts` [frames, items] in each frame."""
    flat = np.ravel(texts).tolist()
    words = {word: at for at, word in enumerate(sorted(set(flat)))}
    values = Frames(np.array([words[text] for text in flat]).reshape(np.shape(texts)))
    return replace(labels, texts=["{w}"], words=list(words), values=values)


def extents(texts: Sequence[str], size: ArrayLike, aspect: float) -> np.ndarray:
    """[texts, 2]: the most of a panel's width and height that each can take."""
    return _extents(tuple(map(_ems, texts)), tuple(np.ravel(size).tolist()), aspect)


@lru_cache(512)
def _extents(widths: tuple[float, ...], sizes: tuple[float, ...], aspect: float) -> np.ndarray:
    """Shared, since a number that changes mostly keeps its width."""
    scaled = np.reshape(sizes, (-1, 1)) / (_DESIGN_HEIGHT * np.array([aspect, 1]))
    em = np.maximum(scaled, _SMALLEST_TEXT / _SMALLEST_PANEL)
    sides = em * np.column_stack([widths, np.full(len(widths), 0.9)])
    sides.flags.writeable = False
    return sides


def rectangles(groups: Sequence[Texts], aspect: float) -> np.ndarray:
    """[items, 4]: each text's centre and extent."""
    centres = [np.asarray(labels.xy) for labels, *_ in groups]
    sides = [extents(labels.texts, np.asarray(labels.size), aspect) for labels, *_ in groups]
    return np.hstack([np.concatenate(centres), np.concatenate(sides)])


def inside(centres: np.ndarray, texts: Sequence[str], size: ArrayLike, aspect: float) -> np.ndarray:
    """The texts' centres, moved in from the panel's edges, where the canvas would cut them."""
    half = extents(texts, size, aspect) / 2
    return np.minimum(np.maximum(centres, half), 1 - half)


def along(
    edges: np.ndarray, sides: np.ndarray, texts: np.ndarray, boxes: np.ndarray
) -> tuple[np.ndarray, float]:
    """Places [labels, 2] on `edges` [turns, items, 2 ends, 2] for those `sides`, and the cost.

    The labels of one turn are seen together. The cost is below 1 if they clear each other, the
    crossings and the rectangles `texts`. Where they can, they also keep off `boxes` and well away
    from the crossings.
    """
    starts, sides = edges[..., :1, :], sides[..., None, :]
    centres = starts + _ALONG[:, None] * (edges[..., 1:, :] - starts)
    spots = np.empty((*centres.shape[:-1], 4))  # [turns, items, places along, 4]
    spots[..., :2], spots[..., 2:] = centres, sides
    heights = centres[..., 1]
    apart = np.abs(heights[:, :, None] - heights[:, None]) / sides[..., 1:]  # in lines
    crossing, near, fairly_near = ((apart < lines).sum(axis=2) > 1 for lines in (1, 2.2, 3.4))
    left, right = edges[..., 0].min(), edges[..., 0].max()
    strip = np.array([(left + right) / 2, 0, right - left + sides[..., 0].max(), np.inf])
    texts = texts[_touching(strip, texts)]  # most are by other layers
    costs = _touching(spots, texts).sum(-1) + _CLASH * crossing
    costs = costs + 0.02 * _touching(spots, boxes).any(-1) + 0.01 * near + 0.005 * fairly_near

    turns, in_line = np.arange(len(edges)), costs.sum(axis=1)
    chosen, total = np.empty(costs.shape[:2], int), np.zeros(len(edges))
    for item in range(edges.shape[1]):
        best = chosen[:, item] = costs[:, item].argmin(axis=1)
        total += costs[turns, item, best]
        costs += _CLASH * _touching(spots, spots[turns, item, best][:, None, None, None])[..., 0]
    least = in_line.min(axis=1)
    # Where the first labels took the places that later ones needed, all stand in one line.
    chosen = np.where((total > least)[:, None], in_line.argmin(axis=1)[:, None], chosen)
    places = centres.reshape(chosen.size, -1, 2)[np.arange(chosen.size), chosen.ravel()]
    return places, np.minimum(total, least).sum()


def uncovered(groups: Sequence[Texts], aspect: float) -> list[Labels]:
    """Where two texts would touch in a frame, the lower rank is left out of that frame."""
    places = rectangles(groups, aspect)
    opacity = np.concatenate([group.opacity for group in groups], axis=1, dtype=float)
    ranks = np.concatenate([group.rank for group in groups], axis=1)
    touching = _touching(places, places) & ~np.eye(len(places), dtype=bool)
    for shown, rank in zip(opacity, ranks, strict=True):
        crowded = np.flatnonzero((shown > 0) & touching[shown > 0].any(axis=0))
        for item in crowded[np.argsort(-rank[crowded], kind="stable")]:
            if shown[item]:
                shown[touching[item]] = 0
    ends = pairwise(accumulate((len(group.labels.texts) for group in groups), initial=0))
    return [
        replace(
            group.labels if group.changing is None else changing(group.labels, group.changing),
            opacity=Frames(opacity[:, start:end]),
        )
        for group, (start, end) in zip(groups, ends, strict=True)
    ]


def _touching(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """[..., others] for rectangles [..., 4] and [..., others, 4]."""
    x, y, width, height = (some[..., at, None] for at in range(4))
    across = 2 * np.abs(x - others[..., 0]) < width + others[..., 2]
    return across & (2 * np.abs(y - others[..., 1]) < height + others[..., 3])

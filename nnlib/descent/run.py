"""A finished descent: the network at each snapshot, and how well it fitted there."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib.descent.problem import Problem
from nnlib.descent.settings import Settings
from nnlib.engine.blueprint import Layer, to_module
from nnlib.engine.fitting import snapshots
from nnlib.engine.supervised import evaluate
from nnlib.notebook import Playable

if TYPE_CHECKING:
    from torch import nn

_MOST_AT_ONCE = 500_000  # outputs in memory while scoring


class Scores(NamedTuple):
    """One part of the data at each snapshot. NaN where that part has no rows."""

    losses: np.ndarray  # the mean squared error, in the data's own units
    explained: np.ndarray  # the share of the variance; NaN if there is none


@dataclass(frozen=True, eq=False)
class Run(Playable):
    SCENE = "nnlib.descent.view.scene:scene_of"

    settings: Settings
    problem: Problem
    steps: np.ndarray  # [snapshots]
    history: list[Layer]  # for scaled values; each array has a leading axis of snapshots
    train: Scores
    test: Scores
    following: list[Layer] | None = None  # `history` one step later; None if nothing was trained
    diverged_at: int | None = None  # the first snapshot's step that was lost; the run ends before

    @property
    def loss(self) -> float:
        return float(self.train.losses[-1])

    @property
    def is_line(self) -> bool:
        return len(self.history) == 1

    @property
    def batch_size(self) -> int:
        return batch_size_of(self.settings, self.problem)

    @property
    def path(self) -> np.ndarray:
        """[snapshots, parameters], for scaled values. A line's are its slope and intercept."""
        return flattened(self.history)

    @property
    def lines(self) -> np.ndarray:
        """[snapshots, 2]: a line's slope and intercept, in the data's own units."""
        return flattened(self.problem.for_own_units(self.history))

    @property
    def layers(self) -> list[Layer]:
        """The final network in float64, for the data's own units."""
        return self.problem.for_own_units(snapshots(self.history, -1))

    @cached_property
    def model(self) -> "nn.Sequential":
        """The final network, from [rows, 1] to [rows, 1] in the data's own units."""
        from nnlib.descent.any_precision import AnyPrecision

        return AnyPrecision(*to_module(self.layers, self.settings.activation))

    def predict(self, x: ArrayLike, frames: slice | np.ndarray = slice(-1, None)) -> np.ndarray:
        """[frames, points], in the data's own units."""
        history = snapshots(self.history, frames)
        return _predict(self.problem, history, self.settings.activation, np.ravel(x))


def batch_size_of(settings: Settings, problem: Problem) -> int:
    return min(settings.batch_size or len(problem.train), len(problem.train)) or 1


def flattened(history: list[Layer]) -> np.ndarray:
    parts = [part.reshape(len(part), -1) for layer in history for part in layer]
    return np.concatenate(parts, axis=1, dtype=float)


def unflattened(parameters: np.ndarray, like: list[Layer]) -> list[Layer]:
    """[networks, parameters] as a stack in the shape of the stack `like`."""
    shapes = [part.shape[1:] for layer in like for part in layer]
    columns = np.hsplit(parameters, np.cumsum([np.prod(shape) for shape in shapes[:-1]]))
    parts = [each.reshape(-1, *shape) for each, shape in zip(columns, shapes, strict=True)]
    return list(map(Layer, parts[::2], parts[1::2]))


def score(problem: Problem, history: list[Layer], activation: str, rows: np.ndarray) -> Scores:
    networks = len(history[0].biases)
    if not len(rows):
        return Scores(*np.full((2, networks), np.nan))
    total = np.zeros(networks)
    with np.errstate(all="ignore"):  # the last snapshots of a diverging run overflow
        for some in np.array_split(rows, min(len(rows), 1 + networks * len(rows) // _MOST_AT_ONCE)):
            errors = _predict(problem, history, activation, problem.x[some]) - problem.y[some]
            total += np.einsum("ij,ij->i", errors, errors)
        values, losses = problem.y[rows], total / len(rows)
        return Scores(losses, 1 - losses / (values.var() if np.ptp(values) else np.nan))


def assess(settings: Settings, problem: Problem, steps: np.ndarray, history: list[Layer]) -> Run:
    parts = problem.train, problem.test
    train, test = (score(problem, history, settings.activation, rows) for rows in parts)
    return Run(settings, problem, steps, history, train, test)


def _predict(problem: Problem, history: list[Layer], activation: str, x: np.ndarray) -> np.ndarray:
    outputs = evaluate(history, activation, problem.x_scale.apply(x[:, None]))[:, 0]
    return outputs * problem.y_scale.spread + problem.y_scale.mean

"""A finished run: the network at each snapshot, and how well it did there."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nnlib.classifier.problem import Problem
from nnlib.classifier.schedule import in_force, phases
from nnlib.classifier.settings import Settings
from nnlib.engine.blueprint import Layer, to_module
from nnlib.engine.fitting import snapshots
from nnlib.engine.losses import row_losses
from nnlib.engine.supervised import evaluate
from nnlib.notebook import Playable

if TYPE_CHECKING:
    from torch import nn

HISTORY_ROWS = 1_000  # snapshots before the last are scored on at most this many rows of each part


class Scores(NamedTuple):
    """One part of the data at each snapshot. NaN where that part has no rows."""

    losses: np.ndarray  # [snapshots], without the penalty
    accuracies: np.ndarray  # [snapshots], 0 to 1; for regression, the share of variance explained


@dataclass(frozen=True, eq=False)
class Run(Playable):
    SCENE = "nnlib.classifier.view.scene:scene"

    settings: Settings
    problem: Problem
    steps: np.ndarray  # [snapshots]
    history: list[Layer]  # each array has a leading axis of snapshots; inputs are scaled
    train: Scores
    test: Scores
    outputs: np.ndarray  # [outputs, rows] of the final network; `predictions` has them as answers
    loss: float  # over all rows, with the penalty: the figure that the recipe reports
    diverged_at: int | None  # the step at which the numbers overflowed; the run ends before it

    @property
    def train_accuracy(self) -> float:
        return float(self.train.accuracies[-1])

    @property
    def test_accuracy(self) -> float:
        return float(self.test.accuracies[-1])

    @property
    def predictions(self) -> np.ndarray:
        """Each row's label, or value in its own units, by the final network."""
        return self.problem.answers(self.outputs)

    def predict(self, points: np.ndarray) -> np.ndarray:
        """The same for other points [rows, features]."""
        return self.problem.answers(self.values(points)[0])

    @property
    def epochs(self) -> np.ndarray:
        """The passes through the training rows at each snapshot."""
        seen = [
            (self.steps.clip(start, stop) - start) * settings.batch_size
            for start, stop, settings in phases(self.settings)
        ]
        return np.sum(seen, axis=0) / max(1, len(self.problem.train))

    @property
    def changed_at(self) -> list[int]:
        """The steps after which a setting changed."""
        return sorted({step for step, _, _ in self.settings.schedule if step < self.steps[-1]})

    @property
    def best_step(self) -> int:
        """The snapshot with the lowest test loss."""
        return int(self.steps[self.test.losses.argmin()])

    @property
    def confusion(self) -> np.ndarray:
        """Test rows by [true class, predicted class]."""
        dataset, rows = self.problem.dataset, self.problem.test
        classes = max(2, len(dataset.classes))
        pairs = dataset.class_index[rows] * classes + self.problem.predicted(self.outputs)[rows]
        return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)

    @property
    def layers(self) -> list[Layer]:
        """The final network, for scaled inputs."""
        return snapshots(self.history, -1)

    @property
    def raw_layers(self) -> list[Layer]:
        """The final network in float64, for inputs and outputs in the user's own units."""
        first, *rest = (Layer(*(part.astype(float) for part in layer)) for layer in self.layers)
        *rest, last = Layer(*self.problem.scale.for_raw_inputs(*first)), *rest
        return [*rest, Layer(*self.problem.target_scale.for_raw_outputs(*last))]

    @cached_property
    def model(self) -> "nn.Module":
        """The final network. It takes points in the user's own units."""
        from nnlib.classifier.input_layer import MakeInputs

        model = to_module(self.raw_layers, self.settings.activation).float()
        return model.insert(0, MakeInputs(self.problem.derived)) if self.problem.derived else model

    def values(
        self, points: np.ndarray, frames: slice = slice(-1, None), neurons: np.ndarray | None = None
    ) -> np.ndarray:
        """The outputs, or the numbered neurons, at `points`: [frames, neurons, points]."""
        layers = snapshots(self.history, frames)
        return evaluate(layers, self.settings.activation, self.problem.inputs(points), neurons)


def assess(
    settings: Settings,
    problem: Problem,
    steps: np.ndarray,
    history: list[Layer],
    diverged_at: int | None = None,
) -> Run:
    """Score a network's snapshots."""
    points, everything = problem.dataset.points, np.arange(len(problem.dataset))
    final = snapshots(history, slice(-1, None))
    outputs = evaluate(final, settings.activation, problem.inputs(points))

    some_train, some_test = problem.train[:HISTORY_ROWS], problem.test[:HISTORY_ROWS]
    inputs = problem.inputs(points[np.concatenate([some_train, some_test])])
    on_both = np.split(evaluate(history, settings.activation, inputs), [len(some_train)], axis=-1)
    parts = []
    for rows, earlier in zip((problem.train, problem.test), on_both, strict=True):
        scores = score(problem, earlier, rows[:HISTORY_ROWS])
        scores.losses[-1:], scores.accuracies[-1:] = score(problem, outputs[..., rows], rows)
        parts.append(scores)

    weights = np.concatenate([layer.weights.ravel() for layer in final], dtype=float)
    last = in_force(settings, int(steps[-1]) - 1)
    penalty = last.l1 * np.abs(weights).sum() + last.l2 * np.square(weights).sum() / 2
    loss = float(score(problem, outputs, everything).losses[0] + penalty * problem.loss_unit)
    return Run(settings, problem, steps, history, parts[0], parts[1], outputs[0], loss, diverged_at)


def score(problem: Problem, outputs: np.ndarray, rows: np.ndarray) -> Scores:
    """Of `outputs` [snapshots, outputs, rows]."""
    if not len(rows):
        return Scores(*np.full((2, len(outputs)), np.nan))
    targets = problem.targets(rows).T
    with np.errstate(all="ignore"):  # the last snapshots of a diverging run overflow
        losses = row_losses(problem.loss, outputs, targets).mean(axis=-1)
    if problem.dataset.regression:
        squared = 2 * losses if problem.loss == "half_squared" else losses
        return Scores(losses * problem.loss_unit, 1 - squared / (targets.var() or 1))
    right = problem.predicted(outputs) == problem.dataset.class_index[rows]
    return Scores(losses, right.mean(axis=-1))

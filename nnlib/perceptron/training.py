"""Run the perceptron rule until a pass is clean or the steps run out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from nnlib.data import Dataset
from nnlib.data.packed import Packed, blocks
from nnlib.engine.blueprint import Layer, to_module
from nnlib.engine.compiler import kernel, routine
from nnlib.errors import InputError
from nnlib.notebook import Playable
from nnlib.perceptron import datasets, reference
from nnlib.perceptron.problem import Problem, TrainingInputs, pose
from nnlib.perceptron.settings import Settings
from nnlib.progress import Progress, unwatched

if TYPE_CHECKING:
    from torch import nn

EXERCISE_START = (0.0, 1.0, 0.5)
_EVERY_STEP_UNTIL, _LATER_SNAPSHOTS = 120, 120
FRESH_POINTS = 10_000  # on which a run is compared with its hidden target
_SLICE = 2**22  # multiplications between reports of progress
_BEST_SEARCH = 2 * 10**7  # multiplications spent looking for the best weights

# The rule that the page shows is the rule that runs: Numba compiles it as it stands.
routine(reference.add)
learn = kernel(reference.learn)


@dataclass(frozen=True, eq=False)
class History:
    """Every step of a run, in scaled units."""

    inputs: np.ndarray  # [training points, 1 + coordinates]
    labels: np.ndarray
    start: np.ndarray
    rate: float
    visits: np.ndarray  # [steps]: positions in `inputs`
    sums: np.ndarray  # [steps]

    @property
    def mistakes(self) -> np.ndarray:
        """[steps], true where the weights were updated."""
        return (self.sums > 0) != (self.labels[self.visits] > 0)

    @property
    def mistakes_per_pass(self) -> np.ndarray:
        starts = np.arange(0, len(self.visits), max(1, len(self.inputs)))
        return np.add.reduceat(self.mistakes, starts)

    def weights_after(self, steps: np.ndarray) -> np.ndarray:
        """[len(steps), weights] for rising step counts. Replaying is cheaper than keeping them."""
        weights, kept = self.start.copy(), np.empty((len(steps), len(self.start)))
        visits = self.visits[: steps.max(initial=0)]
        rows: Any = slice(None)
        if len(visits) < len(self.inputs):  # then a large table need not be unpacked
            rows, visits = visits, np.arange(len(visits), dtype=visits.dtype)
        inputs, labels, spare = self.inputs[rows], self.labels[rows], np.empty(len(visits))
        for index, (first, last) in enumerate(pairwise([0, *steps])):
            learn(inputs, labels, weights, self.rate, visits[first:last], spare)
            kept[index] = weights
        return kept


@dataclass(frozen=True, eq=False)
class Run(Playable):
    SCENE = "nnlib.perceptron.view.scene:scene"

    settings: Settings
    problem: Problem
    history: History
    snapshot_steps: np.ndarray  # every step at first, then only updates, and the last step
    snapshots: np.ndarray  # [snapshots, weights], in scaled units
    best: np.ndarray  # the weights with the fewest training errors, in scaled units
    best_step: int
    errors: int  # training points that the best weights get wrong
    test_accuracy: float  # NaN without test rows

    @property
    def weights(self) -> np.ndarray:
        """The best weights seen, bias first, for points in their own units."""
        return self.problem.in_own_units(self.best)

    def predict(self, points: np.ndarray) -> np.ndarray:
        """The name of the side on which the best weights put each of `points`."""
        positive = points @ self.weights[1:] + self.weights[0] > 0
        return np.array(self.problem.side_names)[positive.astype(int)]

    @property
    def updates(self) -> int:
        return int(self.history.mistakes.sum())

    @property
    def disagreement(self) -> float:
        """The share of fresh points on which the weights and the hidden target differ, or NaN."""
        if self.problem.target is None:
            return float("nan")
        fresh = datasets.labelled_by(self.problem.target, FRESH_POINTS, self.settings.seed, True)
        sums = fresh.points @ self.weights[1:] + self.weights[0]
        return float(np.mean((sums > 0) != (fresh.labels > 0)))

    @property
    def is_loaded(self) -> bool:
        """Whether the weights are a saved model's, with no step taken."""
        return len(self.history.inputs) > 0 and not len(self.history.visits)

    @property
    def model(self) -> "nn.Module":
        """Gives the weighted sum: above 0 is the positive class."""
        return to_module([Layer(self.weights[None, 1:], self.weights[:1])], "linear").float()


def train(
    settings: Settings | None = None,
    dataset: Dataset | None = None,
    positive: Any = None,
    *,
    progress: Progress = unwatched,
) -> Run:
    """Train on `dataset`, or on the settings' own. `positive` names the class that counts as +1."""
    settings = settings or Settings()
    problem = pose(settings, dataset, positive)
    return run_from(settings, problem, _history(settings, problem, progress))


def run_from(settings: Settings, problem: Problem, history: History) -> Run:
    candidates = _longest_lived(history)
    weights = history.weights_after(candidates)
    errors = _errors_of_each(history.inputs, history.labels, weights)
    best = len(errors) - 1 - int(np.argmin(errors[::-1]))  # the latest among equals
    snapshot_steps = np.union1d(_worth_showing(history), candidates[best])
    tested = len(problem.test)
    missed = count_errors(problem.inputs(problem.test), problem.signs[problem.test], weights[best])
    snapshots = history.weights_after(snapshot_steps)
    if isinstance(problem.dataset.points, Packed):
        history = replace(history, inputs=cast(np.ndarray, TrainingInputs(problem)))
    return Run(
        settings=settings,
        problem=problem,
        history=history,
        snapshot_steps=snapshot_steps,
        snapshots=snapshots,
        best=weights[best],
        best_step=int(candidates[best]),
        errors=int(errors[best]),
        test_accuracy=1 - missed / tested if tested else float("nan"),
    )


def start_weights(settings: Settings, coordinates: int) -> np.ndarray:
    if not settings.start:
        return np.pad(EXERCISE_START, (0, coordinates))[: coordinates + 1]
    if len(settings.start) != coordinates + 1:
        raise InputError(
            f"Start weights must be {coordinates + 1} numbers: "
            "the bias, then one for each coordinate."
        )
    return np.array(settings.start, float)


def count_errors(inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> int:
    sums = np.empty(len(inputs))
    learn(inputs, labels, weights.copy(), 0.0, np.arange(len(inputs), dtype=np.int32), sums)
    return int(np.count_nonzero((sums > 0) != (labels > 0)))


def _errors_of_each(inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`count_errors` for many weights at once. Only the rule itself can judge a sum near zero."""
    reach = np.sqrt(np.einsum("ij,ij->i", inputs, inputs).max(initial=0))
    errors, sure = np.empty(len(weights), int), np.empty(len(weights), bool)
    for part in blocks(len(weights), len(inputs)):
        rounding = 1e-8 * reach * np.linalg.norm(weights[part], axis=1)
        _count_wrong(weights[part] @ inputs.T, labels, rounding, errors[part], sure[part])
    errors[~sure] = [count_errors(inputs, labels, each) for each in weights[~sure]]
    return errors


@kernel
def _count_wrong(
    sums: np.ndarray, labels: np.ndarray, rounding: np.ndarray, counts: np.ndarray, sure: np.ndarray
) -> None:
    """In each row of `sums`. It is `sure` if none lies within the row's `rounding` of zero."""
    for row in range(len(sums)):
        below = above = 0
        for at in range(sums.shape[1]):
            below += labels[at] * sums[row, at] < -rounding[row]
            above += labels[at] * sums[row, at] > rounding[row]
        counts[row], sure[row] = below, below + above == sums.shape[1]


def passes(
    begun: History, limit: int, random: np.random.Generator | None
) -> Iterator[tuple[History, bool]]:
    """Go from `begun`'s start for up to `limit` steps, shuffling each pass if there is a `random`.

    Gives the steps a part at a time, each with whether it ends in a clean pass.
    """
    inputs, labels, weights = begun.inputs, begun.labels, begun.start.copy()
    rows, done, solved = len(inputs), 0, False
    while rows and done < limit and not solved:
        # Whole passes, twice as many each time: a short run ends early, a long one has few calls.
        count = max(1, min(done, limit - done, _SLICE // len(weights)) // rows)
        order = np.tile(np.arange(rows), (count, 1))
        order = random.permuted(order, axis=1, out=order) if random else order
        start, visits, sums = weights.copy(), order.ravel().astype(np.int32), np.empty(order.size)
        learn(inputs, labels, weights, begun.rate, visits, sums)
        clean = ((sums.reshape(order.shape) > 0) == (labels > 0)[order]).all(axis=1)
        end = rows * (int(clean.argmax()) + 1) if clean.any() else len(visits)
        solved, end = bool(clean.any()) and end <= limit - done, min(end, limit - done)
        yield replace(begun, start=start, visits=visits[:end], sums=sums[:end]), solved
        done += end


def before_any_step(
    settings: Settings, problem: Problem, start: np.ndarray | None = None
) -> History:
    start = start_weights(settings, problem.coordinates) if start is None else start
    inputs, labels = problem.inputs(problem.train), problem.signs[problem.train]
    rate = float(settings.learning_rate)
    return History(inputs, labels, start, rate, np.empty(0, np.int32), np.empty(0))


def _history(settings: Settings, problem: Problem, progress: Progress) -> History:
    begun = before_any_step(settings, problem)
    random = np.random.default_rng(settings.seed) if settings.order == "shuffled" else None
    visits, sums = [begun.visits], [begun.sums]
    progress(0)
    for part, _ in passes(begun, settings.steps, random):
        visits.append(part.visits)
        sums.append(part.sums)
        progress(sum(map(len, visits)) / settings.steps)
    return replace(begun, visits=np.concatenate(visits), sums=np.concatenate(sums))


def _worth_showing(history: History) -> np.ndarray:
    """Every step while they fit, then every update while those fit, and then ever fewer."""
    steps = len(history.visits)
    if steps <= _EVERY_STEP_UNTIL + _LATER_SNAPSHOTS:
        return np.arange(steps + 1)
    updates = np.flatnonzero(history.mistakes[_EVERY_STEP_UNTIL:]) + _EVERY_STEP_UNTIL + 1
    if (spare := len(updates) - _LATER_SNAPSHOTS) > 0:
        passed_over = np.geomspace(1, spare + 1, _LATER_SNAPSHOTS).round().astype(int) - 1
        updates = updates[np.arange(_LATER_SNAPSHOTS) + passed_over]
    return np.concatenate([np.arange(_EVERY_STEP_UNTIL + 1), updates, [steps]])


def _longest_lived(history: History) -> np.ndarray:
    """The steps whose weights are tried for best: all, or else those that lasted longest."""
    born = np.concatenate([[0], np.flatnonzero(history.mistakes) + 1])
    lives = np.diff(born, append=np.inf)
    most = int(np.clip(_BEST_SEARCH // max(1, history.inputs.size), 8, 2_000))
    return np.sort(born[np.argsort(lives, kind="stable")[-most:]])

"""What each part of deep Q-learning is for: the same recipe without it, over several seeds."""

from collections.abc import Sequence

import numpy as np

from nnlib.car.maps import sand_map
from nnlib.car.settings import Settings
from nnlib.car.training import step_work, train
from nnlib.car.trials import trips_by_checkpoint
from nnlib.engine import budget
from nnlib.progress import Progress, portion, unwatched

WHOLE = "The whole recipe"
SEEDS = 5
_SURE = 0.9  # the share of pairs of runs in which a difference must show
_FEWEST_TRIPS = 2


def without_each(settings: Settings) -> dict[str, Settings]:
    """The recipe, and then the same without each part that it has."""
    exploring: dict[str, dict] = {
        "epsilon": {"epsilon": 0},
        "softmax": {"policy": "argmax"},
        "argmax": {},
    }
    removals: dict[str, dict] = {
        "No replay": {"replay_size": 1},
        "No target network": {"target_every": 1},
        "No Double DQN": {"double": False} if settings.target_every > 1 else {},
        "No exploration": exploring[settings.policy] | {"restart_every": 0},
        "Discount 0": {"discount": 0},
    }
    recipes = {name: settings.replace(**changes) for name, changes in removals.items()}
    return {WHOLE: settings} | {name: each for name, each in recipes.items() if each != settings}


def check_budget(settings: Settings) -> None:
    runs = SEEDS * len(without_each(settings))
    work = runs * settings.steps * step_work(settings, settings.sizes)
    budget.check(work, 4 * budget.RUN_BUDGET, "This set of runs")


def learning_curve(settings: Settings, progress: Progress = unwatched) -> list[int]:
    """The trips of a test drive at each checkpoint."""
    sand = sand_map(settings.map, settings.drawing)
    run = train(settings, sand, progress=portion(progress, 0, 0.8))
    return trips_by_checkpoint(run, sand, portion(progress, 0.8, 1))


def verdict(whole: Sequence[Sequence[int]], without: Sequence[Sequence[int]]) -> str:
    """What taking a part out did, from the learning curves [seeds, checkpoints] of both recipes."""
    ours, theirs = np.array(whole), np.array(without)
    if change := _change(ours[:, -1], theirs[:, -1]):
        return "Fewer trips" if change < 0 else "More trips"
    if change := _change(ours.mean(axis=1), theirs.mean(axis=1)):
        return "Slower or less steady" if change < 0 else "Quicker or steadier"
    return "No clear difference here"


def _change(before: np.ndarray, after: np.ndarray) -> int:
    """-1 or 1 if the runs fall or rise by more than luck would explain, and otherwise 0."""
    gaps = np.subtract.outer(after, before)
    sign = int(np.sign(np.median(gaps)))
    agreeing = np.mean((np.sign(sign * gaps) + 1) / 2)  # a tie counts as half
    return sign if agreeing >= _SURE and abs(np.median(gaps)) >= _FEWEST_TRIPS else 0

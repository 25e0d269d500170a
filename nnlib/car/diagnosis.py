"""Why a test drive went badly, and whether another seed does better."""

import numpy as np

from nnlib.car.dqn import LEARNING_STARTS
from nnlib.car.driving import Drive
from nnlib.car.settings import Settings
from nnlib.car.training import Run, step_work, train
from nnlib.car.trials import drive as test_drive
from nnlib.car.world import GOAL_RADIUS, GOALS, HEIGHT, MARGIN, WIDTH
from nnlib.engine import budget
from nnlib.progress import Progress, portion, unwatched
from nnlib.wording import count

_GOOD_TRIPS, _LITTLE_SAND = 20, 0.05
_SWIFT_TRIPS = 32
_FAR_SIGHTED = 0.95  # a lower discount leaves a distant goal under a thousandth of its worth
_JAM_STEPS = 500  # a trip takes about 140
_MOST_SEEDS, _SEEDS_BUDGET = 4, budget.RUN_BUDGET // 15
_TRY = "Try more steps, another rate or a new seed."


def went_well(drive: Drive) -> bool:
    return drive.trips >= _GOOD_TRIPS and drive.sand_share < _LITTLE_SAND and not jam_in(drive)


def jam_in(drive: Drive) -> int:
    """The most steps that pass with no trip, if they are far too many, and otherwise 0."""
    arrived = drive.record.arrived
    longest = int(np.diff([0, *(np.flatnonzero(arrived) + 1), len(arrived)]).max())
    return longest if longest > _JAM_STEPS else 0


def trouble_with(drive: Drive, sand: np.ndarray, trained_by: Settings | None) -> str:
    """Why a test drive went badly, or nothing if it went well. `trained_by` is for this sand."""
    if went_well(drive):
        return ""
    result = f"{count(drive.trips, 'trip')}, with {drive.sand_share:.0%} of the time on sand"
    if not has_clear_route(sand):
        return (
            f"No route between the goals avoids sand, so the car must crawl or give up: {result}."
        )
    if trained_by is None:
        return f"This brain is not learning here: {result}. Let it go on learning."
    if trained_by.steps <= LEARNING_STARTS:
        return f"Its first {LEARNING_STARTS} steps only fill its memory: {result}. Try more steps."
    if trained_by.reward == "goal" and trained_by.discount < _FAR_SIGHTED:
        return f"It cannot see a reward so far ahead: {result}. Try a higher discount."
    if drive.trips and (steps := jam_in(drive)):
        return f"{steps:,} steps pass with no trip: {result}. {_TRY}"
    if drive.trips >= _GOOD_TRIPS:
        return (
            f"It cuts through sand: {result}. Try more steps or penalty, or the recipe for walls."
        )
    return f"It has not learnt this map: {result}. {_TRY}"


def may_be_unlucky(run: Run, drive: Drive) -> bool:
    """Whether other seeds are worth a try: the drive fell short, though training found rewards."""
    if run.settings.steps <= LEARNING_STARTS:
        return False
    enough = _SWIFT_TRIPS if run.settings.reward == "progress" else _GOOD_TRIPS
    late_score = np.median(run.scores[len(run.scores) // 2 :])
    return bool((drive.trips < enough or not went_well(drive)) and late_score > 0)


def better_seed(
    run: Run, drive: Drive, sand: np.ndarray, progress: Progress = unwatched
) -> tuple[int, int] | None:
    """One of the next few seeds that drives well and makes clearly more trips, and its trips."""
    work = run.settings.steps * step_work(run.settings, run.settings.sizes)
    tries = min(_MOST_SEEDS, _SEEDS_BUDGET // work) if has_clear_route(sand) else 0
    for tried in range(tries):
        settings = run.settings.replace(seed=(run.settings.seed + tried + 1) % 1_000_000)
        other = train(
            settings, sand, progress=portion(progress, tried / tries, (tried + 1) / tries)
        )
        result = test_drive(other.checkpoints[-1], sand, settings=settings)
        if went_well(result) and result.trips >= drive.trips + 3:
            return settings.seed, result.trips
    return None


def has_clear_route(sand: np.ndarray) -> bool:
    from scipy import ndimage

    regions, _ = ndimage.label(~sand[MARGIN:-MARGIN, MARGIN:-MARGIN])
    y, x = np.ogrid[MARGIN : HEIGHT - MARGIN, MARGIN : WIDTH - MARGIN]
    first, second = (
        regions[(x - goal[0]) ** 2 + (y - goal[1]) ** 2 < GOAL_RADIUS**2] for goal in GOALS
    )
    return bool(np.intersect1d(first, second).any())

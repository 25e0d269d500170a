"""Advice that has been tested: train a few nearby settings, and report what helped."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from nnlib.classifier.diagnosis import GAP, beats_guessing, dead_relus, diagnose, scores
from nnlib.classifier.run import HISTORY_ROWS, Run
from nnlib.classifier.scoring import judged
from nnlib.classifier.settings import Settings
from nnlib.classifier.training import SNAPSHOTS, sizes_for, solve, work_of
from nnlib.engine import budget
from nnlib.progress import Progress, portion, unwatched
from nnlib.wording import count, percent

ADVICE_BUDGET = 11 * 10**9  # about 14 default runs
_WORTHWHILE = 0.03  # the least gain in accuracy
# Standard deviations of luck. An overfitted run has already shown that there is a gap to close.
_CLEAR, _CLEAR_IF_OVERFITTED = 2, 1.645
_CELL_WORK = 300  # to scale and copy one number of the data

# Each is tried as a whole, for troubles that no single change mends.
_SOUND = {
    "learning_rate": 0.003,
    "steps": 20_000,
    "start": "he",
    "activation": "relu",
    "optimizer": "adam",
    "batch_size": 30,
    "l1": 0,
    "decay": 1,
}
_RECIPES = ({"hidden": (24, 24), "l2": 0.0001, **_SOUND}, {"hidden": (11,), "l2": 0.01, **_SOUND})

_WORDS = {
    "l1": "L1 {}",
    "l2": "L2 {}",
    "learning_rate": "rate {}",
    "steps": "{} steps",
    "start": "{} initial weights",
    "activation": "{} activation",
    "optimizer": "{}",
    "batch_size": "batch size {}",
    "decay": "no decay",
    "schedule": "no changes during training",
}
_LONGEST = 170  # characters in a sentence; changes that do not fit are only counted


class Advice(NamedTuple):
    kind: str
    sentence: str
    changes: dict[str, Any]  # for `Settings.replace`; empty when nothing helped
    action: str  # a button's label; empty when nothing helped


class _Cure(NamedTuple):
    kind: str
    cause: str  # what the trouble was, if this cure works
    changes: dict[str, Any]


def advise(
    run: Run, fixed: Collection[str] = (), *, progress: Progress = unwatched
) -> Advice | None:
    """What helped an unwell run. None if it is healthy, or if no cure could be tried.

    No cure changes a setting that is named in `fixed`.
    """
    diagnosis = diagnose(run)
    if diagnosis is None or diagnosis.kind in ("empty", "one class"):
        return None
    cures = _affordable(run, _cures(run, diagnosis.kind), fixed)
    if not cures:
        return None

    best, winner = run, None
    for index, cure in enumerate(cures):
        share = portion(progress, index / len(cures), (index + 1) / len(cures))
        trial = solve(run.settings.replace(**cure.changes), run.problem, share)
        # Likelier and simpler cures come first, so a later one must do better to replace them.
        if _helps(trial, run, cure) and _score(trial) >= _score(best) + _WORTHWHILE:
            best, winner = trial, cure
            if diagnose(best) is None:
                break
    if winner is not None:
        return _report(run, winner, best)
    points = count(len(_judged_rows(run)), "test point" if len(run.problem.test) else "point")
    tried = f"Tried {count(len(cures), 'nearby setting')}: no clear gain on {points}."
    return Advice("no cure", f"{diagnosis.sentence} {tried}", {}, "")


def _cures(run: Run, symptom: str) -> Iterator[_Cure]:
    """The likeliest first."""
    yield _Cure("schedule", "A change during training holds it back", {"schedule": ()})
    if symptom != "overfitting":
        yield from _closer_fits(run, symptom)
    if run.train_accuracy - run.test_accuracy > GAP and beats_guessing(run):
        yield from _looser_fits(run)


def _looser_fits(run: Run) -> Iterator[_Cure]:
    settings = run.settings
    options: list[dict[str, Any]] = [
        {"l2": l2} for l2 in (0.01, 0.03, 0.003, 0.001, 0.1, 0.3) if l2 > settings.l2
    ]
    if 0 < run.best_step < settings.steps / 2:
        options.append({"steps": _stop("steps", run.best_step)})
    if sum(settings.hidden) > 4:
        options.append({"hidden": (4,)})
    for changes in options:
        yield _Cure("overfitting", "Overfitting", changes)


def _closer_fits(run: Run, symptom: str) -> Iterator[_Cure]:
    settings, rate = run.settings, run.settings.learning_rate
    overshoots = symptom in ("diverged", "unstable")
    slower = [
        _Cure("rate", "The rate is too high", {"learning_rate": lower})
        for lower in (0.01, 0.001, 0.0001)
        if rate / 30_000 < lower <= rate / 3 and (rate > 0.001 or overshoots)
    ]
    faster = [
        _Cure("rate", "The rate is too low", {"learning_rate": higher})
        for higher in (0.001, 0.01, 0.1)
        if rate * 3 <= higher <= max(rate * 100, 0.001) and not overshoots
    ]
    longer = [
        _Cure("steps", "Too few steps", {"steps": steps})
        for steps in (_stop("steps", max(3 * settings.steps, 20_000)), Settings().steps)
        if steps > settings.steps
    ]
    lighter = [
        _Cure("penalty", "The penalty is too strong", {name: _stop(name, penalty / share)})
        for name, penalty in (("l1", settings.l1), ("l2", settings.l2))
        for share in (10, 100)
        if penalty >= 0.001
    ]
    wider = tuple(_stop("hidden", max(2 * size, 11)) for size in settings.hidden or (0,))
    larger = [_Cure("size", "Too few neurons", {"hidden": wider})]

    if symptom == "identical":
        yield _Cure("start", "The neurons start alike and stay alike", {"start": "he"})
    if overshoots or rate >= 1:
        yield from slower
    yield _Cure("decay", "The decay slows learning too soon", {"decay": 1})
    if settings.activation == "linear" and settings.hidden:
        yield _Cure("activation", "Linear layers cannot bend", {"activation": "relu"})
    if min(settings.hidden, default=0) < 3:
        yield from larger
    if symptom == "improving":
        yield from longer + faster if rate >= 0.001 else faster + longer
    yield from lighter + slower
    if dead_relus(run) > sum(settings.hidden) / 2:
        yield _Cure("dead", "Dead ReLUs", {"activation": "leaky_relu"})
    yield from larger + faster
    yield _Cure("start", "The initial weights hold it back", {"start": "he"})
    for recipe in _RECIPES:
        yield _Cure("several", "Room to improve", recipe)
    yield from longer


def _stop(name: str, value: float) -> Any:
    """The slider's stop nearest to `value`."""
    return min(Settings.control(name).stops, key=lambda stop: abs(stop - value))


def _affordable(run: Run, cures: Iterator[_Cure], fixed: Collection[str]) -> list[_Cure]:
    """The distinct cures that fit the budget, each cut down to what it changes."""
    kept: list[_Cure] = []
    left = ADVICE_BUDGET
    for cure in cures:
        settings = run.settings.replace(**cure.changes)
        values = {name: getattr(settings, name) for name in cure.changes if name not in fixed}
        changes = {name: new for name, new in values.items() if new != getattr(run.settings, name)}
        work = _trial_work(run, run.settings.replace(**changes))
        if changes and work <= left and all(changes != other.changes for other in kept):
            kept.append(cure._replace(changes=changes))
            left -= work
    return kept


def _trial_work(run: Run, settings: Settings) -> int:
    """Training, and the handling of the data, which outweighs it for a short run on a big table."""
    points = run.problem.dataset.points
    scored = len(points) + SNAPSHOTS * min(len(points), 2 * HISTORY_ROWS)
    scoring = budget.step_work(sizes_for(settings, run.problem), scored) // 3  # forwards only
    return work_of(settings, run.problem) + scoring + _CELL_WORK * points.size


def _judged_rows(run: Run) -> np.ndarray:
    """A set drawn by hand has no test points."""
    return run.problem.test if len(run.problem.test) else run.problem.train


def _score(run: Run) -> float:
    accuracy = float(judged(run).accuracies[-1])
    return accuracy if accuracy > 0 else 0


def _errors(run: Run) -> np.ndarray:
    """How wrong the network is about each judged row."""
    dataset, rows = run.problem.dataset, _judged_rows(run)
    if dataset.regression:
        return np.nan_to_num(
            np.abs(run.outputs[0, rows] - run.problem.targets(rows)[:, 0]), nan=np.inf
        )
    return run.problem.predicted(run.outputs)[rows] != dataset.class_index[rows]


def _helps(trial: Run, run: Run, cure: _Cure) -> bool:
    """Whether the trial learns, moves the fit as its cure should, and passes a sign test."""
    if trial.diverged_at is not None or not beats_guessing(trial):
        return False
    if cure.kind != "overfitting" and trial.train_accuracy < run.train_accuracy:
        return False
    after, before = _errors(trial), _errors(run)
    better, worse = (after < before).sum(), (after > before).sum()
    clear = _CLEAR_IF_OVERFITTED if cure.kind == "overfitting" else _CLEAR
    return better - worse >= clear * np.sqrt(better + worse)


def _report(run: Run, cure: _Cure, cured: Run) -> Advice:
    before = scores(run) if run.diverged_at is None else f"it diverged at step {run.diverged_at:,}"
    part = "the test" if len(run.problem.test) else "training"
    words = [_words(name, value) for name, value in cure.changes.items()]
    for shown in range(len(words), 0, -1):
        unnamed = [count(len(words) - shown, "more change")] if shown < len(words) else []
        *others, last = words[:shown] + unnamed
        change = f"{', '.join(others)} and {last}" if others else last
        sentence = f"{cure.cause}: {before}. With {change} {part} gives {percent(_score(cured))}."
        if len(sentence) <= _LONGEST:
            break
    action = f"Use {words[0]}" if len(words) == 1 else f"Make {len(words)} changes"
    return Advice(cure.kind, sentence, cure.changes, action)


def _words(name: str, value: Any) -> str:
    if name == "hidden":
        return f"{'+'.join(map(str, value))} neurons"
    return _WORDS[name].format(Settings.control(name).describe(value))

"""Take a run home: its history, its weights, and a script that repeats it."""

import numpy as np

from nnlib.data.export import to_csv
from nnlib.data.saved import facts_of
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import Layer
from nnlib.perceptron import reference
from nnlib.perceptron.training import Run

_MOST_CELLS = 1_000_000


def history_csv(run: Run) -> bytes:
    """Every step of a run, as far as a million cells allow, and its snapshots from there."""
    history, problem = run.history, run.problem
    every = np.arange(min(len(history.visits), _MOST_CELLS // (len(history.start) + 6))) + 1
    steps = np.union1d(every, run.snapshot_steps[1:])
    visits, weights = history.visits[steps - 1], problem.in_own_units(history.weights_after(steps))
    names = ["bias", *(f"weight of {name}" for name in problem.dataset.feature_names)]
    return to_csv(
        [
            ("step", steps),
            ("point", problem.train[visits] + 1),
            ("label", history.labels[visits].astype(int)),
            ("sum", history.sums[steps - 1]),
            ("mistake", history.mistakes[steps - 1].astype(int)),
            *zip(names, weights.T, strict=True),
            ("updates so far", history.mistakes.cumsum()[steps - 1]),
        ]
    )


def model_bytes(run: Run) -> bytes:
    problem, layers = run.problem, [Layer(run.weights[None, 1:], run.weights[:1])]
    facts = facts_of(problem.dataset, problem.train) | {"classes": list(problem.side_names)}
    return saved_models.to_bytes("perceptron", layers, **facts)


def script(run: Run, brief: bool = False) -> str:
    problem, history, settings = run.problem, run.history, run.settings
    scaled = problem.dataset.from_table
    rows = problem.train[: scripts.BRIEF_ROWS if brief else None]
    return scripts.script(
        reference,
        brief,
        START=history.start.tolist(),
        LEARNING_RATE=history.rate,
        STEPS=0 if run.is_loaded else settings.steps,
        SHUFFLE=settings.order == "shuffled",
        SEED=settings.seed,
        BEST_STEP=run.best_step if history.mistakes[run.best_step :].any() else None,
        FEATURES=list(problem.dataset.feature_names),
        CLASSES=dict(zip((-1, 1), problem.side_names, strict=True)),
        MEAN=problem.scale.mean.tolist() if scaled else 0,
        SPREAD=problem.scale.spread.tolist() if scaled else 1,
        ROWS=np.column_stack([problem.dataset.points[rows], problem.signs[rows]]),
    )

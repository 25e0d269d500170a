"""Take a run home: its history, its weights, and a script that repeats it."""

import numpy as np

from nnlib.data.export import to_csv
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.engine.weights_file import Source
from nnlib.errors import InputError
from nnlib.perceptron import rule
from nnlib.perceptron.problem import Problem
from nnlib.perceptron.training import Run
from nnlib.wording import count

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
    facts = {"features": list(problem.dataset.feature_names), "classes": list(problem.side_names)}
    return saved_models.to_bytes("perceptron", layers, **facts)


def start_from(source: Source, problem: Problem) -> tuple[float, ...]:
    """A saved model's weights, as start weights for `problem`."""
    layers, _ = saved_models.read(source, "perceptron")
    if sizes_of(layers) != [problem.coordinates, 1]:
        raise InputError(
            f"The model has the wrong shape: "
            f"these points need one neuron with {count(problem.coordinates, 'input')}."
        )
    weights, bias = problem.scale.for_scaled_inputs(*layers[0])
    return tuple(np.concatenate([bias, weights[0]]).tolist())


def script(run: Run) -> str:
    problem, history, settings = run.problem, run.history, run.settings
    rows = np.column_stack([problem.dataset.points, problem.signs])[problem.train]
    scaling = unscaling = shuffling = ""
    if problem.dataset.from_table:
        scaling = (
            f"    mean = np.array({problem.scale.mean.tolist()})  # of the training rows\n"
            f"    spread = np.array({problem.scale.spread.tolist()})\n"
            "    points = (points - mean) / spread\n"
        )
        unscaling = (
            "    best[1:] /= spread  # back to the table's own units\n"
            "    best[0] -= best[1:] @ mean\n"
        )
    if settings.order == "shuffled":
        random = f"np.random.default_rng({settings.seed})"
        shuffling = f"    visits = {random}.permuted(visits, axis=1)\n"
    return f'''"""Repeats a Neural Lab perceptron run. It needs only NumPy."""

import numpy as np

FEATURES = {list(problem.dataset.feature_names)!a}
CLASSES = {dict(zip((-1, 1), problem.side_names, strict=True))!a}
START = {history.start.tolist()}  # bias first
RATE, STEPS = {history.rate}, {len(history.visits)}
BEST_STEP = {run.best_step}  # the weights got the fewest points wrong after this step


{scripts.source_of(rule.learn, rule.add)}

def main() -> None:
    rows = np.array(ROWS.split(), float).reshape(-1, len(FEATURES) + 1)
    points, labels = rows[:, :-1], rows[:, -1]
{scaling}    inputs = np.column_stack([np.ones(len(points)), points])
    visits = np.tile(np.arange(len(points)), (STEPS // max(1, len(points)) + 1, 1))  # a row a pass
{shuffling}    visits = visits.ravel()[:STEPS]
    sums, weights = np.zeros(STEPS), np.array(START)

    learn(inputs, labels, weights, RATE, visits[:BEST_STEP], sums)
    best = weights.copy()
    learn(inputs, labels, weights, RATE, visits[BEST_STEP:], sums[BEST_STEP:])
{unscaling}    print("updates:", np.count_nonzero((sums > 0) != (labels[visits] > 0)))
    print("best weights:", best.tolist())


# The training points in visiting order: the features, then the label.
ROWS = {scripts.rows_text(rows)}

if __name__ == "__main__":
    main()
'''

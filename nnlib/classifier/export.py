"""Take a run home: its history, its model, and a script that repeats it."""

import numpy as np

from nnlib.classifier.inputs import PLAIN
from nnlib.classifier.loading import DATA, SPLIT, load
from nnlib.classifier.problem import Problem, pose
from nnlib.classifier.run import Run
from nnlib.classifier.schedule import in_force
from nnlib.classifier.settings import Settings
from nnlib.classifier.training import sizes_for
from nnlib.data.export import to_csv
from nnlib.data.saved import facts_of
from nnlib.engine import saved_models, scripts
from nnlib.engine.blueprint import ACTIVATIONS

__all__ = ["history_csv", "load", "model_bytes", "script"]


def history_csv(run: Run) -> bytes:
    measure = "variance explained" if run.problem.dataset.regression else "accuracy"
    return to_csv(
        [
            ("step", run.steps),
            ("training loss", run.train.losses),
            ("test loss", run.test.losses),
            (f"training {measure}", run.train.accuracies),
            (f"test {measure}", run.test.accuracies),
        ]
    )


def model_bytes(run: Run) -> bytes:
    problem, dataset = run.problem, run.problem.dataset
    last = in_force(run.settings, int(run.steps[-1]) - 1)
    return saved_models.to_bytes(
        "classifier",
        run.raw_layers,
        activation=last.activation,
        inputs=list(problem.derived or (PLAIN if problem.offers_inputs else ())),
        loss=problem.loss,
        l1=float(last.l1),
        l2=float(last.l2),
        classes=list(map(str, dataset.classes)),
        cut_off=float(problem.threshold) if problem.outputs == 1 and dataset.classes else None,
        data={name: getattr(last, name) for name in (SPLIT if dataset.from_table else DATA)},
        **facts_of(dataset, problem.train),
    )


def script(run: Run, brief: bool = False) -> str:
    settings, problem, dataset = run.settings, run.problem, run.problem.dataset
    most = scripts.BRIEF_ROWS if brief and dataset.is_measured else None
    (mean, spread), rows = problem.scale, _rows(problem, most)
    # The reference makes the opening page's points by itself.
    own_rows = {} if np.array_equal(rows, _rows(pose(Settings()))) else {"ROWS": rows}
    return scripts.script(
        scripts.unrun("nnlib.classifier.reference"),
        brief,
        INPUTS=list(problem.derived),
        SIZES=sizes_for(settings, problem),
        ACTIVATION=ACTIVATIONS[settings.activation].module,
        START=settings.start,
        SEED=settings.seed,
        LOSS=problem.loss,
        L1=settings.l1,
        PRUNE=settings.prune,
        L2=settings.l2,
        OPTIMIZER=settings.optimizer,
        LEARNING_RATE=settings.learning_rate,
        DECAY=settings.decay,
        BATCH_SIZE=settings.batch_size,
        STEPS=int(run.steps[-1]),
        SCHEDULE=list(settings.schedule),
        FEATURES=list(dataset.feature_names),
        CLASSES=list(dataset.classes),
        TRAINING_ROWS=len(problem.train),
        MEAN=mean.tolist() if mean.any() else 0,
        SPREAD=spread.tolist() if (spread != 1).any() else 1,
        CUT_OFF=problem.threshold,
        TARGET_MEAN=problem.target_scale.mean.item(),
        TARGET_SPREAD=problem.target_scale.spread.item(),
        **own_rows,
    )


def _rows(problem: Problem, most: int | None = None) -> np.ndarray:
    dataset, order = problem.dataset, np.concatenate([problem.train, problem.test])[:most]
    targets = dataset.labels[order] if dataset.regression else problem.targets(order)
    return np.column_stack([dataset.points[order], targets])

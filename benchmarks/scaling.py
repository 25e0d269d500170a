"""Ten times the steps or rows may cost about ten times the time, and no more payload."""

import io
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from benchmarks.report import figure, race
from nnlib import car, classifier, data, descent, forward, perceptron
from nnlib.classifier import export
from nnlib.classifier.view import scene as classifier_stage
from nnlib.data import drawing
from nnlib.data.export import dataset_csv
from nnlib.descent.view import scene as descent_stage
from nnlib.perceptron.view import scene as perceptron_stage
from nnlib.stage.packing import pack

_MOST = 12


@cache
def large_table(rows: int) -> bytes:
    """Eight features, and two classes that overlap."""
    random = np.random.RandomState(rows)
    points = random.randn(rows, 8)
    labels = points[:, :3].sum(axis=1) + random.randn(rows) / 3 > 0
    file = io.BytesIO()
    np.savetxt(file, np.column_stack([points * 40, labels]), "%.6g", ",")
    return file.getvalue()


@cache
def _dataset(rows: int) -> data.Dataset:
    return data.read_table(large_table(rows))


def _classifier(steps: int = 70_000, dataset: data.Dataset | None = None) -> bytes:
    run = classifier.train(classifier.Settings(steps=steps), dataset)
    classifier.diagnose(run)
    return pack(classifier_stage.scene(run))


def _perceptron(steps: int, dataset: data.Dataset | None = None) -> bytes:
    run = perceptron.train(perceptron.Settings(dataset="clouds", gap=-0.5, steps=steps), dataset)
    perceptron.outcome(run)
    return pack(perceptron_stage.scene(run))


def _descent(steps: int) -> bytes:
    return pack(descent_stage.scene([descent.train(descent.Settings(hidden=(20,), steps=steps))]))


def _sand(corners: int) -> None:
    path = np.random.RandomState(0).rand(corners, 2)
    car.sand_map("open", drawing.encode([drawing.Stroke(1, path)]))


def _exports(rows: int) -> None:
    run = classifier.train(classifier.Settings(steps=1), _dataset(rows))
    dataset_csv(run.problem.dataset, run.problem.test)
    export.script(run)


def main() -> None:
    works: list[tuple[str, int, Callable[[int], object]]] = [
        ("classifier steps", 100_000, _classifier),
        ("perceptron steps", 100_000, _perceptron),
        ("descent steps", 10_000, _descent),
        ("car steps", 50_000, lambda steps: car.train(car.Settings(steps=steps))),
        ("corners of a stroke of sand", 25, _sand),
        ("backward steps", 50, lambda steps: forward.descend(forward.Settings(steps=steps))),
        ("rows read", 10_000, lambda rows: data.read_table(large_table(rows))),
        ("rows for the classifier", 10_000, lambda rows: _classifier(dataset=_dataset(rows))),
        ("rows for the perceptron", 10_000, lambda rows: _perceptron(rows, _dataset(rows))),
        ("rows exported", 10_000, _exports),
    ]
    for name, size, work in works:
        small, large = race(partial(work, size), partial(work, 10 * size), rounds=3)
        detail = f"{small * 1000:.0f} to {large * 1000:.0f} ms"
        figure(f"{size:,} to {10 * size:,} {name}", large / small, most=_MOST, detail=detail)
    for name, scene in ("classifier", _classifier), ("perceptron", _perceptron):
        figure(
            f"{name} payload, 10,000 to 1,000,000 steps",
            len(scene(10**6)) / len(scene(10**4)),
            most=1.05,
        )

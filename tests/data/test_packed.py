"""A packed table must give, to the last bit, what a plain array gives."""

import hashlib
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from nnlib import classifier, data, perceptron
from nnlib.classifier import export
from nnlib.data.export import dataset_csv
from nnlib.data.packed import Packed, coded
from nnlib.data.predictions import predictions_csv
from nnlib.perceptron import export as perceptron_export
from nnlib.perceptron.training import count_errors

RANDOM = np.random.default_rng(0)


@pytest.fixture(scope="module")
def tables():
    """Seventeen features, some with gaps, in more rows than are unpacked at once."""
    cells = np.column_stack(
        [
            RANDOM.normal(size=(7_000, 3)).round(5).astype(str),
            RANDOM.integers(0, 9, (7_000, 10)).astype(str),
            RANDOM.choice(["red", "green", "blue"], 7_000),
            RANDOM.normal(size=7_000).round(1).astype(str),
        ]
    )
    labels = np.where(cells[:, 3] < cells[:, 4], "yes", "no")
    cells[RANDOM.random(cells.shape) < 0.01] = ""
    lines = [[*"abcdefghijklmno", "label"], *np.column_stack([cells, labels])]
    plain = data.open_table("\n".join(map(",".join, lines)).encode())
    return plain, replace(plain, packs=True)


@pytest.mark.parametrize(
    "key",
    [3, -1, np.s_[2:9], [4, 4, 0], np.arange(0), np.arange(600) % 2 == 0, (5, 2),
     np.s_[:, 1], np.s_[[1, 2], :2], np.s_[:, [2, 0]]],
)  # fmt: skip
def test_indexing_gives_what_an_array_gives(key):
    points = np.column_stack([RANDOM.normal(size=600), [-0.0, 0, np.nan] * 200, np.arange(600) % 7])
    packed = Packed(600, tuple(coded(column.copy()) for column in points.T))
    assert packed[key].shape == points[key].shape
    assert packed[key].tobytes() == points[key].tobytes()


def test_gaps_and_the_fingerprint_are_those_of_the_whole_array(tables):
    plain, packed = (table.read().dataset for table in tables)
    known = ~plain.gaps
    means = np.where(known, plain.points, 0).sum(axis=0) / known.sum(axis=0)
    assert isinstance(packed.points, Packed)
    assert np.array(packed.points).tobytes() == np.where(known, plain.points, means).tobytes()
    facts = plain, ("label", "", plain.labels.dtype), plain.columns, True, True, True
    digest = hashlib.sha256(repr(facts).encode())  # links name a table by it
    for array in plain.points, plain.labels, plain.gaps:
        digest.update(b"%d:" % array.size + array.tobytes())
    assert packed.fingerprint == digest.hexdigest()


def test_both_lessons_train_and_export_the_same(tables):
    def results(table):
        dataset = table.read().dataset
        network = classifier.train(classifier.Settings(steps=200), dataset)
        neuron, problem = perceptron.train(None, dataset), network.problem
        return (
            network.outputs.tobytes(),
            export.script(network),
            dataset_csv(problem.dataset, problem.test, problem.train),
            predictions_csv(table, problem.dataset, problem.train, network.predict),
            perceptron.outcome(neuron),
            [step.arithmetic for step in perceptron.steps_of(neuron, [1, 50, 1_000])],
            perceptron_export.history_csv(neuron),
            perceptron_export.script(neuron),
        )

    assert results(tables[0]) == results(tables[1])


def test_digits_stay_small_through_reading_and_in_a_run():
    digits = RANDOM.integers(0, 10, (20_000, 40))
    text = "\n".join(",".join(row) for row in digits.astype(str)).encode()
    table = replace(data.open_table(text, header=False), packs=True)
    tracemalloc.start()
    dataset = table.read().dataset
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (np.array(dataset.points) == digits[:, :-1]).all() and peak < digits.nbytes
    assert len(pickle.dumps(perceptron.train(None, dataset))) < digits.nbytes / 2


@pytest.mark.parametrize("name", ["xor", "clouds"])
def test_the_best_weights_errors_are_those_that_the_rule_counts(name):
    run = perceptron.train(perceptron.Settings(dataset=name, gap=0, learning_rate=0.1, steps=200))
    history = run.history
    every = history.weights_after(np.arange(len(history.visits) + 1))
    assert run.errors == min(count_errors(history.inputs, history.labels, each) for each in every)

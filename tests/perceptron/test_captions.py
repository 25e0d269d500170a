import re

import numpy as np
import pytest

from nnlib import perceptron
from nnlib.data import Dataset
from nnlib.perceptron import Settings, export
from nnlib.perceptron.view.scene import scene
from nnlib.stage.packing import pack


@pytest.mark.parametrize(
    ("changes", "every_update"),
    [
        ({"learning_rate": 0.002}, True),
        ({"dataset": "many", "coordinates": 50, "steps": 10_000}, True),
        ({"dataset": "xor", "steps": 240}, True),
        ({"dataset": "xor", "steps": 245}, False),
        ({"dataset": "xor"}, False),
        ({"dataset": "many", "gap": -1, "steps": 100_000}, False),
    ],
)
def test_the_captions_account_for_every_step_and_update(changes, every_update):
    run = perceptron.train(Settings(**changes))
    picture = scene(run)
    (act,) = picture.acts
    weights = run.history.weights_after(np.arange(len(run.history.visits) + 1))
    changed = np.diff(weights, axis=0).any(axis=1)
    shown = 0
    whole, texts = act.steps[::2].astype(int), act.caption.texts[::2]  # each step's second beat
    for before, step, text in zip(whole, whole[1:], texts[1:], strict=False):
        skipped = re.match(r"Skipped ([\d,]+) steps? with (no|[\d,]+) updates?\. ", text)
        said = skipped.groups() if skipped else ("0", "no")
        steps, updates = (int(each.replace(",", "").replace("no", "0")) for each in said)
        assert (steps, updates) == (step - before - 1, changed[before : step - 1].sum())
        assert ("Mistake" in text) == changed[step - 1]
        assert not re.search(r" 1 (steps|updates)", text)
        shown += "Mistake" in text
    assert (shown == run.updates) == every_update
    assert act.steps[-1] == len(changed) and run.best_step in act.steps
    assert len(whole) <= 243 and len(pack(picture)) < 250_000


def test_the_sentence_tells_training_from_the_test():
    points, labels = np.arange(16.0)[:, None], np.arange(16) >= 8
    clean = perceptron.train(None, Dataset(points, labels, from_table=True))
    row = clean.problem.test[0]
    points[row] = -50 if labels[row] else 50
    run = perceptron.train(None, Dataset(points, labels, from_table=True))
    test = run.problem.test
    right = ((run.weights[0] + run.weights[1] * points[test, 0] > 0) == labels[test]).sum()
    sentence = perceptron.outcome(run).sentence
    assert right < 4 and sentence.startswith("Every training point is right")
    assert sentence.endswith(f"The test gives {25 * right}.0% ({right} of 4).")


def test_one_update_is_singular():
    run = perceptron.train(Settings(points=[(1, 1)], start=(0, 0)))
    assert "allows 1 update; this run made 1." in perceptron.outcome(run).sentence


def test_the_history_counts_updates():
    header, *rows = export.history_csv(perceptron.train()).decode("utf-8-sig").splitlines()
    assert header.endswith(",updates so far")
    assert "".join(row[-1] for row in rows) == "011123333333"

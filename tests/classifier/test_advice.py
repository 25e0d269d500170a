import random
import re
from collections import Counter

import numpy as np
import pytest
import torch

from nnlib import classifier, data
from nnlib.classifier import Settings, advice, export
from nnlib.classifier.training import solve, work_of
from nnlib.data.drawing import CLEARED, Stroke, decode, encode


def train(dataset=None, /, **changes):
    return classifier.train(Settings(**changes), dataset)


def clinic():
    """Eight measurements that only set the odds, so that no rule gets much above 77%."""
    dice = np.random.RandomState(0)
    points = dice.randn(768, 8)
    odds = np.exp(points @ [0.4, 1.1, -0.2, 0, -0.1, 0.7, 0.3, 0.2] - 0.85)
    ill = dice.rand(768) < odds / (1 + odds)
    return data.Dataset(points * np.geomspace(0.3, 100, 8) + 50, ill.astype(int), from_table=True)


def drawn_by_hand():
    """A ring of one class round a ring of the other."""
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    return encode([*decode(CLEARED), Stroke(0, 0.5 + 0.35 * ring), Stroke(1, 0.5 + 0.1 * ring)])


@pytest.fixture
def trials(monkeypatch):
    """Every run that `advise` trains."""
    runs = []

    def watched(*arguments):
        runs.append(solve(*arguments))
        return runs[-1]

    monkeypatch.setattr(advice, "solve", watched)
    return runs


def judged(run):
    return run.problem.test if len(run.problem.test) else run.problem.train


def errors(run, rows):
    """From the outputs and labels alone."""
    outputs, labels = run.outputs[:, rows].astype(float), run.problem.dataset.labels[rows]
    if run.problem.dataset.regression:
        return (outputs[0] - labels) ** 2
    cut = 0.5 if run.settings.loss in ("squared", "half_squared") else 0
    return (outputs.argmax(axis=0) if len(outputs) > 1 else outputs[0] > cut) != labels


def score(run, rows):
    dataset = run.problem.dataset
    return 1 - errors(run, rows).mean() / (dataset.labels[rows].var() if dataset.regression else 1)


def check_figure(text, value):
    if text == "below 0%":
        assert value < 0
    else:
        assert abs(int(text.removesuffix("%")) - 100 * value) <= 0.501


def check_scores(text, run):
    figure = r"(below 0%|\d+%)"
    pattern = rf"{figure} in training(?:, {figure} in the test)?( \(variance explained\))?"
    fit, test, variance = re.fullmatch(pattern, text).groups()
    check_figure(fit, score(run, run.problem.train))
    assert bool(test) == bool(len(run.problem.test))
    assert bool(variance) == run.problem.dataset.regression
    if test:
        check_figure(test, score(run, run.problem.test))


def parse(text):
    return float(text.replace(",", ""))


def silent_relus(run):
    values = torch.tensor(run.problem.dataset.points[run.problem.train], dtype=torch.float32)
    silent = 0
    for layer in run.model:
        values = layer(values)
        if isinstance(layer, torch.nn.ReLU):
            silent += int((values == 0).all(dim=0).sum())
    return silent


def gap(run):
    return score(run, run.problem.train) - score(run, run.problem.test)


def check_diagnosis(run, diagnosis):
    def claims(pattern):
        return re.fullmatch(pattern, diagnosis.sentence).groups()

    losses = dict(zip(run.steps.tolist(), run.train.losses.tolist(), strict=True))
    last = run.train.losses[-1]
    match diagnosis.kind:
        case "diverged":
            [step] = claims(r"Diverged at step (\S+): the numbers overflowed, so the picture .*")
            assert run.steps[-1] <= parse(step) == run.diverged_at <= run.settings.steps
        case "empty":
            assert not len(run.problem.train)
        case "one class":
            assert len(set(run.problem.dataset.labels[run.problem.train])) == 1
        case "overfitting":
            check_scores(*claims(r"Overfitting: (.*)\."), run)
            assert gap(run) > 0.05 and run.test.losses[-1] > last
        case "low":
            check_scores(*claims(r"The network scores (.*)\."), run)
            assert min(score(run, run.problem.train), score(run, judged(run))) < 0.9
        case "identical":
            assert any(
                len(biases) > 1 and (weights == weights[0]).all() and (biases == biases[0]).all()
                for weights, biases in run.layers[:-1]
            )
        case "dead":
            dead, neurons = claims(r"Dead ReLUs: no training point fires (\d+) of the (\d+)\.")
            assert (int(dead), int(neurons)) == (silent_relus(run), sum(run.settings.hidden))
        case "improving":
            fall, step = claims(r"Still improving: the training loss fell (\S+)% after step (.*)\.")
            assert (
                0 < float(fall) == pytest.approx(100 - 100 * last / losses[parse(step)], abs=0.06)
            )
            assert last == min(loss for at, loss in losses.items() if at >= parse(step))
        case _:
            ends = claims(
                r"The rate is too high: the training loss jumps between (\S+) and (\S+), "
                r"and the network stopped learning\."
            )
            late = np.array([loss for at, loss in losses.items() if 4 * at >= run.steps[-1]])
            assert [*map(parse, ends)] == pytest.approx([late.min(), late.max()], rel=0.05)
            assert np.diff(late).min() < 0 < np.diff(late).max()
            assert last >= run.train.losses[: -len(late)].min()
            assert run.settings.learning_rate >= 0.1


# What each named cause means, of the run and the settings that cured it.
CAUSES = {
    "Overfitting": lambda run, old, new: (
        gap(run) > 0.05
        and (new.l2 > old.l2 or new.steps < old.steps or sum(new.hidden) < sum(old.hidden))
    ),
    "The rate is too high": lambda run, old, new: new.learning_rate < old.learning_rate,
    "The rate is too low": lambda run, old, new: new.learning_rate > old.learning_rate,
    "Too few steps": lambda run, old, new: new.steps > old.steps,
    "Too few neurons": lambda run, old, new: sum(new.hidden) > sum(old.hidden),
    "The penalty is too strong": lambda run, old, new: new.l1 + new.l2 < old.l1 + old.l2,
    "The decay slows learning too soon": lambda run, old, new: old.decay < new.decay == 1,
    "The neurons start alike and stay alike": lambda run, old, new: (
        old.start in ("zeros", "blank")
        and new.start == "he"
        and not np.ptp(run.layers[0].weights, axis=0).any()
    ),
    "The initial weights hold it back": lambda run, old, new: old.start != new.start,
    "Linear layers cannot bend": lambda run, old, new: old.activation == "linear" != new.activation,
    "Dead ReLUs": lambda run, old, new: silent_relus(run) and new.activation == "leaky_relu",
    "Room to improve": lambda run, old, new: old != new,
}


def setting_named(words):
    choices = {"He": "he", "ReLU": "relu", "Leaky ReLU": "leaky_relu", "Adam": "adam"}
    for name, pattern, read in [
        ("l1", r"L1 (\S+)", parse),
        ("l2", r"L2 (\S+)", parse),
        ("learning_rate", r"rate (\S+)", parse),
        ("batch_size", r"batch size (\S+)", parse),
        ("steps", r"(\S+) steps?", parse),
        ("decay", r"(no) decay", lambda _: 1),
        ("hidden", r"(\S+) neurons", lambda text: tuple(map(int, text.split("+")))),
        ("start", r"(.*) initial weights", choices.get),
        ("activation", r"(.*) activation", choices.get),
        ("optimizer", r"(Adam)", choices.get),
    ]:
        if found := re.fullmatch(pattern, words):
            return name, read(found[1])
    raise AssertionError(words)


def check_cure(run, given, dataset=None):
    pattern = r"(.*?): (.*)\. With (.*) (the test|training) gives (\d+%)\."
    cause, before, listed, part, figure = re.fullmatch(pattern, given.sentence).groups()
    cured = classifier.train(run.settings.replace(**given.changes), dataset)
    assert CAUSES[cause](run, run.settings, cured.settings)
    assert len(given.changes) == 1 or cause == "Room to improve"
    if run.diverged_at is None:
        check_scores(before, run)
    else:
        assert before == f"it diverged at step {run.diverged_at:,}"

    rows = judged(run)
    assert (part == "the test") == bool(len(run.problem.test)) and cured.diverged_at is None
    check_figure(figure, score(cured, rows))
    assert not score(cured, rows) < score(run, rows) + 0.0299
    signs = np.sign(np.nan_to_num(errors(run, rows) * 1.0, nan=np.inf) - errors(cured, rows))
    assert signs.sum() >= 1.64 * np.abs(signs).sum() ** 0.5

    named, unnamed = re.fullmatch(r"(.*?)(?: and (\d+) more changes?)?", listed).groups()
    named = dict(map(setting_named, re.split(", | and ", named)))
    assert named.items() <= given.changes.items()
    assert len(named) + int(unnamed or 0) == len(given.changes)
    assert all(getattr(run.settings, name) != value for name, value in given.changes.items())
    several = f"Make {len(given.changes)} changes"
    assert given.action == (f"Use {listed}" if len(given.changes) == 1 else several)
    return cured


@pytest.mark.parametrize(
    ("changes", "symptom", "cause", "changed", "least"),
    [
        ({"points": 100, "noise": 1, "l2": 0}, "overfitting", "Overfitting", "l2", 0.64),
        ({"learning_rate": 0.1, "optimizer": "sgd", "l2": 0.1}, "low", "The penalty", "l2", 0.95),
        ({"decay": 0.9}, "low", "The decay", "decay", 0.93),
        ({"hidden": (1,)}, "low", "Too few neurons", "hidden", 0.93),
        ({"start": "zeros"}, "identical", "The neurons start alike", "start", 0.93),
        ({"l2": 1}, "dead", "The penalty", "l2", 0.93),
        ({"learning_rate": 10}, "unstable", "The rate is too high", "learning_rate", 0.93),
        ({"learning_rate": 1, "optimizer": "sgd"}, "diverged", "The rate", "learning_rate", 0.93),
        ({"learning_rate": 1e-6}, "improving", "The rate is too low", "learning_rate", 0.93),
        ({"steps": 10}, "improving", "Too few steps", "steps", 0.93),
        ({"activation": "linear"}, "low", "Linear layers", "activation", 0.93),
        ({"dataset": "spirals"}, "low", "Room to improve", "hidden", 0.95),
        ({"dataset": "hills", "steps": 1_000}, "improving", "Room to improve", "steps", 0.95),
        ({"drawing": drawn_by_hand(), "hidden": (1,)}, "low", "Too few neurons", "hidden", 1),
    ],
)
def test_the_cure_names_the_cause(changes, symptom, cause, changed, least):
    run = train(**changes)
    diagnosis, given = classifier.diagnose(run), classifier.advise(run)
    assert diagnosis.kind == symptom and given.sentence.startswith(cause)
    check_diagnosis(run, diagnosis)
    assert changed in given.changes and score(check_cure(run, given), judged(run)) >= least


def test_a_middling_score_on_clean_points_gets_advice():
    run = train(dataset="spirals", hidden=(11, 11))
    assert score(run, run.problem.test) < 0.9 < score(run, run.problem.train)
    check_diagnosis(run, classifier.diagnose(run))
    assert check_cure(run, classifier.advise(run)).test_accuracy >= 0.95


def test_a_rising_test_loss_is_not_improvement():
    run = train(hidden=(24,), points=200, noise=1, l2=0)
    given = classifier.advise(run)
    assert classifier.diagnose(run).kind == "overfitting"
    assert given.sentence.startswith("Overfitting")
    assert check_cure(run, given).settings.steps <= run.settings.steps


@pytest.mark.parametrize(("table", "noise"), [(None, 0.3), (clinic(), 0)])
def test_the_network_is_not_blamed_for_noise(table, noise):
    run = train(table, noise=noise)
    given = classifier.advise(run)
    assert (given.kind, given.changes, given.action) == ("no cure", {}, "")
    assert re.fullmatch(
        r"The network scores [^.]*\. Tried [^.]*no clear gain[^.]*\.", given.sentence
    )


def test_a_cure_is_tried_on_the_users_table():
    run = train(clinic(), decay=0.9)
    assert check_cure(run, classifier.advise(run), clinic()).test_accuracy > 0.7


@pytest.mark.parametrize("changes", [{}, {"dataset": "plane"}, {"drawing": CLEARED}])
def test_nothing_is_trained_for_a_healthy_or_an_empty_run(changes, trials):
    assert classifier.advise(train(**changes)) is None and not trials


def test_nothing_is_said_when_no_trial_fits(monkeypatch, trials):
    monkeypatch.setattr(advice, "ADVICE_BUDGET", 10**8)
    assert classifier.advise(train(decay=0.9)) is None and not trials


def test_a_loaded_model_can_be_diagnosed():
    loaded = export.load(export.model_bytes(train(steps=5)), Settings(learning_rate=1))
    check_diagnosis(loaded, classifier.diagnose(loaded))


def test_progress_rises_and_the_advice_repeats(trials):
    run, shares = train(noise=0.3), []
    given = classifier.advise(run, progress=shares.append)
    assert len(shares) >= len(trials) > 5 and shares == sorted(shares) and shares[-1] < 1
    assert given == classifier.advise(run)


def random_settings(seed):
    """The defaults with a few settings moved, as a viewer would leave them."""
    dice = random.Random(seed)
    options = {
        name: control.stops or [*control.choices]
        for name in Settings.model_fields
        if (control := Settings.control(name)).stops or control.choices
    }
    options |= {
        "hidden": [(), (1,), (2,), (4,), (24,), (3, 3), (16, 8), (5, 5, 5)],
        "steps": [1, 10, 200, 2_000],
        "batch_size": [1, 5, 10, 64],
        "inputs": [("x1",), ("x1_squared", "x2_squared"), ("x1", "x2", "product")],
        "drawing": [drawn_by_hand()],
    }
    moved = [*dice.sample(sorted(options), dice.randint(1, 6)), "dataset"]
    usual = {"steps": dice.choice([4_000, 10_000, 20_000]), "seed": seed, "sample": seed}
    return Settings(**usual | {name: dice.choice(options[name]) for name in moved})


def test_every_claim_holds_over_300_random_settings(trials):
    symptoms, outcomes = Counter(), Counter()
    for seed in range(300):
        trials.clear()
        run = classifier.train(random_settings(seed))
        diagnosis = classifier.diagnose(run)
        assert not trials
        given = classifier.advise(run)
        assert sum(work_of(each.settings, each.problem) for each in trials) <= advice.ADVICE_BUDGET
        if diagnosis is None:
            assert given is None and score(run, run.problem.train) >= 0.8999
            continue
        check_diagnosis(run, diagnosis)
        symptoms[diagnosis.kind] += 1
        if given is None:
            assert diagnosis.kind in ("empty", "one class")
            continue
        outcomes[given.kind] += 1
        assert len(given.sentence) <= 170
        if given.changes:
            check_cure(run, given)
        else:
            ending = r" Tried (\d+) nearby settings?: no clear gain on (\S+) (?:test )?points\."
            found = re.fullmatch(re.escape(diagnosis.sentence) + ending, given.sentence)
            assert [*map(parse, found.groups())] == [len(trials), len(judged(run))]
    assert len(symptoms) >= 7 and len(outcomes) >= 9
    assert outcomes["no cure"] < outcomes.total() / 3

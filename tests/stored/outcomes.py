"""What a link gives: its data and its result, as plain numbers."""

import hashlib
from types import SimpleNamespace

import numpy as np

from nnlib import classifier, descent, forward, perceptron
from nnlib.car.view.screen import shown_by
from nnlib.descent import hand
from nnlib.ui.state import State
from nnlib.ui.work import Done


def digest(*arrays):
    return hashlib.sha256(
        b"".join(np.ascontiguousarray(each).tobytes() for each in arrays)
    ).hexdigest()[:16]


def summary(array):
    """Sums that depend on order, since a sine's last bit differs between machines."""
    values = np.asarray(array, float).ravel()
    return [len(values), float(values.sum()), float(values @ np.cos(np.arange(len(values))))]


def perceptron_outcome(screen):
    run = perceptron.train(screen.part(perceptron.Settings))
    dataset = run.problem.dataset
    return {
        "data": summary(dataset.points) + summary(dataset.labels),
        "figures": {"weights": run.weights.tolist(), "updates": run.updates, "errors": run.errors},
        "bits": digest(run.history.sums, run.weights),
    }


def forward_outcome(screen):
    settings = screen.part(forward.Settings)
    descent = forward.descend(settings)
    return {
        "data": summary(
            np.concatenate([part.ravel() for layer in settings.layers for part in layer])
        ),
        "figures": {
            "outputs": forward.trace(forward.model(settings), settings.all_rows)
            .output.ravel()
            .tolist(),
            "losses": descent.losses[[0, -1]].tolist(),
            "after": summary(
                np.concatenate([part.ravel() for layer in descent.after for part in layer])
            ),
        },
    }


def descent_outcome(screen):
    settings = screen.part(descent.Settings)
    if screen.by_hand:
        run = hand.build(settings, None, screen.neurons, screen.placed, screen.steepness)
    else:
        run = descent.train(settings)
    return {
        "data": summary(run.problem.x) + summary(run.problem.y) + summary(run.problem.train),
        "figures": {"loss": run.loss},
        "bits": digest(run.path),
    }


def classifier_outcome(screen):
    run = classifier.train(screen.part(classifier.Settings))
    run = classifier.edit(run, screen.edits, screen.off)
    problem = run.problem
    return {
        "data": summary(problem.dataset.points)
        + summary(problem.dataset.labels)
        + summary(problem.train),
        "figures": {"training_accuracy": run.train_accuracy, "loss": run.loss},
        "bits": digest(*(part for layer in run.history for part in layer)),
    }


def car_outcome(screen):
    def compute(function, *arguments):
        values = [each.value if isinstance(each, Done) else each for each in arguments]
        options = {"progress": lambda _: None} if function.__name__ == "_learn_on" else {}
        return Done(function(*values, **options), None)

    shown = shown_by(SimpleNamespace(compute=compute, state=State("car", type(screen), {})), screen)
    drive = shown.drive.value
    return {
        "data": summary(shown.ground.sand),
        "figures": {"trips": drive.trips, "sand_share": drive.sand_share},
        "bits": digest(drive.record.actions, *(part for layer in drive.layers for part in layer)),
    }


OUTCOMES = {
    "perceptron": perceptron_outcome,
    "forward": forward_outcome,
    "descent": descent_outcome,
    "classifier": classifier_outcome,
    "car": car_outcome,
}

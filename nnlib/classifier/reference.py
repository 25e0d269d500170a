"""A classifier's training, from start to finish. It needs only NumPy and PyTorch.

PyTorch rounds differently from the page, and training magnifies that. A short run matches the page
to about three digits. A long one can drift: in our runs the presets ended within 3% of the page's
loss, and yours may not.
"""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn import functional

INPUTS: list[str] = []  # made from two features by `make_inputs`; none means the features as given
SIZES = [2, 11, 1]  # the inputs, each hidden layer, and the outputs
ACTIVATION = "ReLU"  # a class in torch.nn
START = "normal"
SEED = 0
LOSS = "squared"
L1 = 0.0
PRUNE = False  # whether a weight that L1 takes across zero stays there
L2 = 0.01
OPTIMIZER = "adam"
LEARNING_RATE = 0.001
DECAY = 1.0  # multiplies the rate every 10 steps
BATCH_SIZE = 30
STEPS = 70_000
SCHEDULE: list[tuple[int, str, float]] = []  # after so many steps, a setting takes a new value


def make_inputs(points: np.ndarray) -> np.ndarray:
    x1, x2 = points.T
    made = {"x1": x1, "x2": x2, "x1_squared": x1**2, "x2_squared": x2**2, "product": x1 * x2}
    made |= {"sin_x1": np.sin(x1), "sin_x2": np.sin(x2)}
    return np.column_stack([made[name] for name in INPUTS])


def load_data() -> tuple[Tensor, Tensor]:
    """The network's inputs [rows, inputs], and its targets [rows, outputs]."""
    rows = np.array(ROWS, float).reshape(-1, len(FEATURES) + SIZES[-1])
    points, targets = np.hsplit(rows, [len(FEATURES)])
    inputs = make_inputs(points) if INPUTS else points
    targets = (targets - TARGET_MEAN) / TARGET_SPREAD
    return torch.tensor((inputs - MEAN) / SPREAD).float(), torch.tensor(targets).float()


def build_model() -> nn.Sequential:
    """Linear layers with random weights, and the activation between each two."""
    random = np.random.RandomState(SEED)
    modules = []
    for inputs, outputs in pairwise(SIZES):
        if START == "uniform":
            weights = random.uniform(-0.5, 0.5, (outputs, inputs))
        else:  # "zeros" and "blank" have no variance
            variance = {"normal": 1, "he": 2 / inputs, "xavier": 2 / (inputs + outputs)}
            weights = random.randn(outputs, inputs) * variance.get(START, 0) ** 0.5
        biases = torch.full([outputs], {"uniform": 0.1, "blank": 0.0}.get(START, 0.01))
        layer = nn.Linear(inputs, outputs)
        layer.load_state_dict({"weight": torch.tensor(weights), "bias": biases})
        modules += [layer, getattr(nn, ACTIVATION)()]
    return nn.Sequential(*modules[:-1])


def squared(outputs: Tensor, targets: Tensor) -> Tensor:
    """Summed over the outputs, averaged over the rows."""
    return functional.mse_loss(outputs, targets, reduction="sum") / len(targets)


def cross_entropy(outputs: Tensor, targets: Tensor) -> Tensor:
    """Two classes share one output; more have one each."""
    if outputs.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(outputs, targets)
    return functional.cross_entropy(outputs, targets)


LOSSES = {
    "squared": squared,
    "cross_entropy": cross_entropy,
    "half_squared": lambda outputs, targets: squared(outputs, targets) / 2,
    "tanh_squared": lambda outputs, targets: squared(outputs.tanh(), targets) / 2,
}


def settings_after(steps: int) -> dict[str, float]:
    first = {"learning_rate": LEARNING_RATE, "batch_size": BATCH_SIZE, "l1": L1, "l2": L2}
    return first | {name: value for step, name, value in SCHEDULE if step <= steps}


def penalty(model: nn.Sequential) -> Tensor:
    """The price of large weights. Biases go free."""
    weights = torch.cat([part.flatten() for part in model.parameters() if part.dim() == 2])
    last = settings_after(STEPS - 1)
    return last["l1"] * weights.abs().sum() + last["l2"] * weights.square().sum() / 2


def prune(weights: Tensor, pull: Tensor, held: Tensor) -> None:
    """Move the weights by L1's pull. Those that it takes across zero are held there for good."""
    held |= weights * (weights - pull) < 0
    weights.sub_(pull).masked_fill_(held, 0)


def train(model: nn.Sequential, inputs: Tensor, targets: Tensor, steps: int) -> None:
    """At each step, measure the loss on one batch and move every weight a little downhill."""
    parameters = list(model.parameters())
    optimizer: torch.optim.Optimizer
    if OPTIMIZER == "adam":
        optimizer = torch.optim.Adam(parameters, LEARNING_RATE, fused=True)
    else:
        momentum = 0.9 if OPTIMIZER == "momentum" else 0
        optimizer = torch.optim.SGD(parameters, LEARNING_RATE, momentum)
    decay = torch.optim.lr_scheduler.StepLR(optimizer, 10, DECAY)
    group, undecayed = optimizer.param_groups[0], LEARNING_RATE
    held = {part: torch.zeros_like(part).bool() for part in parameters if PRUNE and part.dim() == 2}

    rows, first = len(inputs), 0
    largest = max([BATCH_SIZE, *(size for _, name, size in SCHEDULE if name == "batch_size")])
    wrapped = torch.arange(rows + int(largest)) % rows  # batches go in order, and wrap round
    inputs, targets = inputs[wrapped], targets[wrapped]
    for step in range(steps):
        now = settings_after(step)
        group["lr"] *= now["learning_rate"] / undecayed
        batch = slice(first, first + int(now["batch_size"]))
        first, undecayed = batch.stop % rows, now["learning_rate"]

        loss = LOSSES[LOSS](model(inputs[batch]), targets[batch])
        gradients = torch.autograd.grad(loss, parameters)
        for part, gradient in zip(parameters, gradients, strict=True):
            if part.dim() == 2:  # the penalty's gradient, which is quicker to add by hand
                gradient.add_(part.data, alpha=now["l2"])
                if now["l1"] and not PRUNE:
                    gradient.add_(part.data.sign(), alpha=now["l1"])
            part.grad = gradient
        pulls = {part: group["lr"] * now["l1"] * part.data.sign() for part in held}
        optimizer.step()
        for part, pull in pulls.items():
            prune(part.data, pull, held[part])
        decay.step()


def score(outputs: Tensor, targets: Tensor) -> str:
    if not CLASSES:
        unexplained = (outputs - targets).square().mean() / targets.var(correction=0)
        return f"variance explained: {1 - unexplained:.3f}"
    if outputs.shape[1] == 1:
        right = (outputs > CUT_OFF) == (targets > 0)
    else:
        right = outputs.argmax(dim=1) == targets.argmax(dim=1)
    return f"accuracy: {right.float().mean():.3f}"


def main() -> None:
    torch.set_num_threads(1)  # more only get in each other's way on so small a network
    inputs, targets = load_data()
    model = build_model()
    train(model, inputs[:TRAINING_ROWS], targets[:TRAINING_ROWS], STEPS)
    outputs = model(inputs)
    loss = LOSSES[LOSS](outputs, targets) + penalty(model)
    print("loss:", loss.item() * TARGET_SPREAD**2)
    print("training", score(outputs[:TRAINING_ROWS], targets[:TRAINING_ROWS]))
    if len(inputs) > TRAINING_ROWS:
        print("test", score(outputs[TRAINING_ROWS:], targets[TRAINING_ROWS:]))


def circle() -> np.ndarray:
    """The lesson's own points, which are of class 1 inside a circle."""
    points = np.random.RandomState(2).randn(600, 2)
    return np.column_stack([points, (points**2).sum(axis=1) < 2])


FEATURES = ["x1", "x2"]
CLASSES = [0, 1]  # none if the targets are values to predict
CUT_OFF = 0.5  # above this, a lone output means the second class
TRAINING_ROWS = 300  # they come first, and the rest are the test
# A table's inputs are standardised, by the mean and spread of its training rows.
MEAN: float | list[float] = 0.0
SPREAD: float | list[float] = 1.0
# So are its values to predict: a prediction is the output * TARGET_SPREAD + TARGET_MEAN.
TARGET_MEAN = 0.0
TARGET_SPREAD = 1.0
# The features, then the targets.
ROWS: ArrayLike = circle()

if __name__ == "__main__":
    main()

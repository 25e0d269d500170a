"""The classifier in plain PyTorch. Tests hold the compiled engine to these lines."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from nnlib.classifier.inputs import make_inputs


def squared(outputs: Tensor, targets: Tensor) -> Tensor:
    """Summed over the outputs, averaged over the rows."""
    return functional.mse_loss(outputs, targets, reduction="sum") / len(targets)


def cross_entropy(outputs: Tensor, targets: Tensor) -> Tensor:
    """Two classes share one output; more have one each."""
    if outputs.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(outputs, targets)
    return functional.cross_entropy(outputs, targets)


def penalty(model: nn.Module, l1: float, l2: float) -> Tensor:
    """The price of large weights. Biases go free."""
    weights = torch.cat([part.flatten() for part in model.parameters() if part.dim() == 2])
    price = l2 * weights.square().sum() / 2
    return price + l1 * weights.abs().sum() if l1 else price


def training_step(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    batch: tuple[Tensor, Tensor],
    error: Callable[[Tensor, Tensor], Tensor],
    l1: float,
    l2: float,
) -> None:
    """Measure the loss on one batch, and move every weight a little downhill."""
    inputs, targets = batch
    loss = error(model(inputs), targets) + penalty(model, l1, l2)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


class MakeInputs(nn.Module):
    """The first layer of a network that is given squares, a product or sines."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names = names

    def forward(self, points: Tensor) -> Tensor:
        return make_inputs(points, self.names, torch)

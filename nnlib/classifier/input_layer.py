"""The first layer of a PyTorch model that is given squares, a product or sines."""

from collections.abc import Sequence

import torch

from nnlib.classifier.inputs import make_inputs


class MakeInputs(torch.nn.Module):
    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names = names

    def forward(self, points: torch.Tensor) -> torch.Tensor:
        return make_inputs(points, self.names, torch)

"""A PyTorch model that answers in the precision in which it is asked."""

import torch


class AnyPrecision(torch.nn.Sequential):
    """Works in its weights' float64, since for an input such as a date float32 is too coarse."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs = super().forward(inputs.to(next(self.parameters(), inputs).dtype))
        return outputs.to(inputs.dtype) if inputs.is_floating_point() else outputs

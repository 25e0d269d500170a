"""What is 0 on paper is 0 here too: 0.1 + 0.2 - 0.3 must not switch a ReLU on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor, nn


def paper_sums(linear: "nn.Linear", inputs: "Tensor") -> "Tensor":
    """The layer's weighted sums, but 0 where their terms cancel and leave only rounding."""
    sums = linear(inputs)
    return sums.masked_fill(sums.abs() < 1e-12 * (inputs.abs() @ linear.weight.abs().T), 0)


def zero_dead_weights(network: "nn.Sequential") -> None:
    """Zeroes what a penalty leaves of an unused weight in float32 training, such as 1e-34.

    A typed weight stays, however small, since no short decimal of that size is exactly a float32.
    """
    for part in network.parameters():
        part.data[(part.abs() < 1e-12) & (part == part.float())] = 0

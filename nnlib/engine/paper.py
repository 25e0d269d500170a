"""What is 0 on paper is 0 here too: 0.1 + 0.2 - 0.3 must not switch a ReLU on."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torch import Tensor, nn


def on_paper(total: "Tensor", size: "Tensor") -> "Tensor":
    """`total`, but 0 where terms of this `size` left only rounding. Its gradient is unchanged."""
    cancelled = total.data.abs() < 1e-12 * size.abs()
    return total - total.data.where(cancelled, 0) if cancelled.any() else total


def with_paper_sums(network: "nn.Sequential") -> "nn.Sequential":
    """Makes the network's sums cancel as they do on paper, both forwards and backwards."""
    from torch import nn

    def forwards(linear: nn.Linear, inputs: tuple, sums: "Tensor") -> "Tensor":
        return on_paper(sums, inputs[0].data.abs() @ linear.weight.data.abs().T)

    def backwards(linear: Any, by_inputs: Any, by_sums: Any) -> tuple:
        return (on_paper(by_inputs[0], by_sums[0].abs() @ linear.weight.abs()),)

    linears = [module for module in network.modules() if isinstance(module, nn.Linear)]
    for linear in linears:
        linear.register_forward_hook(forwards)
    for linear in linears[1:]:
        linear.register_full_backward_hook(backwards)
    return network


def without_dead_weights(network: "nn.Sequential") -> "nn.Sequential":
    """Zeroes what a penalty leaves of an unused weight in float32 training, such as 1e-34.

    A typed weight stays, however small, since no short decimal of that size is exactly a float32.
    """
    for part in network.parameters():
        part.data[(part.abs() < 1e-12) & (part == part.float())] = 0
    return network

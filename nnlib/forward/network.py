"""The settings' network as a PyTorch module, and every number inside one."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from nnlib.engine import blocks, tracing
from nnlib.engine.blueprint import to_module
from nnlib.forward.settings import Settings

if TYPE_CHECKING:
    from torch import nn


def model(settings: Settings | None = None) -> "nn.Sequential":
    """The settings' network, in float64 so that it matches a calculator to many digits."""
    settings = settings or Settings()
    return to_module(settings.layers, settings.activation, settings.output_activation)


def trace(
    network: "nn.Sequential | Settings | None" = None, inputs: ArrayLike | None = None
) -> tracing.Trace:
    """Follow `inputs`, one row or many, through the settings' network or through a Sequential."""
    settings = network if isinstance(network, Settings) else Settings()
    if network is None or isinstance(network, Settings):
        found = blocks.from_layers(settings.layers, settings.activation, settings.output_activation)
    else:
        found = blocks.from_module(network)
    return tracing.trace(found, settings.inputs if inputs is None else inputs)

"""The settings' network as a PyTorch module, and every number inside one."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from nnlib.engine import tracing
from nnlib.engine.blueprint import to_module
from nnlib.forward.settings import Settings

if TYPE_CHECKING:
    from torch import nn


def model(settings: Settings | None = None) -> "nn.Sequential":
    """The settings' network, in float64 so that it matches a calculator to many digits."""
    settings = settings or Settings()
    return to_module(settings.layers, settings.activation, settings.output_activation)


def trace(network: "nn.Sequential | None" = None, inputs: ArrayLike | None = None) -> tracing.Trace:
    """Follow `inputs`, one row or many, through a Sequential of Linear layers and activations."""
    return tracing.trace(
        model() if network is None else network, Settings().inputs if inputs is None else inputs
    )

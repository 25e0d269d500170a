"""How a run is shown. None of this changes its training."""

from typing import Annotated

from pydantic import Field

from nnlib.classifier.editing import Neuron
from nnlib.classifier.settings import INPUT_LABELS, Settings
from nnlib.settings import BaseSettings, Control

VIEWS = {"network": "Network", "hidden": "Hidden layer", "gradients": "Gradients"}
_SETTINGS = "dataset noise train_share hidden activation start learning_rate batch_size l1 l2"
_HIDEABLE = {
    **{name: Settings.control(name).label for name in _SETTINGS.split()},
    **INPUT_LABELS,
    "problem": "Other kinds of problem",
    "layers": "Hidden layers",
    "show_test": "Show test points",
    "hard": "Hard boundary",
    "seed": "New seed",
    "play": "Play",
    "step": "Step",
}


class Look(BaseSettings):
    view: Annotated[str, Control("View", "What to show with the boundary.", choices=VIEWS)] = (
        "network"
    )
    hard: Annotated[bool, Control("Hard boundary")] = False
    show_test: Annotated[bool, Control("Show test points")] = True
    hide: Annotated[
        tuple[str, ...],
        Field(max_length=len(_HIDEABLE)),
        Control("Hidden controls", choices=_HIDEABLE),
    ] = ()
    off: Annotated[
        tuple[Neuron, ...], Field(max_length=400), Control("Neurons off", limits=(0, 1_000))
    ] = ()

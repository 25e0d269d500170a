"""A link to TensorFlow Playground, as ordinary settings."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

from nnlib.classifier.settings import Settings
from nnlib.errors import InputError

EPOCHS = 500
_DATASETS = {name: f"playground_{name}" for name in ("circle", "xor", "gauss", "spiral")}
_SURFACES = {"reg-plane": "playground_plane", "reg-gauss": "playground_cones"}
_ACTIVATIONS = {name: name for name in ("relu", "tanh", "sigmoid", "linear")}
_PENALTIES = {"none": "", "L1": "l1", "L2": "l2"}
_SWITCH = {"true": True, "false": False}
_INPUTS = {
    "x": "x1",
    "y": "x2",
    "xSquared": "x1_squared",
    "ySquared": "x2_squared",
    "xTimesY": "product",
    "sinX": "sin_x1",
    "sinY": "sin_x2",
}
# What each of its controls is called here.
_CONTROLS = {
    "problem": ("problem",),
    "dataset": ("dataset",),
    "regDataset": ("dataset",),
    "noise": ("noise",),
    "percTrainData": ("train_share",),
    "numHiddenLayers": ("layers",),
    "networkShape": ("layers", "hidden"),
    "activation": ("activation",),
    "learningRate": ("learning_rate",),
    "batchSize": ("batch_size",),
    "regularizationRate": ("l1", "l2"),
    "initZero": ("start",),
    "showTestData": ("show_test",),
    "discretize": ("hard",),
    "playButton": ("play",),
    "stepButton": ("step",),
    "resetButton": ("seed",),
    "seed": ("seed",),
    **{theirs: (ours,) for theirs, ours in _INPUTS.items()},
}
_RECIPE = Settings(
    learning_rate=0.03,
    hidden=(4, 2),
    activation="tanh",
    start="uniform",
    optimizer="sgd",
    loss="tanh_squared",
    batch_size=10,
    l2=0,
    prune=True,
)


class Translation(NamedTuple):
    settings: Settings
    viewing: dict[str, Any]  # the page's own settings
    refused: list[str]  # a sentence on each value that gave way to Playground's default
    notes: list[str]  # and on anything else that is left out, which changes no result


def from_playground(link: str = "") -> Settings:
    """The link's experiment, at 500 epochs. A value that cannot be honoured is refused by name."""
    settings, _, refused, _ = translate(link)
    if refused:
        raise InputError(refused[0])
    return settings


def translate(link: str) -> Translation:
    reader = _Reader(_pairs(link))
    regression = reader.choice("problem", {"classification": False, "regression": True}, False)
    name, shapes = ("regDataset", _SURFACES) if regression else ("dataset", _DATASETS)
    reader.settings = reader.settings.replace(
        dataset=reader.choice(name, shapes, next(iter(shapes.values()))),
        points=1_200 if regression else 500,
        activation=reader.choice("activation", _ACTIVATIONS, "tanh"),
        start="blank" if reader.choice("initZero", _SWITCH, False) else "uniform",
        inputs=_inputs(reader),
    )
    reader.number("noise", "noise", lambda text: float(text) / 100)
    reader.number("percTrainData", "train_share", lambda text: float(text) / 100)
    reader.number("networkShape", "hidden", lambda text: text.split(",") if text else ())
    reader.number("learningRate", "learning_rate")
    reader.number("batchSize", "batch_size")
    if penalty := reader.choice("regularization", _PENALTIES, ""):
        reader.number("regularizationRate", penalty)
    reader.number("seed", "seed", lambda text: round(float(text) * 100_000) % 1_000_000)

    settings = reader.settings
    rows = round(settings.points * settings.train_share)
    settings = settings.replace(
        steps=math.ceil(EPOCHS * rows / settings.batch_size), sample=settings.seed
    )
    viewing = {
        "show_test": reader.choice("showTestData", _SWITCH, False),
        "hard": reader.choice("discretize", _SWITCH, False),
        "hide": _hidden_controls(reader, penalty),
    }
    if reader.pairs.get("tutorial"):
        reader.notes.append("Playground's tutorial text is not shown.")
    return Translation(settings, viewing, reader.refused, reader.notes)


def _pairs(link: str) -> dict[str, str]:
    """A whole link, or only what follows its #. Mail and web pages may have escaped it."""
    address, mark, fragment = unquote(link).replace("&amp;", "&").strip().partition("#")
    is_home = "playground" in address and "=" not in address
    if not mark and address and not is_home:
        if "=" not in address or "/" in address:
            raise InputError("That is not a Playground link: its settings should follow a #.")
        fragment = address
    return dict(parse_qsl(fragment, keep_blank_values=True))


class _Reader:
    """Takes a link's values one by one, so that a bad one spoils no other."""

    def __init__(self, pairs: Mapping[str, str]) -> None:
        self.pairs, self.settings = pairs, _RECIPE
        self.refused: list[str] = []
        self.notes: list[str] = []

    def choice(self, name: str, choices: Mapping[str, Any], default: Any) -> Any:
        if name in self.pairs and self.pairs[name] not in choices:
            self._refuse(name, f"it must be one of {', '.join(choices)}.")
        return choices.get(self.pairs.get(name, ""), default)

    def number(self, name: str, setting: str, read: Callable[[str], Any] = float) -> None:
        if name in self.pairs:
            try:
                self.settings = self.settings.replace(**{setting: read(self.pairs[name])})
            except InputError as error:
                self._refuse(name, str(error))
            except (ValueError, OverflowError):
                self._refuse(name, "it is not a number.")

    def hides(self, name: str) -> bool:
        return self.pairs.get(f"{name}_hide") == "true"

    def _refuse(self, name: str, reason: str) -> None:
        self.refused.append(f"Playground's {name}={self.pairs[name]:.30} cannot be used: {reason}")


def _inputs(reader: _Reader) -> tuple[str, ...]:
    """As in Playground, a hidden input is also left out of the network."""
    inputs = tuple(
        ours
        for theirs, ours in _INPUTS.items()
        if reader.choice(theirs, _SWITCH, theirs in ("x", "y")) and not reader.hides(theirs)
    )
    if not inputs:
        reader.refused.append("The link switches every input off, and a network needs one.")
    return inputs or _RECIPE.inputs


def _hidden_controls(reader: _Reader, penalty: str) -> tuple[str, ...]:
    """With the kind of penalty hidden, only the one in use can be changed."""
    controls = {**_CONTROLS, "regularization": tuple(sorted({"l1", "l2"} - {penalty}))}
    names = (name for theirs, ours in controls.items() if reader.hides(theirs) for name in ours)
    return tuple(dict.fromkeys(names))

"""What the classifier page shows, and what the viewer's touches do to it."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from nnlib import classifier
from nnlib.classifier import playground
from nnlib.classifier.editing import WeightEdit
from nnlib.classifier.inputs import INPUTS
from nnlib.classifier.loading import DATA
from nnlib.classifier.schedule import CHANGEABLE, with_change
from nnlib.classifier.settings import MAX_CLASSES, MAX_DEPTH, MAX_WIDTH, TABLE_DEFAULTS
from nnlib.classifier.view.look import Look
from nnlib.classifier.view.scene import scene
from nnlib.data import Dataset
from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.ui import own_data, uploads
from nnlib.ui.desk import Desk
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.work import Done

EDITED = (-1_000_000, 1_000_000)
_TRAINING = (*classifier.Settings.model_fields, "table")  # all that a trained network rests on
_LEARNING = tuple(name for name in classifier.Settings.model_fields if name not in DATA)


class Screen(classifier.Settings, Look, BaseScreen):
    WORK: ClassVar = {
        "drawing": Work("drawing", rests_on=("dataset",)),
        "added_classes": Work("drawing", rests_on=("dataset",)),
        "table": Work("table", uploaded_in="Your data"),
        "model": Work("loaded model", rests_on=_LEARNING, uploaded_in="Take home"),
        "edits": Work("edited network", rests_on=(*_TRAINING, "model")),
        "off": Work("edited network", rests_on=(*_TRAINING, "model")),
        "schedule": Work("changes during training"),
    }
    UNLISTED: ClassVar = ("hide", "since", "suited")

    table: Annotated[UploadName, Control("Table")] = ""
    model: Annotated[UploadName, Control("Loaded model")] = ""
    edits: Annotated[
        tuple[WeightEdit, ...], Field(max_length=200), Control("Edited weights", limits=EDITED)
    ] = ()
    since: Annotated[
        int, Control("Changing after step", limits=(-1, 1_000_000), words={-1: "none"})
    ] = -1
    suited: Annotated[  # the settings that a table moved from their defaults to its own
        tuple[str, ...],
        Field(max_length=len(TABLE_DEFAULTS)),
        Control("Defaults for a table", choices={name: name for name in TABLE_DEFAULTS}),
    ] = ()

    @property
    def unlisted(self) -> tuple[str, ...]:
        """Also a table's default loss, which a regression does not use."""
        is_default = "loss" in self.suited and self.loss == TABLE_DEFAULTS["loss"]
        return (*self.UNLISTED, "loss") if is_default else self.UNLISTED

    @property
    def class_count(self) -> int:
        return (self.classes if self.dataset == "many_clouds" else 2) + self.added_classes

    @property
    def is_changing(self) -> bool:
        """Whether the sliders act only on the steps after `since`."""
        return 0 <= self.since < self.steps

    @property
    def as_pin(self) -> str:
        return super(Screen, self.reset("since")).as_pin

    def differences(self, other: Self) -> list[str]:
        """Where a change is being made is no part of the run."""
        return [name for name in super().differences(other) if name != "since"]

    @classmethod
    def opening(cls, link: str) -> tuple[Mapping[str, Any], list[str]]:
        settings, viewing, refused, notes = playground.translate(link)
        if refused:
            refused = [*refused, "Playground's default stands in."]
        return settings.changes() | viewing, [*refused, *notes]

    def suiting(self, dataset: Dataset) -> Mapping[str, Any]:
        """What changes with this table: any of its defaults that the viewer has not overruled."""
        if not dataset.is_measured:
            return {"suited": ()}
        if self.suited or self.model:
            return {"suited": self.suited}
        own = self.changes()
        moved = {name: value for name, value in TABLE_DEFAULTS.items() if name not in own}
        return {**moved, "suited": tuple(moved)}

    def after(self, changes: Mapping[str, Any]) -> Self:
        """A table's defaults leave with it, unless another table takes them over."""
        table = changes.get("table", self.table)
        if table != self.table and not (table and changes.get("suited", self.suited)):
            untouched = (
                name for name in self.suited if getattr(self, name) == TABLE_DEFAULTS[name]
            )
            changes = {**self.defaults(*untouched, "suited"), **changes}
        return super().after(changes)

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        stay = {"at": report.at}
        match report.name, report.ids:
            case "neuron", (layer, at) if 0 < layer <= len(self.hidden):
                return {"off": sorted(set(self.off) ^ {(layer, at)})}
            case "input", (at,) if at < len(INPUTS):
                return {"inputs": self._switched(list(INPUTS)[at])}
            case "resize", (layer, adds):
                return {"hidden": self._resized(layer, bool(adds))}
            case "dataset", _:
                return self._with_dataset(report.value)
            case "cell", (place,):
                chosen = classifier.map_of(self.part(classifier.Settings))[place]
                return {"learning_rate": chosen.learning_rate, "hidden": chosen.hidden}
            case "class", _ if self.class_count < MAX_CLASSES:
                return {"added_classes": self.added_classes + 1}
            case "since", _:
                return {"since": int(report.at), **stay}
            case "done", _:
                return {"since": -1, **stay}
            case "unchange", (step,):
                kept = [change for change in self.schedule if change[:2] != (step, report.setting)]
                return {"schedule": kept, **stay}
            case "set", _ if report.setting == "view":
                pinned = self.pinned and self.pinned.replace(view=report.value)
                return {"view": report.value, "pin": pinned.as_pin if pinned else "", **stay}
        return super().changes_for(report)

    def setting_to(self, dial: str, value: Any) -> Mapping[str, Any]:
        """A dial such as `l2.500` acts after step 500, where the playhead then waits."""
        name, _, step = dial.partition(".")
        if name in CHANGEABLE and step.isdecimal():
            return {"schedule": with_change(self, int(step), name, value), "at": int(step)}
        return super().setting_to(dial, value)

    def _switched(self, name: str) -> tuple[str, ...]:
        if not (chosen := set(self.inputs) ^ {name}):
            raise InputError("A network needs an input: switch another on first.")
        return tuple(each for each in INPUTS if each in chosen)

    def _resized(self, layer: int, adds: bool) -> tuple[int, ...]:
        """With one neuron more or fewer in a hidden layer, or for layer 0 one such layer."""
        if layer == 0:
            added = self.hidden[-1:] or self.defaults("hidden")["hidden"]
            return (self.hidden + added)[:MAX_DEPTH] if adds else self.hidden[:-1]
        return tuple(
            min(max(1, size + (1 if adds else -1)), MAX_WIDTH) if at == layer else size
            for at, size in enumerate(self.hidden, start=1)
        )

    def _with_dataset(self, name: object) -> Mapping[str, Any]:
        """Choosing the dataset that is on screen takes any drawing off it."""
        if name == self.dataset and not self.table:
            return self.defaults("drawing", "added_classes")
        return {"dataset": name, "table": ""}


def preview() -> bytes:
    return pack(scene(classifier.train()), still=True)


def run_of(desk: Desk[Screen], screen: Screen) -> Done[classifier.Run]:
    request = screen.part(classifier.Settings), own_data.dataset(desk.state, screen)
    file = uploads.current(desk.state, "model", screen)
    run = (
        desk.compute(classifier.load, file, *request, own_data.table(desk.state, screen))
        if file
        else desk.compute(classifier.train, *request)
    )
    return (
        desk.compute(classifier.edit, run, screen.edits, screen.off)
        if screen.edits or screen.off
        else run
    )

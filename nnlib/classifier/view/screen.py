"""What the classifier page shows, and its controls."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import Field

from nnlib import classifier
from nnlib.classifier import export
from nnlib.classifier.editing import Neuron, WeightEdit
from nnlib.classifier.experiments import PRESETS
from nnlib.classifier.settings import MAX_CLASSES, MAX_DEPTH
from nnlib.classifier.view.scene import scene
from nnlib.data.drawing import is_cleared
from nnlib.data.generators import SHAPES
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.ui import controls, own_data, uploads
from nnlib.ui.page import Page
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.staging import Button
from nnlib.ui.state import State
from nnlib.ui.work import Done
from nnlib.wording import count

EDITED = (-1_000_000, 1_000_000)
_TRAINING = (*classifier.Settings.model_fields, "table")  # all that a trained network rests on


class Screen(classifier.Settings, BaseScreen):
    WORK: ClassVar = {
        "drawing": Work("drawing", rests_on=("dataset",)),
        "table": Work("table", uploaded_in="Your data"),
        "model": Work("loaded model", rests_on=_TRAINING, uploaded_in="Take home"),
        "edits": Work("edited network", rests_on=(*_TRAINING, "model")),
        "off": Work("edited network", rests_on=(*_TRAINING, "model")),
    }

    table: Annotated[UploadName, Control("Table")] = ""
    model: Annotated[UploadName, Control("Loaded model")] = ""
    hard: Annotated[bool, Control("Hard boundary")] = False
    show_test: Annotated[bool, Control("Show test points")] = True
    edits: Annotated[
        tuple[WeightEdit, ...], Field(max_length=200), Control("Edited weights", limits=EDITED)
    ] = ()
    off: Annotated[
        tuple[Neuron, ...], Field(max_length=400), Control("Neurons off", limits=(0, 1_000))
    ] = ()

    @property
    def class_count(self) -> int:
        return self.classes if self.dataset == "many_clouds" else 2

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        match report.name, report.ids:
            case "neuron", (layer, at) if 0 < layer <= len(self.hidden):
                return {"off": sorted(set(self.off) ^ {(layer, at)})}
            case "cell", (place,):
                chosen = classifier.map_of(self.part(classifier.Settings))[place]
                return {"learning_rate": chosen.learning_rate, "hidden": chosen.hidden}
            case "class", _:  # under a cleared drawing, the dataset only gives the classes
                more = self.class_count + 1
                return {"dataset": "many_clouds", "classes": more, "drawing": self.drawing}
        return super().changes_for(report)


def preview() -> bytes:
    return pack(scene(classifier.train()), still=True)


def run_of(page: Page[Screen], screen: Screen) -> Done[classifier.Run]:
    request = screen.part(classifier.Settings), own_data.dataset(page.state, screen)
    file = uploads.current(page.state, "model", screen)
    run = (
        page.compute(export.load, file, *request)
        if file
        else page.compute(classifier.train, *request)
    )
    return (
        page.compute(classifier.edit, run, screen.edits, screen.off)
        if screen.edits or screen.off
        else run
    )


def data_controls(state: State[Screen]) -> None:
    uploads.switch(state, "table", "Use your table")
    if own_data.dataset(state) is None:
        controls.presets(state, "Preset", PRESETS)
        controls.ground(state, "dataset", "drawing")
    if own_data.dataset(state) is not None or not is_cleared(state.screen.drawing):
        _sample_controls(state)
    controls.setting(state, "hard")


def _sample_controls(state: State[Screen]) -> None:
    if own_data.dataset(state) is None:
        if state.screen.dataset == "many_clouds":
            controls.setting(state, "classes")
        controls.setting(state, "noise", "points")
    controls.setting(state, "train_share")
    controls.button(
        state, "New sample", lambda: state.update(sample=(state.screen.sample + 1) % 1_000_000)
    )
    controls.setting(state, "show_test")


def buttons(state: State[Screen]) -> Iterator[Button]:
    screen = state.screen
    drawable = own_data.dataset(state) is None and not SHAPES[screen.dataset].regression
    if drawable and is_cleared(screen.drawing) and screen.class_count < MAX_CLASSES:
        yield Button("Add a class", {"name": "class"})
    if edits := len(screen.edits) + len(screen.off):
        removal = {"name": "set", "changes": {"edits": [], "off": []}}
        yield Button(f"Remove {count(edits, 'edit')}", removal, "Back to the trained network.")


def network_controls(state: State[Screen]) -> None:
    table = own_data.dataset(state)
    if table is None or table.points.shape[1] == 2:
        controls.setting(state, "inputs")
    controls.setting(state, "activation", "start")
    controls.hidden_layers(state, 0, MAX_DEPTH)


def training_controls(state: State[Screen]) -> None:
    controls.setting(state, "optimizer", "loss", "batch_size", "l1", "l2", "decay")

"""What the perceptron page shows, and its controls."""

from typing import Annotated, Any, ClassVar

from nnlib import perceptron
from nnlib.data import Dataset
from nnlib.data.drawing import is_cleared
from nnlib.perceptron.view.scene import scene
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.ui import controls, own_data, uploads
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.state import State

MOST_CLASSES = 100


class Screen(perceptron.Settings, BaseScreen):
    WORK: ClassVar = {
        "points": Work("points", rests_on=("dataset",)),
        "drawing": Work("drawing", rests_on=("dataset",)),
        "start": Work("start weights"),
        "table": Work("table", uploaded_in="Your data"),
    }

    table: Annotated[UploadName, Control("Table")] = ""
    positive: Annotated[  # its place among the table's classes
        int, Control("Positive class", limits=(-1, MOST_CLASSES), words={-1: "the last"})
    ] = -1

    @property
    def own_work(self) -> list[str]:
        return [name for name in super().own_work if name != "start" or any(self.start)]

    @property
    def is_random(self) -> bool:
        return self.order == "shuffled" or (self.dataset in ("clouds", "many") and not self.points)


def preview() -> bytes:
    return pack(scene(perceptron.train()), still=True)


def request(state: State, screen: Screen) -> tuple[perceptron.Settings, Dataset | None, Any]:
    """The arguments of `train`. Start weights made for other data wait until it is back."""
    settings, table = screen.part(perceptron.Settings), own_data.dataset(state, screen)
    if len(settings.start) != 1 + (settings.width if table is None else table.points.shape[1]):
        settings = settings.replace(start=())
    classes = dict(enumerate(() if table is None else table.classes))
    return settings, table, classes.get(screen.positive)


def data_controls(state: State[Screen]) -> None:
    screen = state.screen
    uploads.switch(state, "table", "Use your table")
    if own_data.dataset(state) is None:
        controls.ground(state, "dataset", "points", "drawing")
        if not screen.points and not is_cleared(screen.drawing):
            if screen.dataset in ("clouds", "many"):
                controls.setting(state, "gap")
            if screen.dataset == "many":
                controls.setting(state, "coordinates")
    controls.setting(state, "order")
    controls.button(state, "Start from zero weights", lambda: _start_from_zero(state))


def positive_class(state: State[Screen]) -> None:
    if (table := own_data.dataset(state)) is not None:
        names = list(map(str, table.classes))
        chosen = request(state, state.screen)[2]
        controls.widget(
            state,
            "positive",
            Control("Positive class", choices={name: name for name in names}),
            names[-1] if chosen is None else str(chosen),
            lambda name: state.update(positive=names.index(name)),
        )


def _start_from_zero(state: State[Screen]) -> None:
    table = own_data.dataset(state)
    state.replace(
        start=(0,) * (1 + (state.screen.width if table is None else table.points.shape[1]))
    )

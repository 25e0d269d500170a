"""What the perceptron page shows, and its controls."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnlib import perceptron
from nnlib.data import Dataset
from nnlib.data.drawing import is_cleared
from nnlib.perceptron.problem import pose
from nnlib.perceptron.settings import MOST_STEPS
from nnlib.perceptron.training import EXERCISE_START
from nnlib.perceptron.view.scene import scene
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.ui import controls, own_data, staging, uploads
from nnlib.ui.desk import Desk
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.staging import Button, Dial
from nnlib.ui.state import State
from nnlib.ui.work import Done

MOST_CLASSES = 100
_LEARNING = "learning_rate", "steps", "start", "order"  # to change one is to train anew


class Screen(perceptron.Settings, BaseScreen):
    WORK: ClassVar = {
        "points": Work("points", rests_on=("dataset",)),
        "drawing": Work("drawing", rests_on=("dataset",)),
        "start": Work("start weights"),
        "table": Work("table", uploaded_in="Your data"),
        "model": Work("loaded model", rests_on=_LEARNING, uploaded_in="Take home"),
    }

    UNLISTED: ClassVar = ("positive",)

    table: Annotated[UploadName, Control("Table")] = ""
    model: Annotated[UploadName, Control("Loaded model")] = ""
    positive: Annotated[  # its place among the table's classes
        int, Control("Positive class", limits=(-1, MOST_CLASSES), words={-1: "the last"})
    ] = -1

    @property
    def own_work(self) -> list[str]:
        return [name for name in super().own_work if name != "start" or any(self.start)]

    @property
    def is_random(self) -> bool:
        scattered = self.dataset in ("clouds", "many", "target") and not self.points
        return self.order == "shuffled" or scattered

    def after(self, changes: Mapping[str, Any]) -> Self:
        if changes.get("table", self.table) != self.table:
            changes = {"positive": -1, **changes}  # it is a place among one table's classes
        if changes.get("dataset") == "target" != self.dataset and not self.model:
            changes = {"steps": MOST_STEPS, **changes}  # points crowd the line, so it takes long
        screen = super().after(changes)
        if screen.width != self.width and set(screen.start) == {0} and not screen.table:
            return screen.replace(start=(0,) * (screen.width + 1))  # zero suits any width
        return screen

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        match report.name, report.ids, report.path:
            case "point" | "start_line" | "start_weights", (row,), [place]:
                return self._dragged(report.name, row, np.clip(place, 0, 1))
        return super().changes_for(report)

    def with_coordinates(self, change: int) -> dict[str, Any]:
        """The points on screen as typed ones, with a last coordinate of 0 added or taken off."""
        dataset, size = pose(self.part(perceptron.Settings)).dataset, self.width + change
        points = np.pad(dataset.points, ((0, 0), (0, 1)))[:, :size]
        start = (*self.start, 0)[: size + 1] if len(self.start) == self.width + 1 else self.start
        rows = np.column_stack([points, dataset.labels]).tolist()
        return {"points": rows, "drawing": "", "start": start}

    def _dragged(self, kind: str, row: int, place: np.ndarray) -> Mapping[str, Any]:
        settings = self.part(perceptron.Settings)
        problem = pose(settings)
        low, high = np.reshape(problem.bounds, (2, 2))
        x, y = np.round(low + place * (high - low), 1).tolist()
        if kind == "point":
            rows = np.column_stack([problem.dataset.points, problem.dataset.labels])
            rows[row, :2] = x, y
            return {"points": rows.tolist(), "drawing": ""}
        bias, across, up = self.start if len(self.start) == 3 else EXERCISE_START
        if kind == "start_weights":
            return {"start": (bias, x, y)}
        return {"start": (round(-across * x - up * y, 6), across, up)}


def preview() -> bytes:
    return pack(scene(perceptron.train()), still=True)


def request(state: State, screen: Screen) -> tuple[perceptron.Settings, Dataset | None, Any]:
    """The arguments of `train`. Start weights made for other data wait until it is back."""
    settings, table = screen.part(perceptron.Settings), own_data.dataset(state, screen)
    if len(settings.start) != 1 + (settings.width if table is None else table.points.shape[1]):
        settings = settings.replace(start=())
    classes = dict(enumerate(() if table is None else table.classes))
    return settings, table, classes.get(screen.positive)


def run_of(desk: Desk[Screen], screen: Screen) -> Done[perceptron.Run]:
    settings, table, positive = request(desk.state, screen)
    if file := uploads.current(desk.state, "model", screen):
        return desk.compute(
            perceptron.load, file, settings, table, own_data.table(desk.state, screen)
        )
    return desk.compute(perceptron.train, settings, table, positive)


def dials(state: State[Screen]) -> list[Dial]:
    """A loaded model has nothing to tune."""
    screen = state.screen
    if uploads.current(state, "model"):
        return []
    names = ["learning_rate", "steps"]
    if own_data.dataset(state) is None and screen.dataset == "target" and _is_generated(screen):
        names += ["target_points", "target_coordinates"]
    return [*staging.dials(screen, *names), *_positive_class(state)]


def buttons(state: State[Screen]) -> list[Button]:
    if not uploads.current(state, "model"):
        return []
    return [Button("Unload the model", {"name": "set", "changes": {"model": ""}}, "Train anew.")]


def _is_generated(screen: Screen) -> bool:
    return not screen.points and not is_cleared(screen.drawing)


def data_controls(state: State[Screen]) -> None:
    screen = state.screen
    uploads.switch(state, "table", "Use your table")
    if own_data.dataset(state) is None:
        controls.ground(state, "dataset", "points", "drawing")
        if _is_generated(screen):
            if screen.dataset in ("clouds", "many"):
                controls.setting(state, "gap")
            if screen.dataset == "many":
                controls.setting(state, "coordinates")
    controls.setting(state, "order")
    controls.button(state, "Start from zero weights", lambda: _start_from_zero(state))


def _positive_class(state: State[Screen]) -> list[Dial]:
    if (table := own_data.dataset(state)) is None:
        return []
    names = {str(at): str(name) for at, name in enumerate(table.classes)}
    chosen = str(state.screen.positive)
    control = Control("Positive class", choices=names)
    return [Dial("positive", control, chosen if chosen in names else [*names][-1])]


def _start_from_zero(state: State[Screen]) -> None:
    table = own_data.dataset(state)
    state.replace(
        start=(0,) * (1 + (state.screen.width if table is None else table.points.shape[1]))
    )

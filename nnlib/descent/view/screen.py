"""What the gradient descent page shows, and its controls."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from nnlib import descent
from nnlib.data.drawing import is_cleared
from nnlib.descent import export, hand
from nnlib.descent.settings import FURTHEST
from nnlib.descent.view.scene import scene
from nnlib.engine.optimizers import OPTIMIZERS
from nnlib.settings import Control, even_stops
from nnlib.stage.packing import pack
from nnlib.ui import controls, own_data, uploads
from nnlib.ui.desk import Desk
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.state import State
from nnlib.ui.work import Done

MOST_BY_HAND = 20
_LINE, _NETWORK = ("start", "standardise"), ("activation", "train_share")
_TRAINING = "learning_rate", "hidden", "steps", "seed", "optimizer", "race", "batch_size"


class Screen(descent.Settings, BaseScreen):
    WORK: ClassVar = {
        "drawing": Work("drawing", rests_on=("dataset",)),
        "start": Work("starting point"),
        "placed": Work("placed neurons", rests_on=("dataset", "table")),
        "table": Work("table", uploaded_in="Your data"),
        "model": Work(
            "loaded model",
            rests_on=(*descent.Settings.model_fields, "table"),
            uploaded_in="Take home",
        ),
    }
    UNLISTED: ClassVar = ("by_hand", "neurons", "steepness")

    race: Annotated[bool, Control("Race", "All three optimisers, from one start.")] = False
    by_hand: Annotated[bool, Control("By hand")] = False
    neurons: Annotated[int, Control("Neurons", stops=even_stops(1, MOST_BY_HAND))] = 10
    steepness: Annotated[
        float,
        Control(
            "Steepness",
            "Each neuron's weight, for a picture 1 wide.",
            (5, 10, 20, 30, 50, 80, 150, 300, 1_000),
        ),
    ] = 50
    placed: Annotated[
        tuple[hand.Placed, ...],
        Field(max_length=MOST_BY_HAND + 1),
        Control("Placed neurons", limits=(-1e6, 1e6)),
    ] = ()
    table: Annotated[UploadName, Control("Table")] = ""
    model: Annotated[UploadName, Control("Loaded model")] = ""

    @property
    def unlisted(self) -> tuple[str, ...]:
        """Also whatever plays no part in this picture."""
        if self.by_hand:
            return "by_hand", *_LINE, *_NETWORK, *_TRAINING
        return *self.UNLISTED, "placed", *(_LINE if self.hidden else _NETWORK)

    @property
    def shows_line(self) -> bool:
        return not self.hidden and not self.by_hand

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        match report.name, report.ids, np.clip(report.path, 0, 1).tolist():
            case "neuron", (neuron,), [(place, level)] if neuron <= self.neurons:
                return {"placed": hand.dragged(self.neurons, self.placed, neuron, place, level)}
            case "start", (reach,), [place] if reach <= FURTHEST:
                return {"start": np.round((2 * np.array(place) - 1) * reach, 2).tolist()}
        return super().changes_for(report)


def preview() -> bytes:
    return pack(scene([descent.train(descent.Settings(learning_rate=0.3))], None, True), still=True)


def runs_of(desk: Desk[Screen], screen: Screen) -> tuple[Done[descent.Run], ...]:
    """The run on screen, and then its rivals in a race."""
    settings, table = screen.part(descent.Settings), own_data.dataset(desk.state, screen)
    if screen.by_hand:
        made = screen.neurons, screen.placed, screen.steepness
        return (desk.compute(hand.build, settings, table, *made),)
    if file := uploads.current(desk.state, "model", screen):
        return (desk.compute(export.load, file, settings, table),)
    names = dict.fromkeys([screen.optimizer, *(OPTIMIZERS if screen.race else ())])
    return tuple(
        desk.compute(descent.train, settings.replace(optimizer=name), table) for name in names
    )


def scene_arguments(desk: Desk[Screen], screen: Screen) -> tuple:
    """A pin shows one picture of each run, and what tells two lines apart is their paths."""
    pair = desk.pinned, desk.screen
    loss_first = all(each and each.shows_line for each in pair)
    return runs_of(desk, screen), screen.placed if screen.by_hand else None, loss_first


def data_controls(state: State[Screen]) -> None:
    screen = state.screen
    uploads.switch(state, "table", "Use your table")
    if (table := own_data.dataset(state)) is None:
        controls.ground(state, "dataset", "drawing")
        if not is_cleared(screen.drawing):
            controls.setting(state, "noise", "points")
            controls.button(
                state, "New sample", lambda: state.update(sample=(state.screen.sample + 1) % 10**6)
            )
    if screen.shows_line and (table is None or not table.scaled):
        controls.setting(state, "standardise")
    if screen.hidden and not screen.by_hand and not own_data.has_own_split(state):
        controls.setting(state, "train_share")


def training_controls(state: State[Screen]) -> None:
    controls.setting(state, "optimizer", "race", "batch_size")
    if state.screen.hidden:
        controls.setting(state, "activation")

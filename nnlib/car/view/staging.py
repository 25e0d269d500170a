"""What the car puts on the stage."""

from nnlib import car
from nnlib.car.view import advising, opening
from nnlib.car.view.screen import Screen, scene_on, shown_by, stage_dials
from nnlib.ui import uploads
from nnlib.ui.desk import Desk, Staged


def staged(desk: Desk[Screen]) -> Staged:
    screen, loaded = desk.screen, uploads.current(desk.state, "brain") is not None
    learning = screen.shown("watch") == "learning"

    def arguments(each: Screen) -> tuple:
        run, drive, ground = shown_by(desk, each)
        return drive, ground, each.part(car.Settings), run if learning else None

    return Staged(
        scene_on,
        arguments,
        lead=advising.lead(screen),
        dials=stage_dials(screen, loaded),
        named=["map", "senses"],
        buttons=[opening.button(learns=not loaded or screen.new_sand == "learn")],
        dialogs=lambda: opening.dialog(desk, shown_by(desk, screen)),
    )

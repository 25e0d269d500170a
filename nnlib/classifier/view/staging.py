"""What the classifier puts on the stage."""

from nnlib.classifier.view import advising, controls, inspecting
from nnlib.classifier.view.look import Look
from nnlib.classifier.view.scene import scene
from nnlib.classifier.view.screen import Screen, run_of
from nnlib.data.drawing import is_cleared
from nnlib.ui import own_data
from nnlib.ui.desk import Desk, Staged


def staged(desk: Desk[Screen]) -> Staged:
    state, screen = desk.state, desk.screen
    own_points = own_data.dataset(state) is not None or is_cleared(screen.drawing)

    def arguments(each: Screen) -> tuple:
        return run_of(desk, each), each.part(Look).replace(view=screen.view), bool(screen.pin)

    return Staged(
        scene,
        arguments,
        lead=advising.lead(screen),
        dials=controls.dials(screen),
        named=["dataset", "activation", "optimizer", "l2"][1 if own_points else 0 :],
        buttons=list(controls.buttons(state)),
        without=screen.hide,
        dialogs=lambda: inspecting.dialogs(state, run_of(desk, screen).value),
    )

"""What the perceptron puts on the stage."""

from nnlib.perceptron.view.scene import scene
from nnlib.perceptron.view.screen import Screen, buttons, dials, run_of
from nnlib.ui import own_data, uploads
from nnlib.ui.desk import Desk, Staged


def staged(desk: Desk[Screen]) -> Staged:
    state = desk.state
    own_points = own_data.dataset(state) is not None or desk.screen.points
    return Staged(
        scene,
        lambda screen: (run_of(desk, screen),),
        lead="The loaded perceptron, as it was saved."
        if uploads.current(state, "model")
        else "One neuron visits the points in turn, and its line swings at each mistake.",
        dials=dials(state),
        named=[] if own_points else ["dataset"],
        buttons=buttons(state),
    )

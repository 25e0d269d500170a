"""What the descent lesson puts on the stage."""

from functools import partial

from nnlib.data.drawing import is_cleared
from nnlib.descent.view.scene import scene
from nnlib.descent.view.screen import Screen, scene_arguments
from nnlib.ui import own_data, staging
from nnlib.ui.desk import Desk, Staged


def staged(desk: Desk[Screen]) -> Staged:
    screen, arguments = desk.screen, partial(scene_arguments, desk)
    own_points = own_data.dataset(desk.state) is not None or is_cleared(screen.drawing)
    named = [] if own_points else ["dataset"]
    if screen.by_hand:
        lead = "No training: drag the knobs from left to right, until the curve follows the points."
        dials = staging.dials(screen, "neurons", "steepness")
        without = ["transport"] if (desk.pinned or screen).by_hand else []
        return Staged(scene, arguments, lead, dials, named, without=without)
    lead = "The gradient of the loss says which way is downhill, and steers each step."
    dials = staging.dials(screen, "learning_rate", "hidden", "steps")
    return Staged(scene, arguments, lead, dials, [*named, "optimizer"])

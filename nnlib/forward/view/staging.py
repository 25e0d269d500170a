"""What the forward lesson puts on the stage: either direction, to watch or to practise."""

from functools import partial

from nnlib import forward
from nnlib.forward.view import backward_scene, practice
from nnlib.forward.view.scene import scene
from nnlib.forward.view.screen import Screen, buttons, other_view
from nnlib.ui import staging
from nnlib.ui.desk import Desk, Staged
from nnlib.ui.work import Done

MOST_INPUT_SLIDERS = 4  # the rest are changed on the picture


def trace_of(desk: Desk[Screen], screen: Screen) -> Done[forward.Trace]:
    return desk.compute(forward.trace, screen.part(forward.Settings).replace(steps=1))


def staged(desk: Desk[Screen]) -> Staged:
    screen, arguments = desk.screen, partial(_arguments, desk)
    goes_back, named = screen.view == "backward", ["activation"] if screen.depth else []
    drawn = backward_scene.scene if goes_back else scene
    if screen.practice:
        trace = trace_of(desk, screen).value
        quiz = Staged(drawn, arguments, practice.task(screen, trace), buttons=[other_view(screen)])
        if goes_back:
            return quiz._replace(answers=partial(practice.first_step, desk.state))
        return quiz._replace(answers=partial(practice.node_values, desk.state, trace))
    if goes_back:
        lead = (
            "The values flow forward, the error flows back, and each weight moves against its "
            "gradient (∇). Play it, or step through it."
        )
        dials = staging.dials(screen, "learning_rate", "steps", "targets", "loss", "train_biases")
        return Staged(drawn, arguments, lead, dials, named, [other_view(screen)])
    lead = (
        "Each node multiplies its inputs by its weights, adds its bias and applies the "
        "activation. Drag any weight, or click to type it."
    )
    inputs = staging.dials(screen, "inputs")[:MOST_INPUT_SLIDERS]
    dials = [*inputs, *staging.dials(screen, "width", "depth")]
    return Staged(drawn, arguments, lead, dials, named, list(buttons(screen)))


def _arguments(desk: Desk[Screen], screen: Screen) -> tuple:
    trace = trace_of(desk, screen)
    if desk.screen.view != "backward":
        return trace, screen.practice
    settings = screen.part(forward.Settings).replace(steps=1 if screen.practice else screen.steps)
    return settings, trace, desk.compute(forward.descend, settings), screen.practice

"""Lesson 2: forward propagation, and backpropagation."""

import streamlit as st

from nnlib import forward
from nnlib.forward.experiments import EXPERIMENTS
from nnlib.forward.view import backward, backward_scene, folds, practice
from nnlib.forward.view.scene import scene
from nnlib.forward.view.screen import Screen, buttons, network_controls, other_view, traced
from nnlib.ui import staging
from nnlib.ui.page import Page
from nnlib.ui.work import Done

MOST_INPUT_SLIDERS = 4  # the rest are changed on the picture

page = Page("forward", Screen, EXPERIMENTS, can_pin=False)
state, screen = page.state, page.screen
goes_back = screen.view == "backward"


def trace_of(screen: Screen) -> Done[forward.Trace]:
    return page.compute(traced, screen.part(forward.Settings).replace(steps=1))


def scene_arguments(screen: Screen) -> tuple:
    if not goes_back:
        return trace_of(screen), screen.practice
    settings = screen.part(forward.Settings).replace(steps=1 if screen.practice else screen.steps)
    return settings, trace_of(screen), page.compute(forward.descend, settings), screen.practice


groups = {"Network": network_controls}
page.toolbar(groups, random=screen.is_random, toggles=["practice"], quiz=screen.practice)

if screen.practice:
    trace = trace_of(screen).value
    page.place, answers = page.place.columns([2 if goes_back else 3, 1], gap="medium")
    drawn = backward_scene.scene if goes_back else scene
    page.stage(
        drawn, scene_arguments, lead=practice.task(screen, trace), buttons=[other_view(screen)]
    )
    with answers, st.container(key="answers", gap="xxsmall"):
        if goes_back:
            practice.first_step(state)
        else:
            practice.node_values(state, trace)
    st.stop()

if goes_back:
    page.stage(
        backward_scene.scene,
        scene_arguments,
        lead="The values flow forward, the error flows back, and each weight moves against its "
        "gradient (∇). Play it, or step through it.",
        dials=staging.dials(screen, "learning_rate", "steps", "targets", "loss", "train_biases"),
        named=["activation"] if screen.depth else [],
        buttons=[other_view(screen)],
    )
else:
    inputs = staging.dials(screen, "inputs")[:MOST_INPUT_SLIDERS]
    page.stage(
        scene,
        scene_arguments,
        lead="Each node multiplies its inputs by its weights, adds its bias and applies the "
        "activation. Drag any weight, or click to type it.",
        dials=[*inputs, *staging.dials(screen, "width", "depth")],
        named=["activation"] if screen.depth else [],
        buttons=list(buttons(screen)),
    )
trace = trace_of(screen).value
tabs = {
    "Formulas": lambda: folds.formulas(screen.part(forward.Settings), trace),
    "Edit": lambda: folds.edit(state, trace),
    "Matrices": lambda: folds.matrices(trace),
    "Many rows": lambda: folds.many_rows(state),
    "Backward": lambda: backward.fold(state),
    "Take home": lambda: folds.take_home(state),
    "Code": lambda: folds.code(screen.part(forward.Settings)),
}
page.folds({"Backward": tabs["Backward"], **tabs} if goes_back else tabs)

"""Lesson 2: forward propagation."""

import streamlit as st

from nnlib import forward
from nnlib.forward.experiments import EXPERIMENTS
from nnlib.forward.view import backward, folds, practice
from nnlib.forward.view.scene import scene
from nnlib.forward.view.screen import Screen, buttons, network_controls, traced
from nnlib.ui import staging
from nnlib.ui.page import Page
from nnlib.ui.work import Done

MOST_INPUT_SLIDERS = 4  # the rest are changed on the picture

page = Page("forward", Screen, EXPERIMENTS, can_pin=False)
state, screen = page.state, page.screen


def trace_of(screen: Screen) -> Done[forward.Trace]:
    return page.compute(traced, screen.part(forward.Settings))


groups = {"Network": network_controls}
page.toolbar(groups, random=screen.is_random, toggles=["practice"], quiz=screen.practice)

if screen.practice:
    trace = trace_of(screen).value
    page.place, answers = page.place.columns([3, 1], gap="medium")
    task = f"Work out each node: multiply, and add the bias. {forward.instructions(trace)}"
    page.stage(scene, lambda screen: (trace_of(screen), True), lead=task)
    with answers, st.container(key="answers", gap="xxsmall"):
        practice.exercise(state, trace)
    st.stop()

inputs = staging.dials(screen, "inputs")[:MOST_INPUT_SLIDERS]
page.stage(
    scene,
    lambda screen: (trace_of(screen), False),
    lead="Each node multiplies its inputs by its weights, adds its bias and applies the "
    "activation. Drag any weight, or click to type it.",
    dials=[*inputs, *staging.dials(screen, "width", "depth")],
    named=["activation"] if screen.depth else [],
    buttons=list(buttons(screen)),
)
trace = trace_of(screen).value
page.folds(
    {
        "Formulas": lambda: folds.formulas(screen.part(forward.Settings), trace),
        "Edit": lambda: folds.edit(state, trace),
        "Matrices": lambda: folds.matrices(trace),
        "Many rows": lambda: folds.many_rows(state),
        "Backward": lambda: backward.fold(state, trace),
        "Take home": lambda: folds.take_home(state),
        "Code": lambda: folds.code(screen.part(forward.Settings)),
    }
)

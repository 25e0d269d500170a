"""Lesson 2: forward propagation."""

import streamlit as st

from nnlib import forward
from nnlib.forward.experiments import EXPERIMENTS
from nnlib.forward.view import backward, charts, folds, practice
from nnlib.forward.view.scene import scene
from nnlib.forward.view.screen import Screen, item_widgets, network_controls, traced
from nnlib.ui import controls, showing
from nnlib.ui.page import Page
from nnlib.wording import number

page = Page("forward", Screen, EXPERIMENTS, can_pin=False)
state, screen, settings = page.state, page.screen, page.screen.part(forward.Settings)
page.buttons(random=screen.is_random, toggles=["practice"], quiz=screen.practice)
if not screen.practice:
    with page.sliders:
        item_widgets(state, "inputs", "Input")
        controls.setting(state, "width", "depth")
page.groups(Network=network_controls)

done = page.compute(traced, settings)
trace = done.value
page.stage(scene, lambda _: (done, screen.practice))

if screen.practice:
    with page.sliders:
        right = practice.exercise(state, trace)
    nodes = sum(len(layer.names) for layer in trace.layers)
    page.headline(lambda _: {"Right so far": f"{right} of {nodes}"})
    page.say(f"Work out each node: multiply, and add the bias. {forward.instructions(trace)}")
    st.stop()

outputs = zip(trace.layers[-1].names, trace.output, strict=True)
page.headline(lambda _: {name.capitalize(): number(value, 6) for name, value in outputs})
page.say(
    "Each node multiplies its inputs by its weights, adds its bias and applies the activation. "
    "Press Play."
)
page.beside(lambda: showing.chart(page.compute(charts.surface, settings).value, "surface"))
page.folds(
    {
        "Formulas": lambda: showing.formulas(trace),
        "Edit": lambda: folds.edit(state, trace),
        "Matrices": lambda: folds.matrices(trace),
        "Many rows": lambda: folds.many_rows(state),
        "Backward": lambda: backward.fold(state, trace),
        "Take home": lambda: folds.take_home(state),
        "Code": lambda: folds.code(settings),
    }
)

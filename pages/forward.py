"""Lesson 2: forward propagation, and backpropagation."""

import streamlit as st

from nnlib import forward
from nnlib.forward.experiments import EXPERIMENTS
from nnlib.forward.view import backward, folds
from nnlib.forward.view.screen import Screen, network_controls
from nnlib.forward.view.staging import staged, trace_of
from nnlib.ui.page import Page

page = Page("forward", Screen, EXPERIMENTS)
state, screen = page.state, page.screen
goes_back = screen.view == "backward"

groups = {"Network": network_controls}
page.toolbar(groups, random=screen.is_random, toggles=["practice"], quiz=screen.practice)

page.stage(staged(page))
if screen.practice:
    st.stop()

trace = trace_of(page, screen).value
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

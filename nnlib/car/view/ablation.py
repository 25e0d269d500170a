"""The fold that trains the recipe without each of its parts."""

import numpy as np
import streamlit as st

from nnlib import car
from nnlib.car import parts
from nnlib.car.training import checkpoint_steps
from nnlib.car.view import charts
from nnlib.car.view.screen import KEPT_BY_RECIPES, Screen
from nnlib.ui import controls, showing, work
from nnlib.ui.state import State


def fold(state: State[Screen]) -> None:
    settings = state.screen.replace(**state.screen.retraining, seed=0).part(car.Settings)
    recipes, asked = parts.without_each(settings), state.own(list, "parts")
    if settings not in asked:
        st.caption(
            f"Train these settings, and then without each part, on {parts.SEEDS} seeds each."
        )
        label = f"Train {parts.SEEDS * len(recipes)} cars"
        controls.button(state, label, lambda: asked.append(settings))
    else:
        work.compute(parts.check_budget, settings)
        curves = _trained(recipes)
        picture, table = st.columns([3, 2])
        with picture:
            showing.chart(charts.parts(checkpoint_steps(settings), curves), "parts")
        showing.table(table, ["Recipe", "Trips at the end", "Effect"], _rows(curves))
        table.caption(
            "The median of the seeds, with their range. No replay is a memory of one step. "
            "No exploration is no random moves or restarts. "
            "At discount 0, only the next reward counts."
        )
    if settings.reward != "goal":
        st.caption("This reward points to the goal at every step, so it asks for little foresight.")
        goal = car.RECIPES["goal"]
        controls.button(
            state, "Reward only at the goal", lambda: state.restart(goal, (*KEPT_BY_RECIPES, "pin"))
        )


def _trained(recipes: dict[str, car.Settings]) -> dict[str, list[list[int]]]:
    seeds = range(parts.SEEDS)
    runs = [(recipe.replace(seed=seed),) for recipe in recipes.values() for seed in seeds]
    curves = iter(work.compute_each(parts.learning_curve, runs))
    return {name: [next(curves) for _ in seeds] for name in recipes}


def _rows(curves: dict[str, list[list[int]]]) -> list[tuple[str, str, str]]:
    rows = []
    for name, trips in curves.items():
        low, middle, high = np.percentile(np.array(trips)[:, -1], (0, 50, 100))
        effect = "" if name == parts.WHOLE else parts.verdict(curves[parts.WHOLE], trips)
        rows.append((name, f"{middle:.0f} ({low:.0f} to {high:.0f})", effect))
    return rows

"""The folds that train many networks: the map of settings, and the band of seeds."""

import time
from collections.abc import Iterator

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib import classifier
from nnlib.charts import classifier as charts
from nnlib.classifier.sweeps import RATES, Result, check_budget
from nnlib.ui import own_data, showing, work
from nnlib.ui.state import State
from nnlib.wording import count, number, percent


def settings_map(state: State) -> None:
    variants = classifier.map_of(state.screen.part(classifier.Settings))
    if not _asked(state, "map", variants, "every learning rate by every hidden size"):
        return
    by_loss = (
        st.segmented_control("Show", ["Accuracy", "Loss"], default="Accuracy", required=True)
        == "Loss"
    )
    status, place = st.empty(), st.empty()
    results: list[Result] = []
    for results, waited in _in_parts(state, variants, len(RATES), status):
        if waited and len(results) < len(variants):
            with place:
                showing.chart(charts.settings_map(results, by_loss), f"map_{len(results)}")

    key = state.key(f"map_{state.private.get('map_clicks', 0)}")  # a new key forgets the selection

    def load() -> None:
        state.private["map_clicks"] = state.private.get("map_clicks", 0) + 1
        for point in st.session_state[key].selection.points[:1]:
            chosen = variants[point["point_index"]]
            state.update(learning_rate=chosen.learning_rate, hidden=chosen.hidden, edits=(), off=())

    with place:
        showing.chart(
            charts.settings_map(results, by_loss), key, on_select=load, selection_mode="points"
        )


def luck(state: State) -> None:
    variants = classifier.seeds_of(state.screen.part(classifier.Settings))
    if not _asked(state, "luck", variants, "these settings, each from another seed"):
        return
    *_, (results, _) = _in_parts(state, variants, 1, st.empty())
    if finals := np.array(
        [(each.test.losses[-1], each.test.accuracies[-1]) for each in results if not each.diverged]
    ).tolist():
        (low, worst), (high, best) = np.min(finals, axis=0), np.max(finals, axis=0)
        st.markdown(
            f"By luck alone the test loss ends between {number(low, 3)} and {number(high, 3)}, "
            f"and the score between {percent(worst, 1)} and {percent(best, 1)}."
        )
    if diverged := len(results) - len(finals):
        st.markdown(f"{count(diverged, 'run')} diverged.")
    showing.chart(charts.seed_band(results), "band")


def _asked(state: State, name: str, variants: list[classifier.Settings], what: str) -> bool:
    """Whether the viewer has asked for exactly these runs, so no slider starts them."""
    request = variants[0].changes(), own_data.dataset(state)
    if state.private.get(name) != request:
        st.caption(f"Train {what}.")
        st.button(
            f"Train {len(variants)} networks", on_click=state.private.update, args=[{name: request}]
        )
    return state.private.get(name) == request


def _in_parts(
    state: State, variants: list[classifier.Settings], size: int, status: DeltaGenerator
) -> Iterator[tuple[list[Result], bool]]:
    """The results so far after each part, and whether it was slow. Each part is cached."""
    dataset, results = own_data.dataset(state), []
    work.compute(check_budget, variants, dataset)
    for start in range(0, len(variants), size):
        began = time.monotonic()
        results += work.compute(
            classifier.sweep, variants[start : start + size], dataset, slow=True
        ).value
        if waited := time.monotonic() - began > 0.05:
            status.progress(
                len(results) / len(variants), f"Trained {len(results)} of {len(variants)}"
            )
        yield results, waited
    status.empty()

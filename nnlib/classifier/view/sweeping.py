"""The folds that train many networks: the map of settings, and the band of seeds."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from nnlib import classifier
from nnlib.classifier.scoring import Measure, judged
from nnlib.classifier.sweeps import RATES, Result, check_budget
from nnlib.classifier.view import charts
from nnlib.ui import cells, controls, own_data, showing, work
from nnlib.ui.state import State
from nnlib.wording import count, number, score_text


@dataclass
class _Asked:
    """The runs that the viewer has asked for, so that no slider starts others."""

    request: tuple = ()


def settings_map(state: State, measure: Measure) -> None:
    settings = state.screen.part(classifier.Settings)
    variants = classifier.map_of(settings)
    if not _asked(state, "map", variants, "every learning rate by every hidden size"):
        return
    by_loss = st.segmented_control("Show", ["Score", "Loss"], default="Score", required=True)
    results = _in_parts(state, variants, len(RATES))
    marked = variants.index(settings) if settings in variants else None
    labels = [
        f"Rate {each.settings.learning_rate:g}, size {each.settings.hidden[0]}: "
        + charts.cell_text(each, by_loss == "Loss")
        for each in results
    ]
    figure = charts.settings_map(results, measure, by_loss == "Loss", marked)
    cells.chart(figure, "cell", labels, len(RATES))


def luck(state: State, measure: Measure) -> None:
    variants = classifier.seeds_of(state.screen.part(classifier.Settings))
    if not _asked(state, "luck", variants, "these settings, each from another seed"):
        return
    results = _in_parts(state, variants, 1)
    if finals := [np.array(judged(each))[:, -1] for each in results if not each.diverged]:
        (low, worst), (high, best) = np.min(finals, axis=0), np.max(finals, axis=0)
        st.markdown(
            f"By luck alone the {measure.loss.lower()} ends between {number(low, 3)} and "
            f"{number(high, 3)}, and the {measure.score.lower()} between {score_text(worst)} and "
            f"{score_text(best)}."
        )
    if diverged := len(results) - len(finals):
        st.markdown(f"{count(diverged, 'run')} diverged.")
    showing.chart(charts.seed_band(results, measure), "band")


def _asked(state: State, name: str, variants: list[classifier.Settings], what: str) -> bool:
    asked, request = state.own(_Asked, name), (variants[0].changes(), state.screen.table)
    if asked.request != request:
        kept = " Each keeps your changes during training." if state.screen.schedule else ""
        st.caption(f"Train {what}.{kept}")
        label = f"Train {len(variants)} networks"
        controls.button(state, label, lambda: setattr(asked, "request", request))
    return asked.request == request


def _in_parts(state: State, variants: list[classifier.Settings], size: int) -> list[Result]:
    dataset = own_data.dataset(state)
    work.compute(check_budget, variants, dataset)
    parts = [(variants[start : start + size], dataset) for start in range(0, len(variants), size)]
    return [result for part in work.compute_each(classifier.sweep, parts) for result in part]

"""Using a model that learnt from a table: on a typed row, and on every row of the file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from nnlib import data
from nnlib.data.predictions import predictions_csv
from nnlib.data.saved import read_row
from nnlib.settings import Control
from nnlib.ui import controls, own_data
from nnlib.ui.state import State
from nnlib.ui.text import escaped
from nnlib.wording import numeral


@dataclass
class Typed:
    cells: dict[str, str] = field(default_factory=dict)  # by column
    wanted: bool = False


def is_wanted(state: State, dataset: data.Dataset) -> bool:
    """The switch that unfolds the boxes, for a table."""
    if not dataset.from_table:
        return False
    typed, control = state.own(Typed), Control("Predict a new row")
    controls.widget(state, "new_row", control, typed.wanted, partial(setattr, typed, "wanted"))
    return typed.wanted


def typed_row(state: State, dataset: data.Dataset, train: np.ndarray) -> np.ndarray:
    """A box for each column, and the row [features] that they hold."""
    fills, typed = dataset.fills_from(train), state.own(Typed).cells
    st.caption("An empty cell is filled from the training rows.")
    cells = {}
    with st.container(horizontal=True):
        for column in dataset.columns:
            name, cell = column.name, typed.get(column.name, "")
            label = escaped(f"{name} ({column.unit})" if column.unit else name)
            if column.categories:
                choices = {"": "(empty)"} | {each: each for each in column.categories}
                control, options = Control(label, choices=choices), {}
                cell = cell if cell in choices else ""
            else:
                fill = fills[dataset.spans[name].start]
                control, options = Control(label), {"placeholder": numeral(fill)}
            keep = partial(typed.__setitem__, name)
            controls.widget(state, f"row_{name}", control, cell, keep, width=150, **options)
            cells[name] = cell
    return read_row(cells, dataset.columns, fills)


def announce(dataset: data.Dataset, answer: str, reason: str = "") -> None:
    st.info(f"Predicted {escaped(dataset.label_name)}: **{escaped(answer)}**. {reason}")


def download(
    state: State,
    dataset: data.Dataset,
    train: np.ndarray,
    predict: Callable[[np.ndarray], np.ndarray],
) -> dict[str, Callable[[], bytes]]:
    """For `showing.downloads`. There is nothing to offer without a table."""
    if (table := own_data.table(state)) is None:
        return {}
    return {
        "predictions.csv": lambda: predictions_csv(table.value.opened(), dataset, train, predict)
    }

"""A chart whose cells can be picked by mouse, touch or keyboard."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from nnlib.charts.figures import Figure
from nnlib.ui import showing

_STYLE = """
.cells { position: absolute; display: grid; }
button { all: unset; cursor: pointer; }
button:hover, button:focus-visible { outline: 2px solid var(--st-primary-color); }
"""
_OVER_THE_CHART = """<style>
.st-key-pickable { position: relative; }
.st-key-cells { position: absolute; inset: 0; height: 100%; }
</style>"""


@cache
def _component() -> Callable[..., Any]:
    source = Path(__file__).with_suffix(".js").read_text("utf-8")
    html = '<div class="cells" role="group" aria-label="Cells of the chart"></div>'
    return st.components.v2.component("cells", html=html, css=_STYLE, js=source)


def chart(figure: Figure, name: str, labels: Sequence[str], columns: int) -> None:
    """`labels` go in rows from the bottom left. A pick is reported as `name`, with its place."""
    with st.container(key="pickable"):
        st.html(_OVER_THE_CHART)
        showing.chart(figure, name, still=True)
        margin = figure.layout.margin.to_plotly_json()
        cells = {"name": name, "labels": labels, "columns": columns, "margin": margin}
        _component()(key="cells", data=cells)

"""A chart whose cells can be picked by mouse, touch or keyboard."""

from collections.abc import Sequence

import streamlit as st

from nnlib.charts.figures import Figure
from nnlib.ui import components, showing

_GRID = '<div class="cells" role="group" aria-label="Cells of the chart"></div>'
_STYLE = """
.cells { position: absolute; display: grid; }
button { all: unset; cursor: pointer; }
button:hover, button:focus-visible { outline: 2px solid var(--st-primary-color); }
"""
_OVER_THE_CHART = """<style>
.st-key-pickable { position: relative; }
.st-key-cells { position: absolute; inset: 0; height: 100%; }
</style>"""


def chart(figure: Figure, name: str, labels: Sequence[str], columns: int) -> None:
    """`labels` go in rows from the bottom left. A pick is reported as `name`, with its place."""
    with st.container(key="pickable"):
        st.html(_OVER_THE_CHART)
        showing.chart(figure, name, still=True)
        margin = figure.layout.margin.to_plotly_json()
        cells = {"name": name, "labels": labels, "columns": columns, "margin": margin}
        components.named("cells", _GRID, _STYLE)(key="cells", data=cells)

"""The things that folds are made of: charts, tables and downloads."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.charts.figures import Figure
from nnlib.engine.tracing import Trace
from nnlib.ui import components, internals, own_data, session
from nnlib.ui.text import escaped

# Dragging still zooms. On a phone the bar is always shown, and these would cover the title.
_SPARE_BUTTONS = "select2d", "lasso2d", "zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "autoScale2d"


def chart(figure: Figure, key: str, still: bool = False) -> None:
    """Until a chart is in view, only its place: Plotly is slow to load and to draw."""
    config = {"displaylogo": False, "modeBarButtonsToRemove": _SPARE_BUTTONS, "staticPlot": still}
    with st.container(key=f"chart_{key}"):
        if f"chart_{key}" in session.current().charts:
            st.plotly_chart(figure, key=key, config=config, alt=figure.layout.meta)
        else:
            components.named("unseen")(key=f"unseen_{key}", height=figure.layout.height)


def table(place: DeltaGenerator, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Cells are Markdown, which is quicker to send and to draw than a data grid."""
    lines = ["|".join(["", *map(str, row), ""]) for row in (header, ["-"] * len(header), *rows)]
    place.container(height=340 if len(rows) > 9 else "content", border=False).markdown(
        "\n".join(lines)
    )


def formulas(trace: Trace) -> None:
    """Every node's arithmetic."""
    lines = [layer.formula(node) for layer in trace.layers for node in range(len(layer.names))]
    st.code("\n".join(lines), language=None, height=300 if len(lines) > 14 else "content")


def downloads(files: Mapping[str, Callable[[], bytes | str]]) -> None:
    """A button for each file name. A file is built only when its button is clicked."""
    with st.container(horizontal=True):
        for name, build in files.items():
            st.download_button(
                escaped(name),
                internals.held_for_viewer(name, own_data.in_turn(build)),
                name,
                internals.DOWNLOAD_TYPE,
                on_click="ignore",
                icon=":material/download:",
            )

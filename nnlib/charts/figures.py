"""What all the charts share. They are plain dictionaries, since validating is slow."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas  # noqa: F401  Plotly would fail on it while another thread is still importing it
from plotly.graph_objects import Figure

from nnlib.charts.palette import CLASS_COLOURS, CLASS_SHAPES
from nnlib.data.drawing import Bounds
from nnlib.data.preparation import on_plane

__all__ = ["Figure"]
Series = dict[str, Any]
Run = TypeVar("Run")
SMALL, NORMAL = 280, 380  # heights


def as_text(name: object) -> str:
    """Plotly reads its labels as HTML."""
    return html.escape(str(name), quote=False)


def axis(title: str, **options: Any) -> dict[str, Any]:
    heading = {"text": as_text(title), "standoff": 10}
    return {"title": heading, "automargin": True, "ticks": "", **options}


def figure(
    title: str,
    traces: Sequence[Series],
    across: dict,
    up: dict,
    height: int = NORMAL,
    **layout: Any,
) -> Figure:
    """`title` also describes the chart to screen readers."""
    heading = {
        "text": title,
        "font": {"size": 14},
        "x": 0,
        "xref": "container",
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 6},
    }
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    # Room for ordinary labels, since Plotly draws a chart twice if its margins have to grow.
    left = 66 if up["title"]["text"] else 44
    margin = {"l": left, "r": 14, "t": 52, "b": 50}
    shared = {"title": heading, "meta": title, "height": height, "legend": legend, "margin": margin}
    shared["template"] = {"layout": {}}  # the browser fills in the theme
    return Figure(list(traces), {**shared, "xaxis": across, "yaxis": up, **layout}, _validate=False)


def with_pinned(chart: Callable[[Run], Figure], now: Run, pinned: Run | None) -> Figure:
    """A chart of curves, with the pinned run's own dotted beside them."""
    figure = chart(now)
    for series in chart(pinned).to_dict()["data"] if pinned else ():
        line = {**series["line"], "dash": "dot"}
        figure.add_trace({**series, "name": f"pinned {series['name']}", "line": line})
    return figure


def curve(x: np.ndarray, y: np.ndarray, name: str, colour: str, **line: Any) -> Series:
    return {
        "type": "scatter",
        "x": np.asarray(x, float),
        "y": np.where(np.isfinite(y), y, np.nan),
        "name": name,
        "mode": "lines" if len(x) > 3 else "lines+markers",
        "line": {"color": colour, **line},
    }


def losses(curves: Sequence[tuple[np.ndarray, np.ndarray, str, str]]) -> Figure:
    """Each curve is its steps, losses, name and colour. The last one chooses the scale."""
    traces = []
    for steps, heights, name, colour in curves:
        later = slice(1 if len(steps) > 1 else 0, None)  # step 0 has no place on a log scale
        traces.append(curve(steps[later], heights[later], name, colour))
    across = axis("step", type="log", exponentformat="SI", dtick=1)
    return figure("Loss", traces, across, loss_axis(traces[-1]["y"]), SMALL)


def loss_axis(losses: np.ndarray) -> dict:
    """Logarithmic if the losses span enough for that to help."""
    seen = losses[np.isfinite(losses) & (losses > 0)].astype(float)
    decades = np.ptp(np.log10(seen)) if len(seen) else 0
    if decades < 1.3:
        return axis("", rangemode="tozero")
    ticks = "D2" if decades < 3 else int(decades // 5 + 1)  # D2 also marks 2 and 5
    return axis("", type="log", dtick=ticks, exponentformat="power")


def plane_axes(names: Sequence[str], bounds: Bounds, square: bool) -> tuple[dict, dict]:
    left, bottom, right, top = bounds
    plain = {"showgrid": False, "zeroline": False, "constrain": "domain"}
    return (
        axis(names[0], range=[left, right], **plain),
        axis(
            names[1] if len(names) > 1 else "",
            range=[bottom, top],
            **plain,
            **({"scaleanchor": "x"} if square else {}),
        ),
    )


def class_markers(
    points: np.ndarray, classes: np.ndarray, names: Sequence[str], size: int
) -> list[Series]:
    plane = on_plane(points)
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "x": plane[classes == at, 0],
            "y": plane[classes == at, 1],
            "name": as_text(name),
            "marker": {"color": CLASS_COLOURS[at], "symbol": CLASS_SHAPES[at], "size": size},
        }
        for at, name in enumerate(names)
    ]


def heatmap(values: np.ndarray, bounds: Bounds, colours: Sequence[str], **options: Any) -> Series:
    """`values` [rows, columns] from the bottom left, with their centres spanning `bounds`."""
    left, bottom, right, top = bounds
    rows, columns = values.shape
    return {
        "type": "heatmap",
        "z": np.ascontiguousarray(values),
        "x0": left,
        "dx": (right - left) / (columns - 1),
        "y0": bottom,
        "dy": (top - bottom) / (rows - 1),
        "colorscale": [[at / (len(colours) - 1), colour] for at, colour in enumerate(colours)],
        "showscale": False,
        "name": "",
        **options,
    }

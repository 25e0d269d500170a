"""The descent's charts."""

from collections.abc import Sequence

import numpy as np

from nnlib.charts import figures
from nnlib.charts.figures import Figure
from nnlib.charts.palette import BLUE, RED, translucent
from nnlib.descent import Run
from nnlib.descent.surface import Surface
from nnlib.descent.view.panels import OPTIMIZER_COLOURS
from nnlib.engine.optimizers import OPTIMIZERS

_GRID = 40


def losses(runs: Sequence[Run]) -> Figure:
    """One run's two losses, or each racer's training loss."""
    run = runs[0]
    curves = [(run.steps, run.train.losses, "training", BLUE)]
    if len(runs) > 1:
        curves = [(each.steps, each.train.losses, *_name_and_colour(each)) for each in runs]
    elif len(run.problem.test):
        curves.append((run.steps, run.test.losses, "held out", RED))
    return figures.losses(curves)


def landscape(surface: Surface, runs: Sequence[Run]) -> Figure:
    across, up, heights = surface.grid(_GRID)
    traces: list[figures.Series] = [
        {
            "type": "surface",
            "x": across,
            "y": up,
            "z": heights,
            "colorscale": [[0, BLUE], [1, "#d5e6f7"]],
            "opacity": 0.8,
            "showscale": False,
            "contours": {"z": {"show": True, "color": translucent(BLUE, 0.6)}},
            "name": "loss",
        }
    ]
    for run in runs:
        places, (name, colour) = surface.places(run), _name_and_colour(run)
        inside = ((places >= surface.bounds[:2]) & (places <= surface.bounds[2:])).all(axis=1)
        traces.append(
            {
                "type": "scatter3d",
                "mode": "lines+markers",
                "x": places[:, 0],
                "y": places[:, 1],
                "z": np.where(inside, surface.heights(places), np.nan),
                "name": name,
                "line": {"color": colour, "width": 5},
                "marker": {"color": colour, "size": 2.5},
            }
        )
    is_line = surface.run.is_line
    names = surface.names if is_line else ("start to end", "widest bend")
    scene = {
        "xaxis": {"title": {"text": names[0]}, "range": [across[0], across[-1]]},
        "yaxis": {"title": {"text": names[1]}, "range": [up[0], up[-1]]},
        "zaxis": {"title": {"text": "loss"}},
        "aspectratio": {"x": 1, "y": 1, "z": 0.6},
        "camera": {"eye": {"x": 1.05, "y": -1.25, "z": 0.7}, "center": {"z": -0.2}},
    }
    title = "The loss of every line" if is_line else "A slice of the loss, with the path's shadow"
    margin = {"l": 0, "r": 0, "t": 52, "b": 0}
    return figures.figure(
        title, traces, figures.axis(""), figures.axis(""), scene=scene, margin=margin
    )


def _name_and_colour(run: Run) -> tuple[str, str]:
    return OPTIMIZERS[run.settings.optimizer], OPTIMIZER_COLOURS[run.settings.optimizer]

"""Forward propagation's charts."""

import numpy as np

from nnlib import forward
from nnlib.charts import figures
from nnlib.charts.figures import Figure
from nnlib.charts.palette import BLUE, GREEN, RED, translucent

_GRID = 41


def surface(settings: forward.Settings) -> Figure:
    """The first output as the first two inputs vary, with any others held as they are."""
    rows = settings.all_rows
    reach = max(2, float(np.ceil(1.5 * np.abs(rows[:, :2]).max())))
    across, up = np.meshgrid(*[np.linspace(-reach, reach, _GRID)] * 2)
    inputs = np.tile(rows[0], (_GRID**2, 1))
    inputs[:, :2] = np.column_stack([across.ravel(), up.ravel()])[:, : inputs.shape[1]]
    traced = forward.trace(settings, inputs)
    values, bounds = traced.output[:, 0].reshape(_GRID, _GRID), (-reach, -reach, reach, reach)

    straddles = values.min() < 0 < values.max()
    colours = [BLUE, translucent(BLUE, 0.05), RED] if straddles else [translucent(RED, 0.05), RED]
    scale = {"zmid": 0} if straddles else {}
    shading = figures.heatmap(
        values,
        bounds,
        colours,
        zsmooth="best",
        showscale=True,
        colorbar={"thickness": 8, "ypad": 0},
        **scale,
    )
    (marker,) = figures.class_markers(rows, np.zeros(len(rows)), ["input"], 9)
    marker["marker"]["color"] = GREEN
    axes = figures.plane_axes([f"input_{at}" for at in range(rows.shape[1])], bounds, square=False)
    title = f"{traced.layers[-1].names[0]} over the inputs"
    return figures.figure(title, [shading, marker], *axes, figures.SMALL, showlegend=False)


def losses(descent: forward.Descent) -> Figure:
    line = figures.curve(np.arange(len(descent.losses)), descent.losses, "loss", BLUE)
    across = figures.axis("step", **({"dtick": 1} if len(descent.losses) < 8 else {}))
    return figures.figure(
        "Loss", [line], across, figures.axis("", rangemode="tozero"), figures.SMALL
    )

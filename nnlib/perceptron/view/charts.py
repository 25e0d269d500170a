"""The perceptron's charts."""

import numpy as np

from nnlib.charts import figures
from nnlib.charts.figures import Figure
from nnlib.charts.palette import BLUE, GREEN, GREY, PURPLE
from nnlib.perceptron import Run
from nnlib.perceptron.geometry import distances, half_planes

_MOST_PASSES, _MOST_POINTS, _EARLIER_LINES, _MOST_BARS = 400, 1_000, 20, 20


def mistakes(run: Run) -> Figure:
    counts = run.history.mistakes_per_pass
    shown = np.unique(np.linspace(0, len(counts) - 1, min(len(counts), _MOST_PASSES)).astype(int))
    line = figures.curve(shown + 1, counts[shown], "mistakes", BLUE) | {
        "mode": "lines+markers" if len(shown) < 30 else "lines"
    }
    across = figures.axis("pass", **({"dtick": 1} if len(shown) < 8 else {}))
    return figures.figure(
        "Mistakes per pass", [line], across, figures.axis("", rangemode="tozero"), figures.SMALL
    )


def updates_needed(updates: np.ndarray) -> Figure:
    """Each bar covers the same number of whole counts."""
    width = int(np.ptp(updates)) // _MOST_BARS + 1
    orders = np.bincount((updates - updates.min()) // width)
    firsts = updates.min() + width * np.arange(len(orders))
    bars = {
        "type": "bar",
        "x": firsts + (width - 1) / 2,
        "y": orders,
        "width": 0.92 * width,
        "customdata": [
            f"{at:,} to {at + width - 1:,}" if width > 1 else f"{at:,}" for at in firsts
        ],
        "hovertemplate": "Updates: %{customdata}<br>Orders: %{y}<extra></extra>",
        "marker": {"color": BLUE},
    }
    across = figures.axis("updates", **({"dtick": 1} if len(orders) < 8 else {}))
    title = "Updates needed, over random orders"
    return figures.figure(title, [bars], across, figures.axis("orders"), figures.SMALL)


def boundary(run: Run) -> Figure:
    problem = run.problem
    rows = problem.dataset.sample_rows(_MOST_POINTS)
    classes, size = problem.signs[rows] > 0, 12 if len(rows) < 50 else 6
    if problem.coordinates != 2:
        points = np.column_stack([distances(problem.inputs(rows), run.best[None])[0], rows + 1])
        markers = figures.class_markers(points, classes, problem.side_names, size)
        across = figures.axis(
            "signed distance", zeroline=True, zerolinecolor=GREEN, zerolinewidth=3
        )
        return figures.figure(
            "Each point's distance from the best plane", markers, across, figures.axis("point")
        )

    history = problem.in_own_units(run.snapshots)
    earlier = history[:-1][(np.diff(history, axis=0) != 0).any(axis=1)][-_EARLIER_LINES:]
    low, high = np.reshape(problem.bounds, (2, 2))

    def lines(weights: np.ndarray, name: str, colour: str, **style: object) -> figures.Series:
        sides, _, in_view = half_planes(weights, problem.bounds)
        ends = low + sides[in_view, :3] * (high - low)
        ends[:, 2] = np.nan  # a gap between one line and the next
        x, y = ends.reshape(-1, 2).T
        return figures.curve(x, y, name, colour, **style) | {
            "mode": "lines",
            "hoverinfo": "skip",
        }

    traces = [
        lines(earlier, "earlier", GREY, width=1, dash="dot"),
        lines(run.weights[None], "best", GREEN, width=3),
        *figures.class_markers(problem.dataset.points[rows], classes, problem.side_names, size),
    ]
    if problem.target is not None:
        traces.insert(2, lines(problem.target[None], "target", PURPLE, width=3, dash="dash"))
    axes = figures.plane_axes(
        problem.dataset.feature_names, problem.bounds, not problem.dataset.from_table
    )
    return figures.figure("The best line, and earlier ones", traces, *axes)

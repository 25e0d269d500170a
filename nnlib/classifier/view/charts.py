"""The classifier's charts."""

from collections.abc import Mapping, Sequence

import numpy as np

from nnlib.charts import figures
from nnlib.charts.figures import Figure
from nnlib.charts.palette import BLUE, CLASS_COLOURS, GREEN, GREY, RED, translucent
from nnlib.classifier import Run
from nnlib.classifier.scoring import Measure, judged
from nnlib.classifier.sweeps import RATES, SIZES, Result
from nnlib.wording import count, number, score_text

_GRID, _MOST_POINTS, _MOST_COLUMNS = 90, 600, 15
_MARK = {"color": GREY, "dash": "dash", "width": 1}
_LOG = {"type": "log", "exponentformat": "SI", "dtick": 1}


def losses(run: Run) -> Figure:
    curves = [(run.steps, run.train.losses, "train", BLUE)]
    if len(run.problem.test):
        curves.append((run.steps, run.test.losses, "test", RED))
    figure = figures.losses(curves)
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": _MARK}
    figure.layout.shapes = [{**upright, "x0": step, "x1": step} for step in run.changed_at if step]
    return figure


def against_true(run: Run) -> Figure:
    dataset, rows = run.problem.dataset, run.problem.judged_rows[:_MOST_POINTS]
    true = dataset.labels[rows]
    ends = np.array([true.min(), true.max()])
    exact = figures.curve(ends, ends, "exact", GREY, dash="dash") | {"mode": "lines"}
    part = "test rows" if len(run.problem.test) else "training rows"
    marks = figures.curve(true, run.predictions[rows], part, BLUE)
    marks |= {"mode": "markers", "marker": {"color": translucent(BLUE, 0.6), "size": 6}}
    name = dataset.label_name + (f" ({dataset.label_unit})" if dataset.label_unit else "")
    axes = figures.axis(f"true {name}"), figures.axis(f"predicted {name}")
    return figures.figure("Predicted against true", [exact, marks], *axes)


def reliance(falls: Mapping[str, float], measure: Measure) -> Figure:
    shown = list(falls)[:_MOST_COLUMNS]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": [100 * falls[name] for name in shown],
        "y": [figures.as_text(name) for name in shown],
        "marker": {"color": BLUE},
        "name": "",
    }
    across = figures.axis(f"points of {measure.score.lower()} lost when shuffled")
    up = figures.axis("", type="category", autorange="reversed", dtick=1)
    some = f": {len(shown)} of {len(falls)}" if len(shown) < len(falls) else ""
    return figures.figure(f"The columns that it relies on{some}", [bars], across, up)


def boundary(run: Run) -> Figure:
    problem, dataset = run.problem, run.problem.dataset
    outputs = run.values(problem.grid(_GRID))[0]
    if problem.outputs > 1:
        colours = [translucent(colour, 0.3) for colour in CLASS_COLOURS[: problem.outputs]]
        values, low, high = problem.predicted(outputs).astype(np.uint8), 0.0, problem.outputs - 1.0
    else:
        colours = [
            translucent(BLUE, 0.45),
            translucent(BLUE, 0.2),
            translucent(RED, 0.2),
            translucent(RED, 0.45),
        ]
        spread = problem.margin
        values, low, high = outputs[0], problem.threshold - spread, problem.threshold + spread
    shading = figures.heatmap(
        values.reshape(_GRID, _GRID), problem.bounds, colours, zmin=low, zmax=high
    )
    if problem.outputs == 1 and not dataset.regression:
        shading["colorscale"][1][0] = shading["colorscale"][2][0] = 0.5

    rows = dataset.sample_rows(_MOST_POINTS)
    classes = problem.targets(rows)[:, 0] > 0 if dataset.regression else dataset.class_index[rows]
    names = dataset.classes or problem.halves
    markers = figures.class_markers(dataset.points[rows], classes, names, 5)
    axes = figures.plane_axes(dataset.feature_names, problem.bounds, not dataset.from_table)
    title = "Predicted values" if dataset.regression else "Decision boundary"
    return figures.figure(
        f"{title}, one slice" if problem.picture_note else title, [shading, *markers], *axes
    )


def confusion(run: Run) -> Figure:
    names = [figures.as_text(name) for name in run.problem.dataset.classes]
    counts = run.confusion
    last = len(counts) - 1
    cells = figures.heatmap(
        counts,
        (0, 0, last, last),
        [translucent(BLUE, 0.05), translucent(BLUE, 0.45)],
        zmin=0,
        hoverinfo="z",
    )
    labels = _cell_labels(counts.shape, [f"{count:,}" for count in counts.ravel()])
    ticks = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showgrid": False,
        "zeroline": False,
    }
    axes = figures.axis("predicted", **ticks), figures.axis("true", autorange="reversed", **ticks)
    return figures.figure("Confusion matrix of the test points", [cells, labels], *axes)


def cell_text(result: Result, by_loss: bool) -> str:
    if result.diverged:
        return "diverged"
    losses, accuracies = judged(result)
    return number(losses[-1], 2) if by_loss else score_text(accuracies[-1], 0)


def settings_map(
    results: Sequence[Result], measure: Measure, by_loss: bool, marked: int | None = None
) -> Figure:
    """`marked` is the place of the one on the stage."""
    scores = np.full(len(SIZES) * len(RATES), np.nan)
    for at, result in enumerate(results):
        if not result.diverged:
            losses, accuracies = judged(result)
            scores[at] = np.log(losses[-1] + 1e-9) if by_loss else max(accuracies[-1], 0)
    colours = [translucent(RED, 0.45), translucent(GREY, 0.08), translucent(BLUE, 0.45)]
    shape = len(SIZES), len(RATES)
    cells = figures.heatmap(
        scores.reshape(shape),
        (0, 0, shape[1] - 1, shape[0] - 1),
        colours,
        reversescale=by_loss,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    labels = _cell_labels(shape, [cell_text(result, by_loss) for result in results])
    labels["textfont"]["size"] = 12
    outlines = []
    if marked is not None:
        row, column = divmod(marked, len(RATES))
        corners = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
        outlines.append({"type": "rect", "line": {"color": GREEN, "width": 3}, **corners})

    def ticks(title: str, values: Sequence[float]) -> dict:
        places = {"tickvals": list(range(len(values))), "ticktext": [f"{v:g}" for v in values]}
        return figures.axis(
            title,
            range=[-0.5, len(values) - 0.5],
            automargin=False,  # buttons lie over the cells
            showgrid=False,
            zeroline=False,
            **places,
        )

    title = f"{measure.loss if by_loss else measure.score}. Pick a cell to load it."
    axes = ticks("learning rate", RATES), ticks("hidden size", SIZES)
    return figures.figure(title, [cells, labels], *axes, 420, shapes=outlines)


def seed_band(results: Sequence[Result], measure: Measure) -> Figure:
    """Runs that diverged are left out; if all did, the band ends with the first of them."""
    kept = [result for result in results if not result.diverged] or results
    frames = min(len(result.steps) for result in kept)
    steps, table = (
        kept[0].steps[1:frames],
        np.array([judged(result).losses[1:frames] for result in kept]),
    )
    edge = {"showlegend": False, "mode": "lines"}
    curves = [
        figures.curve(steps, table.min(axis=0), "lowest", RED, width=0) | edge,
        figures.curve(steps, table.max(axis=0), "highest", RED, width=0)
        | edge
        | {"fill": "tonexty", "fillcolor": translucent(RED, 0.25)},
        figures.curve(steps, np.median(table, axis=0), "median", RED),
    ]
    return figures.figure(
        f"{measure.loss} over {count(len(kept), 'seed')}",
        curves,
        figures.axis("step", **_LOG),
        figures.loss_axis(table),
    )


def _cell_labels(shape: tuple[int, ...], texts: list[str]) -> figures.Series:
    rows, columns = np.unravel_index(np.arange(len(texts)), shape)
    return {
        "type": "scatter",
        "mode": "text",
        "x": columns.tolist(),
        "y": rows.tolist(),
        "text": texts,
        "textfont": {"size": 14},
        "hoverinfo": "skip",
        "showlegend": False,
    }

"""The main picture: the network's answer at every place, under the points."""

import numpy as np

from nnlib.charts.palette import BLUE, CLASS_COLOURS, RED
from nnlib.classifier import Run
from nnlib.classifier.problem import Problem
from nnlib.classifier.view.look import Look
from nnlib.data import Dataset
from nnlib.stage import plotting
from nnlib.stage.scene import Frames, Layer, Panel, Rasters

DISTANCE = np.abs(np.linspace(-1, 1, 256))  # of each level from the middle


def boundary(run: Run, frames: slice, look: Look) -> Panel:
    problem, dataset = run.problem, run.problem.dataset
    size = 56 if problem.outputs == 1 else 44 if problem.outputs < 5 else 32
    layers = shading(problem, run.values(problem.grid(size), frames), size, look.hard)

    shown = dataset.sample_rows(plotting.MOST_POINTS)
    tested = np.isin(shown, problem.test)
    for hollow in (True, False) if look.show_test else (False,):
        rows = shown[tested == hollow]
        radius = plotting.point_size(len(shown)) * (0.85 if hollow else 1)
        layers.append(
            plotting.class_points(
                dataset.points[rows],
                colours_of(dataset, problem.target_scale.mean[0])[rows],
                problem.bounds,
                size=radius * (0.4 + np.abs(problem.targets(rows)[:, 0]).clip(0, 1))
                if dataset.regression
                else radius,
                hollow=hollow,
                texts=[f"{'Test' if hollow else 'Training'} point. Click for its arithmetic."],
                pick="point",
                ids=rows,
            )
        )
    return Panel(layers, axes=plotting.axes(dataset.feature_names, problem.bounds))


def colours_of(dataset: Dataset, middle: float = 0) -> np.ndarray:
    """Each row's place in the palette."""
    return (dataset.labels > middle if dataset.regression else dataset.class_index).astype(np.uint8)


def shading(problem: Problem, outputs: np.ndarray, size: int, hard: bool) -> list[Layer]:
    """Fills a panel from `outputs` [frames, outputs, size * size]."""
    leads = problem.leads(outputs)
    opacity = np.full(256, 0.35) if hard else 0.08 + 0.42 * DISTANCE
    if problem.outputs == 1:
        opacity[126:130] = 0.8  # a line where the answer changes
        ramps = [plotting.ramp(BLUE, RED, opacity)]
    else:
        opacity[:128] = 0
        ramps = [
            plotting.ramp(colour, colour, opacity) for colour in CLASS_COLOURS[: problem.outputs]
        ]
    return [
        Rasters(
            xy=np.zeros(2),
            levels=Frames(plotting.levels(leads[:, at]), True),
            columns=size,
            ramp=ramp,
        )
        for at, ramp in enumerate(ramps)
    ]

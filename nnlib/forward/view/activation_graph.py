"""One node's activation as a graph, with the point that it is at and the slope there."""

from functools import cache

import numpy as np

from nnlib.charts.palette import GREEN, GREY, PURPLE
from nnlib.engine.blueprint import ACTIVATION_LABELS
from nnlib.forward import Settings
from nnlib.forward.reference import FUNCTIONS
from nnlib.forward.view.moments import Moment
from nnlib.stage import lettering, plotting
from nnlib.stage.scene import Frames, Labels, Lines, Panel, Path, Points
from nnlib.wording import numeral

_ASPECT = 0.5
_CORNER, _SIDES = np.array([0.06, 0.34]), np.array([0.88, 0.44])  # a square, at that aspect
_ACROSS = np.linspace(-1, 1, 61) ** 3  # closest where the curves bend
_LEAST_REACH, _TANGENT = 4, 0.22


def panel(moments: list[Moment], settings: Settings, digits: int) -> Panel:
    names, activations = settings.names[1:], settings.activations
    shapes, texts, known = [], [], []
    shapes_at = cache(_shapes)  # a node has the same point on the way back
    for moment in moments:
        _, seen, layer, node = moment
        own = seen.gradients[layer]
        numbers = {"sum": own.sums[node], "value": own.values[node], "slope": own.slopes[node]}
        known.append(moment.has_value(layer, node) and np.isfinite([*numbers.values()]).all())
        shapes.append(shapes_at(activations[layer], numbers["sum"] if known[-1] else 0))
        said = [
            f"{name} {numeral(each, digits)}" if known[-1] else "" for name, each in numbers.items()
        ]
        texts.append([f"{names[layer][node]}: {ACTIVATION_LABELS[activations[layer]]}", *said])
    curves, axes, tangents, points = (
        Frames(_CORNER + _SIDES * each) for each in zip(*shapes, strict=True)
    )
    shown = Frames(np.array(known))
    labels = Labels(
        xy=np.array([(0.5, height) for height in (0.86, 0.27, 0.21, 0.15)]),
        colours=["ink", GREEN, PURPLE],
        colour=np.array([0, 0, 1, 2]),
        size=17,
        bold=True,
    )
    layers = [
        Lines(xy=axes, colours=[GREY], opacity=0.6),
        Path(xy=curves, length=len(_ACROSS), size=2.5),
        Lines(xy=tangents, colours=[PURPLE], size=4.5, opacity=shown),
        Points(xy=points, colours=[GREEN], size=6.5, opacity=shown),
        lettering.changing(labels, texts),
    ]
    return Panel(layers, aspect=_ASPECT, framed=False)


def _shapes(activation: str, total: float) -> tuple[np.ndarray, ...]:
    """The curve, the two axes, the tangent and the point, in a square from 0 to 1."""
    function, slope = FUNCTIONS[activation]
    total = float(np.clip(total, -1e300, 1e300))
    reach = max(_LEAST_REACH, 1.8 * abs(total))
    sums = reach * _ACROSS
    values = function(sums)
    margin = 0.12 * np.ptp(values)
    bounds = -reach, values.min() - margin, reach, values.max() + margin
    point = plotting.to_panel(np.array([total, function(total)]), bounds)
    along = np.array([0.5 / reach, slope(total, function(total)) / (bounds[3] - bounds[1])])
    along *= _TANGENT / np.hypot(*along)
    x, y = plotting.to_panel(np.zeros(2), bounds)
    axes = np.array([[(0, y), (1, y)], [(x, 0), (x, 1)]])
    curve = plotting.to_panel(np.column_stack([sums, values]), bounds)
    return curve, axes, np.array([point - along, point + along]), point

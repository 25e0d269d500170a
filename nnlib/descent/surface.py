"""The loss over a plane of parameters: all there is for a line, and a slice for a network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.data.drawing import Bounds
from nnlib.descent import line
from nnlib.descent.run import Run, score, unflattened

MOST_ROWS = 256  # a slice's heights come from at most this many training points


class Surface(NamedTuple):
    run: Run
    origin: np.ndarray  # [parameters]
    directions: np.ndarray  # [2, parameters], of length 1 and at right angles
    bounds: Bounds  # a square, so that a gradient is seen to cross its contour at right angles
    names: tuple[str, str]

    def places(self, run: Run) -> np.ndarray:
        """[snapshots, 2]: a run's path, or on a slice its shadow."""
        return (run.path - self.origin) @ self.directions.T

    def heights(self, places: np.ndarray) -> np.ndarray:
        """The training loss at [places, 2], in the data's own units."""
        run, problem = self.run, self.run.problem
        if run.is_line:
            return line.losses(problem, places)
        networks = unflattened(self.origin + places @ self.directions, run.history)
        return score(problem, networks, run.settings.activation, problem.train[:MOST_ROWS]).losses

    def grid(self, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Places across and up, and the heights [up, across]."""
        across, up = np.linspace(self.bounds[:2], self.bounds[2:], size).T
        places = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        return across, up, self.heights(places).reshape(size, size)


def surface_of(run: Run, rivals: Sequence[Run] = ()) -> Surface | None:
    """With room for the rivals' paths. None without points, or without a path to slice through."""
    if not len(run.problem.train):
        return None
    path = run.path
    if run.is_line:
        reach = max(line.reach(run.problem), np.ceil(np.abs(path[0]).max()))
        units = ", standardised" if run.problem.standardised else ""
        names = f"slope{units}", f"intercept{units}"
        return Surface(run, np.zeros(2), np.eye(2), (-reach, -reach, reach, reach), names)

    moves = path - path[0]
    if not moves[-1].any():
        return None
    along = moves[-1] / np.linalg.norm(moves[-1])
    sideways = moves - np.outer(moves @ along, along)
    widest = sideways[np.linalg.norm(sideways, axis=1).argmax()]
    # A straight path has no bend, and then this still gives a direction at right angles to it.
    basis, signs = np.linalg.qr(np.column_stack([along, widest]))
    directions = (basis * np.where(np.diag(signs) < 0, -1, 1)).T
    seen = [run, *(each for each in rivals if each.diverged_at is None)]
    places = np.concatenate([(each.path - path[0]) @ directions.T for each in seen])
    middle, half = (places.min(axis=0) + places.max(axis=0)) / 2, 0.8 * np.ptp(places, axis=0).max()
    (left, bottom), (right, top) = middle - half, middle + half
    names = "a slice: from the start towards the end", "towards the path's widest bend"
    return Surface(run, path[0], directions, (left, bottom, right, top), names)

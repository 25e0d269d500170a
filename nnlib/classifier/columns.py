"""Which columns a trained network relies on."""

import numpy as np

from nnlib.classifier.run import HISTORY_ROWS, Run, score
from nnlib.progress import Progress, unwatched


def reliance(run: Run, *, progress: Progress = unwatched) -> dict[str, float]:
    """How far the test's score falls when each column is shuffled among the rows, most first."""
    problem, dataset = run.problem, run.problem.dataset
    rows = problem.judged_rows[:HISTORY_ROWS]
    repeats = min(10, 2 * HISTORY_ROWS // len(rows))
    random = np.random.RandomState(0)
    donors = np.concatenate([random.permutation(rows) for _ in range(repeats)])
    rows = np.tile(rows, repeats)
    points = dataset.points[rows]

    def scored() -> float:
        return float(score(problem, run.values(points), rows).accuracies[0])

    whole, falls = scored(), dict[str, float]()
    for name, span in dataset.spans.items():
        progress(len(falls) / len(dataset.spans))
        points[:, span] = dataset.points[donors, span]
        falls[name] = whole - scored()
        points[:, span] = dataset.points[rows, span]
    return dict(sorted(falls.items(), key=lambda item: -item[1]))

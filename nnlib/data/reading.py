"""How a table was read: the dataset, and an account of every row and column."""

from typing import NamedTuple

import numpy as np

from nnlib.data.dataset import Column, Dataset
from nnlib.data.roles import FEW_CLASSES
from nnlib.wording import count, number


class Reading(NamedTuple):
    dataset: Dataset
    left_out: dict[str, int]  # rows dropped, by what they lack
    unused: dict[str, str]  # each column that is left out, with the reason
    giveaways: list[str]  # columns, used or not, from which alone the label follows
    merged: dict[str, str]  # spellings that were taken for another

    @property
    def gaps(self) -> dict[str, int]:
        """How many cells are filled in, for each column that has any."""
        gaps = self.dataset.gaps.sum(axis=0)
        spans = self.dataset.spans.items()
        return {name: int(gaps[span.start]) for name, span in spans if gaps[span.start]}

    @property
    def uses(self) -> dict[str, str]:
        """What became of every column."""
        dataset = self.dataset
        uses = {dataset.label_name: f"the label: {self._label}"}
        uses |= {name: f"left out: {reason}" for name, reason in self.unused.items()}
        uses |= {column.name: _use(column) for column in dataset.columns}
        for name, gaps in self.gaps.items():
            uses[name] += f"; {count(gaps, 'gap')} filled"
        return uses

    @property
    def headline(self) -> str:
        return self.dataset.headline

    @property
    def warning(self) -> str:
        """Empty unless a column gives the label away."""
        return " ".join(
            f"“{name}” alone gives the label away"
            + (", so it is left out." if name in self.unused else ".")
            for name in self.giveaways[:3]
        )

    @property
    def summary(self) -> str:
        dataset = self.dataset
        features = count(len(dataset.columns), "feature")
        text = f"Read {count(len(dataset), 'row')}, {features} and {self._label}."
        if self.left_out:
            reasons = ", ".join(f"{rows:,} with no {name}" for name, rows in self.left_out.items())
            text += f" Left out {count(sum(self.left_out.values()), 'row')}: {reasons}."
        if self.gaps:
            text += f" Filled {count(sum(self.gaps.values()), 'gap')} from the training rows."
        if self.merged:
            (given, taken), *others = self.merged.items()
            more = f", and merged {count(len(others), 'other spelling')}" if others else ""
            text += f" Took “{given}” for “{taken}”{more}."
        return text

    @property
    def _label(self) -> str:
        dataset = self.dataset
        if dataset.regression:
            unit = f" in {dataset.label_unit}" if dataset.label_unit else ""
            low, high = number(dataset.labels.min()), number(dataset.labels.max())
            return f"a number{unit} from {low} to {high}"
        classes = count(len(dataset.classes), "class", "classes")
        if len(dataset.classes) > FEW_CLASSES:
            return classes
        rows = np.bincount(dataset.class_index)
        sizes = (f"{name} ({size:,})" for name, size in zip(dataset.classes, rows, strict=True))
        return f"{classes}: {', '.join(sizes)}"


def _use(column: Column) -> str:
    if column.categories:
        return count(len(column.categories), "category", "categories")
    return f"a number in {column.unit}" if column.unit else "a number"

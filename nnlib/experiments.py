"""One-click experiments. Each lesson lists its own, and tests that they show what they claim."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Experiment:
    """A question, the settings that answer it, and a sentence on what to see."""

    question: str
    changes: Mapping[str, Any]  # from the lesson's defaults
    answer: str
    beside: Mapping[str, Any] | None = None  # a second run, pinned next to the first

    @property
    def runs(self) -> list[Mapping[str, Any]]:
        return [self.changes] if self.beside is None else [self.changes, self.beside]

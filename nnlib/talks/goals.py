"""A screen's goal, in words: "Test accuracy at least 95%; neurons at most 8"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from nnlib.errors import InputError

_NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?"
_BOUND = re.compile(rf"(.+) (at least|at most) ({_NUMBER})%?")
_EQUAL = re.compile(r"(.+) (is) (.+)")


class Condition(NamedTuple):
    measure: str
    relation: str
    target: str

    def holds_for(self, shown: str) -> bool:
        if self.relation == "is":
            return shown.casefold() == self.target.casefold()
        if not (found := re.search(_NUMBER, shown.replace("\N{MINUS SIGN}", "-"))):
            return False
        value, target = (float(text.replace(",", "")) for text in (found[0], self.target))
        return value >= target if self.relation == "at least" else value <= target


def conditions(goal: str) -> list[Condition]:
    parts = [part.strip() for part in goal.rstrip(".").split(";") if part.strip()]
    matches = [_BOUND.fullmatch(part) or _EQUAL.fullmatch(part) for part in parts]
    if not all(matches):
        raise InputError("Write a goal like this: Test accuracy at least 95%; neurons at most 8.")
    return [Condition(*match.groups()) for match in matches if match]


def shortfalls(goal: str, measures: Mapping[str, str]) -> list[str]:
    """What stands between the screen and its goal. `measures` are its figures and settings."""
    known, short = {name.casefold(): shown for name, shown in measures.items()}, []
    for condition in conditions(goal):
        if (shown := known.get(condition.measure.casefold())) is None:
            short.append(f"this screen has no figure or setting called {condition.measure}")
        elif not condition.holds_for(shown):
            short.append(f"{condition.measure} {shown or 'not known'}")
    return short

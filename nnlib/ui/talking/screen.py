"""What the talk page shows: which talk, which of its screens, and what the viewer tried there."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from nnlib import talks
from nnlib.settings import Control
from nnlib.talks.built_in import LECTURE
from nnlib.talks.talk import MOST_SCREENS
from nnlib.ui import links
from nnlib.ui.desk import screen_of
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen, Work
from nnlib.ui.state import State


class TalkScreen(BaseScreen):
    WORK: ClassVar = {"tried": Work("changes", rests_on=("talk", "screen"))}
    VIEWING: ClassVar = (*BaseScreen.VIEWING, "alone")
    UNLISTED: ClassVar = ("talk", "screen")
    CAN_PIN: ClassVar = False

    talk: Annotated[str, Control("Talk")] = LECTURE  # a built-in name, or a whole talk
    screen: Annotated[int, Control("Screen", limits=(1, MOST_SCREENS))] = 1
    tried: Annotated[str, Control("Changes")] = ""  # the lesson's query, after a "?"
    alone: Annotated[bool, Control("The stage alone")] = False

    @property
    def number(self) -> int:
        return min(self.screen, len(talks.from_link(self.talk).slides))

    @property
    def slide(self) -> talks.Slide:
        return talks.from_link(self.talk).slides[self.number - 1]

    @property
    def query(self) -> str:
        """Of the lesson's screen, as the viewer now has it."""
        return self.tried[1:] if self.tried else self.slide.query

    def changes_for(self, report: Report) -> Mapping[str, Any] | None:
        if report.name == "turn" and report.ids:
            return {"screen": report.ids[0]}
        if not self.number:  # another tab has removed every screen
            return {}
        shown, _ = links.from_text(screen_of(self.slide.lesson), self.query)
        changes = shown.changes_for(report)
        return None if changes is None else _trying(shown.after(changes))


class Borrowed(State):
    """A lesson's state inside a talk. What its dialogs change goes into the talk's own."""

    def __init__(self, owner: State[TalkScreen]) -> None:
        screen = owner.screen
        super().__init__(owner.name, screen_of(screen.slide.lesson), links.parsed(screen.query))
        self._owner = owner

    def apply(self, changes: Mapping[str, Any]) -> bool:
        if applied := super().apply(changes):
            self._owner.update(**_trying(self.screen))
        else:
            self._owner.problems = self.problems
        return applied


def query_of(screen: BaseScreen) -> str:
    """A lesson's screen as a talk keeps it."""
    return links.to_text(links.to_query(screen.reset(*BaseScreen.VIEWING)))


def _trying(screen: BaseScreen) -> dict[str, Any]:
    return {"tried": f"?{query_of(screen)}", "at": screen.at}

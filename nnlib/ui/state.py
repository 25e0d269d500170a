"""What one viewer has on one page: the screen, the way back from it, and what no link holds."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from nnlib.data import drawing
from nnlib.errors import InputError
from nnlib.ui import links
from nnlib.ui.reports import Kept, Report, UndoStep
from nnlib.ui.screen import BaseScreen

Screen = TypeVar("Screen", bound=BaseScreen)
Part = TypeVar("Part")

MOST_UNDO_STEPS = 100
_KEPT_CHARACTERS = 24_000  # of undo steps, which go to the browser with every rerun


class State(Generic[Screen]):
    def __init__(self, name: str, model: type[Screen], query: Mapping[str, str]) -> None:
        self.name, self.screen = name, model()
        self.problems: list[str] = []  # shown until the next change
        self.undo_steps: list[UndoStep] = []
        self.dialog: Report | None = None  # the click whose dialog is about to open
        self.asked = 0  # how many experiments were chosen; the same one again asks anew
        self.address: dict[str, str] = {}  # the query that the browser should show
        self._parts: dict[tuple[type, str], Any] = {}
        self.arrive(query)
        self._opened_as = self.screen

    def key(self, name: str) -> str:
        """A widget key that no other page uses."""
        return f"{self.name}_{name}"

    def own(self, kind: type[Part], name: str = "") -> Part:
        """This viewer's instance of `kind`, in which a fold keeps what no link holds."""
        return self._parts.setdefault((kind, name), kind())

    def drop_parts(self) -> None:
        self._parts.clear()

    def update(self, **changes: Any) -> None:
        """Apply the viewer's own changes, or if one is bad keep everything and say why."""
        before = self.screen
        if self.apply(changes):
            changed = before.differences(self.screen)
            work = [name for name in before.WORK if name in changed]
            dropped = [name for name in before.own_work if name in work and name not in changes]
            if dropped or any(name in changes and not self._slid(before, name) for name in work):
                grounds = [ground for name in work for ground in before.WORK[name].rests_on]
                self._push(_step(before, [*changed, *grounds], dropped))

    def replace(self, **changes: Any) -> None:
        """Apply something ready-made. Undo goes past any number of these, to the viewer's own."""
        before = self.screen
        if self.apply(changes):
            self._push(*_steps_back(before, self.screen))

    def restart(self, changes: Mapping[str, Any], keep: Sequence[str] = ()) -> None:
        self.replace(**self.restarting(changes, keep))

    def restarting(self, changes: Mapping[str, Any], keep: Sequence[str]) -> dict[str, Any]:
        """The lesson's defaults for all settings but those in `keep`, and then `changes`."""
        names = (name for name in self.screen.contents() if name not in keep)
        return {**self.screen.defaults(*names), **changes}

    def arrive(self, query: Mapping[str, str]) -> None:
        """Show a link. The address stays as it came, so that Back can pass it."""
        before, model = self.screen, type(self.screen)
        self.screen, self.problems = links.from_query(model, query)
        self.problems += links.from_text(model, self.screen.pin[1:])[1]
        self.address, self.dialog = dict(query), None
        self._push(*_steps_back(before, self.screen))

    @property
    def undo_label(self) -> str:
        """Empty if there is nothing to undo."""
        if self.undo_steps:
            restores = self.undo_steps[-1].restores
            return f"Undo: restore your {restores}" if restores else "Undo"
        return "Undo" if self._drawing else ""

    def undo(self) -> None:
        if self.undo_steps:
            step = self.undo_steps.pop()
            earlier, _ = links.from_text(type(self.screen), step.link)
            names = set(step.names).intersection(earlier.contents())
            self.apply({name: getattr(earlier, name) for name in names})
        elif self._drawing:  # it came in a link, so its strokes are its only history
            self.apply({self.screen.draws_on: drawing.encode(drawing.decode(self._drawing)[:-1])})

    def receive(self, report: Report) -> None:
        """Act on what the viewer did in the browser."""
        if report.name == "undo":
            self.undo()
        elif report.name == "paused":
            self.apply({"at": report.at})
        elif report.name == "link":
            opened, problems = self.screen.opening(str(report.value))
            self.restart(opened, keep=("pin",))
            self.problems += problems
        elif (changes := self.screen.changes_for(report)) is not None:
            self.update(**changes)
        else:
            self.dialog, self.problems = report, []

    def refuse(self, message: str) -> None:
        self.problems = [message]

    def to_keep(self) -> Kept:
        """What the browser holds for this page, in case the session ends."""
        steps = self.undo_steps[-1:]
        room = _KEPT_CHARACTERS
        for step in reversed(self.undo_steps[:-1]):
            if (room := room - len(step.model_dump_json())) < 0:
                break
            steps.insert(0, step)
        return Kept(link=links.to_text(links.to_query(self.screen)), undo_steps=steps)

    def resume(self, kept: Kept) -> None:
        """Put what an earlier session left before this one's own history."""
        left, _ = links.from_text(type(self.screen), kept.link)
        self.undo_steps[:0] = [*kept.undo_steps, *_steps_back(left, self._opened_as)]

    @property
    def _drawing(self) -> str:
        return getattr(self.screen, self.screen.draws_on, "")

    def _slid(self, before: Screen, name: str) -> bool:
        """Whether a slider could have made this change, which is then no loss."""
        old, new = getattr(before, name), getattr(self.screen, name)
        return before.WORK[name].slid and len(new) == len(old)

    def apply(self, changes: Mapping[str, Any]) -> bool:
        """With no undo step. Returns whether the changes were good."""
        try:
            screen = self.screen.after(changes)
            links.check_fits(screen)
        except InputError as error:
            self.refuse(str(error))
            return False
        self.screen, self.problems, self.address = screen, [], links.to_query(screen)
        return True

    def _push(self, *steps: UndoStep) -> None:
        self.undo_steps = [*self.undo_steps, *steps][-MOST_UNDO_STEPS:]


def _step(screen: BaseScreen, names: Sequence[str], lost: Sequence[str]) -> UndoStep:
    query = {name: text for name, text in links.to_query(screen).items() if name in names}
    noun = screen.WORK[lost[0]].noun if lost else ""
    return UndoStep(link=links.to_text(query), names=sorted(set(names)), restores=noun)


def _steps_back(before: Screen, after: Screen) -> list[UndoStep]:
    """The step that brings back all of `before`, if `after` has lost some of its own work."""
    lost = [name for name in before.own_work if name in before.differences(after)]
    names = [name for name in before.contents() if name != "pin" or before.pin != after.pin]
    return [_step(before, names, lost)] if lost else []

"""One screen's stage, worked out apart from any page, so that a talk or a file can show it too."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, Generic, NamedTuple, TypeVar

from streamlit.delta_generator import DeltaGenerator

from nnlib.errors import InputError
from nnlib.stage.packing import pack
from nnlib.stage.scene import Scene, side_by_side
from nnlib.ui import pinning, staging, uploads, work
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen
from nnlib.ui.staging import Button, Dial
from nnlib.ui.state import Screen, State
from nnlib.ui.work import Done

Result = TypeVar("Result")


class Staged(NamedTuple):
    """What a lesson puts on the stage: `scene(*arguments(screen))`, and the parts around it."""

    scene: Callable[..., Scene]
    arguments: Callable[[Any], tuple]
    lead: str  # must be true at every step
    dials: Sequence[Dial] = ()
    named: Sequence[str] = ()  # the settings that the summary always has
    buttons: Sequence[Button] = ()
    without: Sequence[str] = ()  # can name "play", "step" and the whole "transport"
    dialogs: Callable[[], None] = lambda: None  # opens whatever was clicked
    answers: Callable[[], None] | None = None  # a quiz's boxes, beside the stage


class Desk(Generic[Screen]):
    def __init__(self, state: State[Screen], status: DeltaGenerator | None = None) -> None:
        self.state, self.screen, self.status = state, state.screen, status
        self.pinned = self.screen.pinned if self.screen.CAN_PIN else None

    def compute(self, function: Callable[..., Result], *arguments: Any) -> Done[Result]:
        return work.compute(function, *arguments, status=self.status)

    def packed(self, staged: Staged) -> bytes:
        """The whole run, beside the pinned screen's if there is one."""
        return self._packed(staged, self.screen, final=False)

    def preview(self, staged: Staged, report: Report) -> bytes:
        if (changes := self.screen.changes_for(report)) is None:
            raise InputError("That cannot be changed here.")
        return self._packed(staged, self.screen.after(changes), final=True)

    def figures(self, staged: Staged) -> dict[str, str]:
        """The large figures at the last step, by their labels."""
        return self.compute(_figures, staged.scene, staged.arguments(self.screen)).value

    def options(self, staged: Staged) -> dict[str, Any]:
        """The parts around the picture, as the player takes them."""
        screen, lost = self.screen, uploads.lost(self.state)
        return {
            "basis": staging.basis_of(screen, lost),
            "lead": staged.lead,
            "controls": [staging.describe(screen, dial, lost) for dial in staged.dials],
            "buttons": [button._asdict() for button in staged.buttons],
            "without": staged.without,
            "summary": staging.summary(
                screen, staged.named, [*staging.settings_of(staged.dials), *lost]
            ),
        }

    def _packed(self, staged: Staged, screen: Screen, final: bool) -> bytes:
        now = staged.arguments(screen)
        if not self.pinned:
            return self.compute(_packed, staged.scene, now, final).value
        pair = staged.arguments(self.pinned), now, pinning.titles(self.pinned, screen)
        return self.compute(_packed_pair, staged.scene, *pair, final).value


class Showing(NamedTuple):
    desk: Desk
    staged: Staged
    options: Mapping[str, Any]  # for the player, besides the desk's


def screen_of(lesson: str) -> type[BaseScreen]:
    return import_module(f"nnlib.{lesson}.view.screen").Screen


def staged_by(lesson: str, desk: Desk) -> Staged:
    return import_module(f"nnlib.{lesson}.view.staging").staged(desk)


def _figures(scene: Callable[..., Scene], arguments: tuple) -> dict[str, str]:
    readouts = scene(*arguments, final=True).acts[-1].readouts
    return {readout.label: readout.texts[-1] for readout in readouts}


def _packed(scene: Callable[..., Scene], arguments: tuple, final: bool) -> bytes:
    return pack(scene(*arguments, final=final), final=final)


def _packed_pair(
    scene: Callable[..., Scene], pinned: tuple, now: tuple, titles: tuple[str, str], final: bool
) -> bytes:
    scenes = scene(*pinned, final=final), scene(*now, final=final)
    return pack(side_by_side(*scenes, titles), final=final)

"""The frame that every lesson shares: a toolbar, the stage, and folds below."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.errors import InputError
from nnlib.experiments import Experiment
from nnlib.lessons import LESSONS
from nnlib.settings import Control
from nnlib.stage.packing import identity, pack
from nnlib.stage.scene import BLANK, Scene, side_by_side
from nnlib.ui import (
    components,
    controls,
    courier,
    failures,
    navigation,
    pinning,
    player,
    previews,
    session,
    share,
    staging,
    uploads,
    work,
)
from nnlib.ui.reports import Report
from nnlib.ui.screen import BaseScreen
from nnlib.ui.staging import Button, Dial
from nnlib.ui.state import Screen
from nnlib.ui.text import escaped
from nnlib.ui.work import Done

Result = TypeVar("Result")
_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text('utf-8')}</style>"


class Page(Generic[Screen]):
    def __init__(
        self,
        name: str,
        model: type[Screen],
        experiments: Sequence[Experiment],
        can_pin: bool = True,
    ) -> None:
        navigation.ensure_routed()
        self.state = session.open_state(name, model)
        self.screen = self.state.screen
        self.pinned = self.screen.pinned if can_pin else None
        self._experiments = {experiment.question: experiment for experiment in experiments}
        self._can_pin, self._quiz = can_pin, False
        self._scene, self._verdicts = "", 0

        self._frame = frame()
        key = "presenting" if self.screen.present else "toolbar"
        self._toolbar = self._frame.container(
            key=key, horizontal=True, vertical_alignment="center", gap="xsmall"
        )
        self._toolbar.title(next(each.title for each in LESSONS if each.path == name), anchor=False)
        self._status = self._frame.container(key="status").empty()
        with self._frame.container(key="notices", gap="xsmall"):
            self._give_notices()
        self.place = self._frame.container(key="stage", gap="xsmall")
        self._parcels = self._frame.container(key="parcels")

    def toolbar(
        self,
        groups: Mapping[str, Callable[[Any], None]],
        random: bool = True,
        toggles: Sequence[str] = (),
        quiz: bool = False,
    ) -> None:
        """`random` says whether the seed makes any difference. A `quiz` must give no answers."""
        state, screen, self._quiz = self.state, self.screen, quiz
        with self._toolbar:
            if not screen.present:
                for label, fill in groups.items():
                    self._group(label, fill)
                controls.menu(state, "Experiments", [*self._experiments], self._try, disabled=quiz)
                if self._can_pin:
                    label = "Unpin" if screen.pin else "Pin"
                    controls.button(state, label, self._pin, name="pin", help="Compare two runs.")
                if random:
                    controls.button(
                        state, "New seed", lambda: state.update(seed=state.screen.next_seed)
                    )
                controls.button(state, "Reset", lambda: state.restart({}))
            controls.setting(state, *toggles, "present")

    def compute(self, function: Callable[..., Result], *arguments: Any) -> Done[Result]:
        return work.compute(function, *arguments, status=self._status)

    def stage(
        self,
        scene: Callable[..., Scene],
        arguments: Callable[[Screen], tuple],
        lead: str,
        dials: Sequence[Dial] = (),
        named: Sequence[str] = (),
        buttons: Sequence[Button] = (),
        without: Sequence[str] = (),
    ) -> None:
        """Play `scene(*arguments(screen))`, beside the pinned screen's if there is one.

        `lead` must be true at every step. The summary always has the `named` settings. If there
        is no scene to show, the page says why and ends here. `without` can name "play", "step"
        and the whole "transport".
        """
        screen, lost, refusals = self.screen, uploads.lost(self.state), list[str]()
        dials = [*dials, *self._extra_dials(dials)]
        packed = pack(BLANK)
        with failures.explained(refusals.append):
            packed = self._packed(scene, arguments, screen, final=False)
        tried = None if refusals else self._experiment
        basis, self._scene = staging.basis_of(screen, lost), identity(packed)
        with self.place:
            player.perform(
                self.state,
                packed,
                basis=basis,
                lead=refusals[0] if refusals else lead,
                alarm=bool(refusals),
                question=tried and tried.question,
                answer=tried and tried.answer,
                asked=self.state.asked,
                controls=[staging.describe(screen, dial, lost) for dial in dials],
                buttons=[button._asdict() for button in buttons],
                without=without,
                summary=staging.summary(screen, named, [*_settings_of(dials), *lost]),
            )
            if self.pinned and (rest := pinning.unlisted(self.pinned, screen)):
                st.caption(escaped(rest))

        def preview(report: Report) -> bytes:
            if (changes := screen.changes_for(report)) is None:
                raise InputError("That cannot be changed here.")
            return self._packed(scene, arguments, screen.after(changes), final=True)

        with self._parcels:
            previews.offer(basis, preview)
        self._share()
        if refusals:
            st.stop()

    def verdict(self, text: str, alarm: bool = False, button: Button | None = None) -> None:
        """How the run ended, in the lead's place at the last step. A later one replaces it."""
        self._verdicts += 1
        viewer = session.current()
        order = 100 * viewer.runs + self._verdicts
        data = {"kind": "verdict", "scene": self._scene, "session": viewer.token, "order": order}
        said = {"text": text, "alarm": alarm, "button": button and button._asdict()}
        with self._parcels:
            components.named("parcel")(key=f"verdict_{self._verdicts}", data=data | said)

    @property
    def wants_verdict(self) -> bool:
        """An experiment has its own answer."""
        return not self._experiment

    def folds(self, folds: Mapping[str, Callable[[], None]]) -> None:
        """Tabs below the stage. Only the open one does any work."""
        if not self.screen.present:
            with self._frame.container(key="folds"):
                tabs = controls.tabs(self.state, list(folds))
            for tab, fill in zip(tabs, folds.values(), strict=True):
                if tab.open:
                    with tab, failures.explained():
                        fill()

    def _packed(
        self,
        scene: Callable[..., Scene],
        arguments: Callable[[Screen], tuple],
        screen: Screen,
        final: bool,
    ) -> bytes:
        if not self.pinned:
            return self.compute(_packed, scene, arguments(screen), final).value
        pair = arguments(self.pinned), arguments(screen), pinning.titles(self.pinned, screen)
        return self.compute(_packed_pair, scene, *pair, final).value

    def _group(self, label: str, fill: Callable[[Any], None]) -> None:
        """Folded controls, whose widgets are made only while they are open."""
        popover = st.popover(label, key=self.state.key(f"group_{label}"), on_change="rerun")
        if popover.open:
            with popover, st.container(width=320, gap="xsmall"):
                focus = '<div tabindex="-1" style="outline: none"></div>'
                components.named("focus", html=focus)(key=f"focus_{label}")
                fill(self.state)

    def _extra_dials(self, main: Sequence[Dial]) -> list[Dial]:
        """While presenting, the lecturer can bring any other setting onto the stage."""
        if not self.screen.present or self._quiz:
            return []
        offered = staging.offered(self.screen, _settings_of(main))
        chosen = tuple(name for name in self.screen.extra if name in offered)

        def choose(state: Any) -> None:
            control = Control("Also on the stage", choices=offered)
            controls.widget(state, "extra", control, chosen, lambda to: state.update(extra=to))

        with self._toolbar:
            self._group("Controls", choose)
        return staging.dials(self.screen, *chosen)

    @property
    def _experiment(self) -> Experiment | None:
        shown = self.screen.reset(*BaseScreen.VIEWING).changes()
        model, experiments = type(self.screen), self._experiments.values()
        return next((each for each in experiments if _changes(model, each) == shown), None)

    def _give_notices(self) -> None:
        state = self.state
        if state.problems:
            failures.show(" ".join(state.problems))
        if lost := [self.screen.WORK[kind] for kind in uploads.lost(state)]:
            sentences = (
                f"Your {each.noun} is not shown: links do not carry uploads, and the server "
                f"keeps them only for a while. Bring it again under **{each.uploaded_in}**."
                for each in lost
            )
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.warning(" ".join(sentences))
                controls.button(state, "Go on without", lambda: uploads.forget_lost(state))

    def _share(self) -> None:
        if (click := self.state.dialog) and click.name == "share":
            nouns = (self.screen.WORK[kind].noun for kind in uploads.in_use(self.state))
            share.dialog(self.screen.replace(at=click.at), [f"Your {noun}" for noun in nouns])
            self.state.dialog = None

    def _pin(self) -> None:
        self.state.update(pin="" if self.state.screen.pin else self.state.screen.as_pin)

    def _try(self, question: str) -> None:
        """At step 0, so that the question comes before its answer."""
        self.state.asked += 1
        self.state.restart({**_changes(type(self.screen), self._experiments[question]), "at": 0})


def frame() -> DeltaGenerator:
    """The container that holds a whole page, under the links to the others."""
    st.html(_STYLE)
    page = st.container(key="page")
    with page:
        with st.container(key="line_out"):
            courier.send()
            player.bring()
        navigation.bar()
    return page


def _settings_of(dials: Sequence[Dial]) -> list[str]:
    return [dial.name.partition(".")[0] for dial in dials]


@cache
def _changes(model: type[BaseScreen], experiment: Experiment) -> Mapping[str, Any]:
    pin = "" if experiment.beside is None else model(**experiment.beside).as_pin
    return model(**experiment.changes, pin=pin).changes()


def _packed(scene: Callable[..., Scene], arguments: tuple, final: bool) -> bytes:
    return pack(scene(*arguments, final=final), final=final)


def _packed_pair(
    scene: Callable[..., Scene], pinned: tuple, now: tuple, titles: tuple[str, str], final: bool
) -> bytes:
    scenes = scene(*pinned, final=final), scene(*now, final=final)
    return pack(side_by_side(*scenes, titles), final=final)

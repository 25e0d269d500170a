"""A lesson's page: its toolbar, its stage and the verdict on its run."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st

from nnlib import talks
from nnlib.experiments import Experiment
from nnlib.lessons import LESSONS
from nnlib.settings import Control
from nnlib.ui import components, controls, navigation, session, share, staging, uploads
from nnlib.ui.desk import Showing, Staged
from nnlib.ui.hosting import crowd
from nnlib.ui.reports import Report
from nnlib.ui.sheet import Sheet
from nnlib.ui.staging import Button, Dial
from nnlib.ui.state import Screen
from nnlib.ui.talking import building, offline
from nnlib.ui.talking.screen import query_of


class Page(Sheet[Screen]):
    def __init__(self, name: str, model: type[Screen], experiments: Sequence[Experiment]) -> None:
        super().__init__(name, model)
        self._lesson = next(each for each in LESSONS if each.path == name)
        self._experiments = {experiment.question: experiment for experiment in experiments}
        self._quiz, self._verdicts = False, 0
        self._scene: str | None = None
        self.bar.title(self._lesson.title, anchor=False)

    def toolbar(
        self,
        groups: Mapping[str, Callable[[Any], None]],
        random: bool = True,
        toggles: Sequence[str] = (),
        quiz: bool = False,
    ) -> None:
        """`random` says whether the seed makes any difference. A `quiz` must give no answers."""
        state, screen, self._quiz = self.state, self.screen, quiz
        if self.stage_only:
            return
        with self.bar:
            if not screen.present:
                for label, fill in groups.items():
                    self._group(label, fill)
                controls.menu(state, "Experiments", [*self._experiments], self._try, disabled=quiz)
                if screen.CAN_PIN:
                    label = "Unpin" if screen.pin else "Pin"
                    controls.button(state, label, self._pin, name="pin", help="Compare two runs.")
                if random:
                    controls.button(
                        state, "New seed", lambda: state.update(seed=state.screen.next_seed)
                    )
                controls.button(state, "Reset", lambda: state.restart({}))
            controls.setting(state, *toggles, "present")

    def stage(self, staged: Staged) -> None:
        """If there is no scene to show, the page says why and ends here."""
        staged = staged._replace(dials=[*staged.dials, *self._extra_dials(staged.dials)])
        tried = self._experiment
        asking = {"question": tried.question, "answer": tried.answer} if tried else {}
        shown = Showing(self, staged, {**asking, "asked": self.state.asked})
        dialogs = {
            "share": self._share,
            "add": lambda click: building.add_dialog(self._as_slide(click)),
            "file": lambda click: self._offline(shown, click),
        }
        self._scene = self.perform(shown, dialogs)
        if not self._scene:
            st.stop()

    def verdict(self, text: str, alarm: bool = False, button: Button | None = None) -> None:
        """How the run ended, in the lead's place at the last step. A later one replaces it."""
        self._verdicts += 1
        viewer = session.current()
        order = 100 * viewer.runs + self._verdicts
        data = {"kind": "verdict", "scene": self._scene, "session": viewer.token, "order": order}
        said = {"text": text, "alarm": alarm, "button": button and button._asdict()}
        with self.parcels:
            components.named("parcel")(key=f"verdict_{self._verdicts}", data=data | said)

    def unless_crowded(self, extra: Callable[[], None]) -> Callable[[], None]:
        """Work that nobody asked for is done in a crowd only for someone who is presenting."""
        return extra if self.screen.present or not crowd.here.is_large else lambda: None

    @property
    def wants_verdict(self) -> bool:
        """An experiment has its own answer."""
        return not self._experiment

    def folds(self, folds: Mapping[str, Callable[[], None]]) -> None:
        super().folds(folds)
        if self.has_folds:
            with self.frame.container(key="next"):
                navigation.onward(self._lesson)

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
        offered = staging.offered(self.screen, staging.settings_of(main))
        chosen = tuple(name for name in self.screen.extra if name in offered)

        def choose(state: Any) -> None:
            control = Control("Also on the stage", choices=offered)
            controls.widget(state, "extra", control, chosen, lambda to: state.update(extra=to))

        with self.bar:
            self._group("Controls", choose)
        return staging.dials(self.screen, *chosen)

    @property
    def _experiment(self) -> Experiment | None:
        screen, model = self.screen, type(self.screen)
        for each in () if self._quiz else self._experiments.values():
            if not screen.differences(_screen_of(model, each)):
                return each
        return None

    def _share(self, click: Report) -> None:
        nouns = [f"Your {self.screen.WORK[kind].noun}" for kind in uploads.in_use(self.state)]
        slide = self._as_slide(click)
        share.dialog(self.screen.replace(at=click.at), nouns, talks.Talk(slides=(slide,)))

    def _as_slide(self, click: Report) -> talks.Slide:
        tried = self._experiment
        title, reveal = (tried.question, tried.answer) if tried else ("", "")
        steps = (click.at,) if click.at >= 0 else ()
        return talks.Slide(self._lesson.path, query_of(self.screen), title, "", reveal, steps)

    def _offline(self, shown: Showing, click: Report) -> None:
        paused = shown._replace(options={**shown.options, "at": click.at})
        offline.dialog(self._lesson.title, self._lesson.path, [paused], 1)

    def _pin(self) -> None:
        self.state.update(pin="" if self.state.screen.pin else self.state.screen.as_pin)

    def _try(self, question: str) -> None:
        """At step 0, so that the question comes before its answer."""
        self.state.asked += 1
        tried = _screen_of(type(self.screen), self._experiments[question])
        self.state.restart({**tried.changes(), "at": 0})


@cache
def _screen_of(model: type[Screen], experiment: Experiment) -> Screen:
    pin = "" if experiment.beside is None else model(**experiment.beside).as_pin
    return model(**experiment.changes, pin=pin)

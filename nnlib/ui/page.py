"""The frame that every lesson shares: heading, sentence, controls beside the stage, folds below."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, NoReturn, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.experiments import Experiment
from nnlib.lessons import LESSONS
from nnlib.stage.packing import pack
from nnlib.stage.scene import Scene, side_by_side
from nnlib.ui import (
    controls,
    courier,
    failures,
    navigation,
    pinning,
    player,
    session,
    share,
    uploads,
    work,
)
from nnlib.ui.hosting import turns
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import Screen
from nnlib.ui.text import escaped
from nnlib.ui.work import Done

Result = TypeVar("Result")
_PAINT_SECONDS = 0.15

# Only our own keyed containers are styled, through the classes that Streamlit documents for them.
_STYLE = """<style>
.st-key-page { margin-top: -5.65rem; gap: 0.5rem; }
.st-key-page h1 { padding: 0 0 1rem; }
.st-key-pages { margin-left: -0.5rem; max-width: calc(100% - 2rem); min-height: 3.3rem; }
.st-key-pages { row-gap: 0; position: relative; z-index: 999991; }
.st-key-courier { display: none; }
.st-key-headline * { white-space: normal !important; }
.st-key-sentence { min-height: 1.6rem; }
</style>"""
_LARGE_TYPE = """<style>
.st-key-sentence p, .st-key-sliders p { font-size: 1.35rem; }
.st-key-sliders p { position: relative; top: -0.45rem; }
.st-key-sliders button p { top: 0; }
.st-key-sliders { gap: 1.6rem; padding-top: 0.8rem; }
.st-key-headline { zoom: 1.45; }
</style>"""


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

        title = next(lesson.title for lesson in LESSONS if lesson.path == name)
        self._frame = frame(self.screen.present)
        row = self._frame.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        row.title(title, anchor=False)
        self._can_pin, self._new_scene = can_pin, False
        self._buttons = row.container(
            horizontal=True, width="content", gap="xsmall", vertical_alignment="center"
        )
        notices = self._frame.container(key="sentence", gap="xsmall")
        self._line = notices.empty()
        self._stage, side = self._frame.columns([3, 1], gap="medium")
        self._headline = side.container(key="headline", horizontal=True, gap="small")
        self._groups = side.container(horizontal=True, gap="xsmall")
        self.sliders = side.container(key="sliders", gap="xxsmall")
        self._beside = side.container()
        with notices:
            self._name_lost_uploads()

    def buttons(self, random: bool = True, toggles: Sequence[str] = (), quiz: bool = False) -> None:
        """`random` says whether the seed makes any difference. A `quiz` must give no answers."""
        state, screen = self.state, self.screen
        with self._buttons:
            if not screen.present:
                controls.menu(state, "Experiments", [*self._experiments], self._try, disabled=quiz)
                if self._can_pin and screen.pin:
                    controls.button(state, "Unpin", lambda: state.update(pin=""), name="pin")
                elif self._can_pin:
                    controls.button(
                        state,
                        "Pin this run",
                        lambda: state.update(pin=state.screen.as_pin),
                        name="pin",
                    )
                if random:
                    controls.button(
                        state, "New seed", lambda: state.update(seed=state.screen.next_seed)
                    )
                controls.button(state, "Reset to the lesson", lambda: state.restart({}))
            controls.setting(state, *toggles, "present")

    def groups(self, **groups: Callable[[Any], None]) -> None:
        """Folded controls. A group's widgets are made only while it is open."""
        for label, fill in groups.items() if not self.screen.present else ():
            popover = self._groups.popover(
                label, key=self.state.key(f"group_{label}"), on_change="rerun"
            )
            if popover.open:
                with popover, st.container(width=260, gap="xsmall"):
                    fill(self.state)

    def compute(self, function: Callable[..., Result], *arguments: Any) -> Done[Result]:
        """A result that the page cannot do without."""
        with failures.explained(self._stop):
            return work.compute(function, *arguments, status=self._line)

    def stage(self, scene: Callable[..., Scene], arguments: Callable[[Screen], tuple]) -> None:
        """Play `scene(*arguments(screen))`, beside the pinned screen's if there is one."""
        if self.pinned:
            titles = pinning.titles(self.pinned, self.screen)
            compared = arguments(self.pinned), arguments(self.screen), titles
            packed = self.compute(_packed_pair, scene, *compared)
        else:
            packed = self.compute(_packed, scene, arguments(self.screen))
        viewer = session.current()
        self._new_scene, viewer.scene = viewer.scene not in (None, packed.key), packed.key
        with self._stage:
            player.perform(self.state, packed.value)
            if self.pinned and (rest := pinning.unlisted(self.pinned, self.screen)):
                st.caption(escaped(rest))
        if (click := self.state.dialog) and click.name == "share":
            nouns = (self.screen.WORK[kind].noun for kind in uploads.in_use(self.state))
            share.dialog(self.screen.replace(at=click.at), [f"Your {noun}" for noun in nouns])
            self.state.dialog = None

    def headline(self, figures: Callable[[Screen], Mapping[str, str]]) -> None:
        """The large figures, with the pinned run's own under each."""
        before = figures(self.pinned) if self.pinned else {}
        for label, figure in figures(self.screen).items():
            self._headline.metric(
                f"{label}, now" if self.pinned else label,
                figure,
                f"pinned {before[label]}" if label in before else None,
                delta_color="off",
                delta_arrow="off",
                width="content",
            )

    def note(self, text: str) -> None:
        """Small print under the large figures."""
        if not self.screen.present:
            self._headline.caption(escaped(text), width="stretch")

    @property
    def is_free_to_speak(self) -> bool:
        """Whether no bad value or experiment has the sentence's place."""
        return not self.state.problems and not self._experiment

    def say(self, sentence: str, trouble: str = "") -> DeltaGenerator:
        """What to look at. A bad value, an experiment or `trouble` with the run takes its place.

        Returns the sentence's row, for a button that goes with it.
        """
        row = self._line.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        if self.state.problems:
            row.error(escaped(" ".join(self.state.problems)))
        elif tried := self._experiment:
            row.markdown(f"**{tried.question}** {tried.answer}", width="stretch")
        else:
            text = f":orange[**{escaped(trouble)}**]" if trouble else sentence
            row.markdown(text, width="stretch")
        return row

    def beside(self, fill: Callable[[], object]) -> None:
        """A small chart under the controls."""
        if not self.screen.present:
            with self._beside:
                self._let_browser_paint()
                fill()

    def folds(self, folds: Mapping[str, Callable[[], None]]) -> None:
        """Tabs below the stage. Only the open one does any work."""
        if not self.screen.present:
            self._let_browser_paint()
            with self._frame:
                tabs = controls.tabs(self.state, list(folds))
            for tab, fill in zip(tabs, folds.values(), strict=True):
                if tab.open:
                    with tab, failures.explained():
                        fill()

    @property
    def _experiment(self) -> Experiment | None:
        shown = self.screen.reset(*BaseScreen.VIEWING).changes()
        model, experiments = type(self.screen), self._experiments.values()
        return next((each for each in experiments if _changes(model, each) == shown), None)

    def _name_lost_uploads(self) -> None:
        if lost := [self.screen.WORK[kind] for kind in uploads.lost(self.state)]:
            sentences = (
                f"Your {each.noun} is not shown: uploads do not survive a link, a reload or a long "
                f"break. Bring it again under **{each.uploaded_in}**."
                for each in lost
            )
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.warning(" ".join(sentences))
                controls.button(
                    self.state, "Go on without", lambda: uploads.forget_lost(self.state)
                )

    def _let_browser_paint(self) -> None:
        """What arrives together is drawn together, so Plotly would hold up a new stage."""
        if self._new_scene:
            turns.step_aside()
            time.sleep(_PAINT_SECONDS)

    def _stop(self, message: str) -> NoReturn:
        self._line.error(escaped(message))
        if label := self.state.undo_label:  # the stage, which has this button, cannot be shown
            with self._stage:
                controls.button(self.state, label, self.state.undo)
        st.stop()

    def _try(self, question: str) -> None:
        self.state.restart(_changes(type(self.screen), self._experiments[question]))


def frame(large: bool = False) -> DeltaGenerator:
    """The container that holds a whole page, under the links to the others."""
    st.html(_STYLE + _LARGE_TYPE if large else _STYLE)
    page = st.container(key="page")
    with page:
        courier.send()
        navigation.bar()
    return page


@cache
def _changes(model: type[BaseScreen], experiment: Experiment) -> Mapping[str, Any]:
    pin = "" if experiment.beside is None else model(**experiment.beside).as_pin
    return model(**experiment.changes, pin=pin).changes()


def _packed(scene: Callable[..., Scene], arguments: tuple) -> bytes:
    return pack(scene(*arguments))


def _packed_pair(
    scene: Callable[..., Scene], pinned: tuple, now: tuple, titles: tuple[str, str]
) -> bytes:
    return pack(side_by_side(scene(*pinned), scene(*now), titles))

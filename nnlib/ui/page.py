"""The frame that every lesson shares: heading, sentence, controls beside the stage, folds below."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, Generic, NoReturn, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.errors import InputError
from nnlib.experiments import Experiment
from nnlib.stage.packing import pack
from nnlib.stage.scene import Scene, side_by_side
from nnlib.ui import controls, navigation, player, share, turns, work
from nnlib.ui.state import Screen, Talk, open_state, pin_text
from nnlib.ui.text import escaped
from nnlib.ui.work import Done

Result = TypeVar("Result")
_PAINT_SECONDS = 0.15

# Only our own keyed containers are styled, through the classes that Streamlit documents for them.
_STYLE = """<style>
.st-key-page { margin-top: -4rem; gap: 0.6rem; }
.st-key-page h1 { padding: 0 0 1rem; }
.st-key-headline * { white-space: normal !important; }
.st-key-sentence { min-height: 1.6rem; }
@media (max-width: 768px) { .st-key-page { margin-top: -2.2rem; } }
</style>"""
_LARGE_TYPE = """<style>
.st-key-sentence p, .st-key-sliders p { font-size: 1.35rem; }
.st-key-sliders p { position: relative; top: -0.45rem; }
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
        self.state = open_state(name, model)
        self.screen = self.state.screen
        self._experiments = {experiment.question: experiment for experiment in experiments}

        title = next(lesson.title for lesson in navigation.LESSONS if lesson.path == name)
        self._frame = frame(self.screen.present)
        row = self._frame.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        row.title(title, anchor=False)
        self._can_pin, self._new_scene = can_pin, False
        self._buttons = row.container(
            horizontal=True, width="content", gap="xsmall", vertical_alignment="center"
        )
        self._line = self._frame.container(key="sentence").empty()
        self._stage, side = self._frame.columns([3, 1], gap="medium")
        self._headline = side.container(key="headline", horizontal=True)
        self._groups = side.container(horizontal=True, gap="xsmall")
        self.sliders = side.container(key="sliders", gap="xxsmall")
        self._beside = side.container()

    def buttons(self, random: bool = True, toggles: Sequence[str] = ()) -> None:
        """`random` says whether the seed makes any difference to what is on screen."""
        state, screen = self.state, self.screen
        with self._buttons:
            if not screen.present:
                key = state.key("experiment")
                st.menu_button(
                    "Experiments",
                    self._experiments,
                    key=key,
                    on_click=lambda: self._try(st.session_state[key]),
                )
                if self._can_pin:
                    st.button(
                        "Unpin" if screen.pin else "Pin this run",
                        key=state.key("pin"),
                        on_click=lambda: state.update(pin="" if screen.pin else pin_text(screen)),
                    )
                if random:
                    st.button(
                        "New seed",
                        on_click=lambda: state.update(seed=state.screen.next_seed),
                    )
                st.button("Reset to the lesson", on_click=self._restart, args=[{}])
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
        try:
            return work.compute(function, *arguments, status=self._line)
        except InputError as error:
            self._stop(str(error))

    def stage(
        self,
        scene: Callable[..., Scene],
        arguments: Callable[[Screen], tuple],
        draws_on: str = "drawing",
        picks: Mapping[str, Callable[..., None]] | None = None,
        left_behind: Sequence[str] = (),
    ) -> None:
        """Play `scene(*arguments(screen))`, beside the pinned screen's if there is one."""
        pinned = self.state.pinned if self._can_pin else None
        if pinned:
            compared = arguments(pinned), arguments(self.screen), _differences(pinned, self.screen)
            packed = self.compute(_packed_pair, scene, *compared)
        else:
            packed = self.compute(_packed, scene, arguments(self.screen))
        self._new_scene = st.session_state.get("scene", packed.key) != packed.key
        st.session_state["scene"] = packed.key
        with self._stage:
            player.perform(self.state, packed.value, draws_on, picks or {})
        if "sharing" in self.state.private:
            share.dialog(self.screen.replace(at=self.state.private.pop("sharing")), left_behind)

    def headline(self, figures: Mapping[str, str]) -> None:
        for label, figure in figures.items():
            self._headline.metric(label, figure, width="content")

    def say(self, sentence: str, trouble: str = "") -> None:
        """What to look at. A bad value, an experiment or `trouble` with the run takes its place."""
        model, shown = type(self.screen), self.state.changes()
        tried = [each for each in self._experiments.values() if _changes(model, each) == shown]
        if self.state.problems:
            self._line.error(escaped(" ".join(self.state.problems)))
        elif tried:
            self._line.markdown(f"**{tried[0].question}** {tried[0].answer}")
        else:
            self._line.markdown(f":orange[**{escaped(trouble)}**]" if trouble else sentence)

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
            tabs = self._frame.tabs(list(folds), key=self.state.key("fold"), on_change="rerun")
            for tab, fill in zip(tabs, folds.values(), strict=True):
                if tab.open:
                    with tab, plain_errors():
                        fill()

    def _let_browser_paint(self) -> None:
        """What arrives together is drawn together, so Plotly would hold up a new stage."""
        if self._new_scene:
            turns.step_aside()
            time.sleep(_PAINT_SECONDS)

    def _stop(self, message: str) -> NoReturn:
        self._line.error(escaped(message))
        st.stop()

    def _try(self, question: str) -> None:
        self._restart(_changes(type(self.screen), self._experiments[question]))

    def _restart(self, changes: Mapping[str, Any]) -> None:
        self.state.restart(changes)
        self.state.private["in_use"] = set()  # uploads are set aside, not lost


def frame(large: bool = False) -> DeltaGenerator:
    """The container that holds a whole page."""
    st.html(_STYLE + _LARGE_TYPE * large)
    return st.container(key="page")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show the library's refusal as a message, and carry on with the page."""
    try:
        yield
    except InputError as error:
        st.error(escaped(str(error)))


@cache
def _changes(model: type[Talk], experiment: Experiment) -> Mapping[str, Any]:
    pin = "" if experiment.beside is None else pin_text(model(**experiment.beside))
    return model(**experiment.changes, pin=pin).changes()


def _packed(scene: Callable[..., Scene], arguments: tuple) -> bytes:
    return pack(scene(*arguments))


def _packed_pair(
    scene: Callable[..., Scene], pinned: tuple, now: tuple, titles: tuple[str, str]
) -> bytes:
    return pack(side_by_side(scene(*pinned), scene(*now), titles))


def _differences(pinned: Screen, now: Screen) -> tuple[str, str]:
    names = [
        name
        for name in type(now).model_fields
        if name not in Talk.model_fields and getattr(pinned, name) != getattr(now, name)
    ]
    if not names:
        return "Pinned", "Now: change a setting to compare"
    named, more = (
        (names, "") if len(names) <= 2 else (names[:1], f"; {len(names) - 1} more changes")
    )
    first, second = ("; ".join(map(screen.describe, named)) + more for screen in (pinned, now))
    return f"Pinned: {first}", f"Now: {second}"

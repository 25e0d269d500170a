"""The talk page: one stage, which shows each lesson's screens in turn."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import streamlit as st

from nnlib import talks
from nnlib.errors import InputError
from nnlib.lessons import LESSONS
from nnlib.ui import components, controls, failures, links, share
from nnlib.ui.desk import Showing
from nnlib.ui.reports import Report
from nnlib.ui.sheet import Sheet
from nnlib.ui.talking import building, folds, offline, slides
from nnlib.ui.talking.screen import Borrowed, TalkScreen
from nnlib.ui.text import escaped

_OWN = "Your talk"
_EMPTY = "This talk has no screens yet. In any lesson, press Save and then Add to talk."


class TalkPage(Sheet[TalkScreen]):
    def __init__(self) -> None:
        super().__init__(talks.PATH, TalkScreen)

    def show(self) -> None:
        talk, refusals = talks.Talk("Talks"), list[str]()
        with failures.explained(refusals.append):
            talk = talks.from_link(self.screen.talk)
        self.stage_only &= bool(talk.slides)
        self._tools(talk)
        with self.place:
            if refusals:
                failures.show(refusals[0])
            elif not talk.slides:
                st.info(_EMPTY)
        if talk.slides:
            self._stage_screen(talk)
        if not self.screen.alone:
            tabs = {"Screens": folds.screens, "Files": folds.files}
            self.folds({name: partial(fill, self.state, talk) for name, fill in tabs.items()})
        if talk.slides:
            self._send_neighbours(talk)

    def _tools(self, talk: talks.Talk) -> None:
        state, screen = self.state, self.screen
        named = {talks.built_in(name).title: name for name in talks.BUILT_IN}
        named[_OWN] = ""

        def choose(title: str) -> None:
            state.update(talk=named[title] or building.own_link(), screen=1)

        with self.bar:
            st.title(escaped(talk.title), anchor=False)
            if screen.alone:
                st.container(key="alone").text("")
            elif self.stage_only:
                return
            elif not screen.present:
                controls.menu(state, "Talks", [*named], choose)
                if talk.slides:
                    lesson = next(each for each in LESSONS if each.path == screen.slide.lesson)
                    query = links.parsed(screen.query)
                    st.page_link(lesson.file, label="Open in its lesson", query_params=query)
            controls.setting(state, "present")

    def _stage_screen(self, talk: talks.Talk) -> None:
        screen = self.screen
        try:
            shown = slides.showing(screen.talk, screen.number, self.status, Borrowed(self.state))
        except InputError as error:
            shown = slides.refused(screen.talk, screen.number, self, error)
        options = {**shown.options, "fills": screen.alone, "large": screen.present or screen.alone}
        if screen.at >= 0 or screen.tried:
            options["at"] = screen.at
        dialogs = {
            "share": self._share,
            "add": lambda _: building.add_dialog(replace(screen.slide, query=screen.query)),
            "file": lambda _: self._offline(talk),
            "edit": lambda click: folds.edit_dialog(click.ids[0]),
        }
        self.perform(shown._replace(options=options), dialogs)

    def _share(self, click: Report) -> None:
        share.dialog(self.screen.replace(at=click.value), [], self.screen.talk)

    def _offline(self, talk: talks.Talk) -> None:
        def each_screen() -> Iterator[Showing]:
            slides.check_all(talk)
            for number in range(1, len(talk.slides) + 1):
                yield slides.showing(self.screen.talk, number)

        offline.dialog(talk.title, "talk", each_screen(), len(talk.slides))

    def _send_neighbours(self, talk: talks.Talk) -> None:
        """So that the clicker's next press needs no server."""
        here = self.screen.number
        for number in (each for each in (here + 1, here - 1) if 1 <= each <= len(talk.slides)):
            with self.parcels, contextlib.suppress(InputError):
                stored = offline.store(slides.showing(self.screen.talk, number), sliders=False)
                data = {"kind": f"screen {number}", **stored}
                components.named("parcel")(key=f"screen_{number}", data=data)

"""What lessons and talks share: a toolbar, the stage with its dialogs, and folds below."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib.stage.packing import identity, pack
from nnlib.stage.scene import BLANK
from nnlib.ui import (
    components,
    controls,
    courier,
    failures,
    internals,
    navigation,
    player,
    previews,
    session,
    uploads,
)
from nnlib.ui.desk import Desk, Showing
from nnlib.ui.hosting import front_page
from nnlib.ui.pinning import unlisted
from nnlib.ui.reports import Report
from nnlib.ui.state import Screen
from nnlib.ui.text import escaped

_STYLE = f"<style>{Path(__file__).with_name('page.css').read_text('utf-8')}</style>"
_BLANK = pack(BLANK)
_TOOLBAR_HEIGHT = 90  # px, on a phone


class Sheet(Desk[Screen]):
    def __init__(self, name: str, model: type[Screen]) -> None:
        navigation.ensure_routed()
        super().__init__(session.open_state(name, model))
        # The rest is below a phone's first screen, and drawing it would hold up the picture.
        self.stage_only = _phone_arrives()
        self._player_last = self.stage_only and front_page.was_made.is_set()
        self.frame = frame(with_player=not self._player_last)
        key = "presenting" if self.screen.present else "toolbar"
        self.bar = self.frame.container(
            key=key, horizontal=True, vertical_alignment="center", gap="xsmall"
        )
        self.status = self.frame.container(key="status").empty()
        with self.frame.container(key="notices", gap="xsmall"):
            self._give_notices()
        self.place = self.frame.container(key="stage", gap="xsmall")
        self.parcels = self.frame.container(key="parcels")

    @property
    def has_folds(self) -> bool:
        return not (self.screen.present or self.stage_only)

    def folds(self, folds: Mapping[str, Callable[[], None]]) -> None:
        """Tabs below the stage. Only the open one does any work."""
        if self.has_folds:
            with self.frame.container(key="folds"):
                tabs = controls.tabs(self.state, list(folds))
            for tab, fill in zip(tabs, folds.values(), strict=True):
                if tab.open:
                    with tab, failures.explained():
                        fill()

    def perform(
        self, shown: Showing, dialogs: Mapping[str, Callable[[Report], None]]
    ) -> str | None:
        """Returns the scene's identity. If there is no scene to show, the stage says why."""
        desk, staged, own = shown
        packed, refusals = _BLANK, list[str]()
        with failures.explained(refusals.append):
            packed = desk.packed(staged)
        options = {**desk.options(staged), "alarm": False, **own}
        if refusals:
            options |= {"lead": refusals[0], "alarm": True, "question": None}
        with self.place:
            player.perform(self.state, packed, **options)
            if desk.pinned and (rest := unlisted(desk.pinned, desk.screen)):
                st.caption(escaped(rest))
            if staged.answers and not refusals:
                with st.container(key="answers", gap="xxsmall"):
                    staged.answers()
        if self.stage_only:
            with self.bar:
                components.named("unseen")(key="unseen_rest", height=_TOOLBAR_HEIGHT)
        with self.parcels:
            if self._player_last:
                player.bring()
            previews.offer(options["basis"], partial(desk.preview, staged))

        if click := self.state.dialog:
            if click.name in dialogs:
                dialogs[click.name](click)
            elif not refusals:
                desk.state.dialog = click
                staged.dialogs()
            self.state.dialog = None
        return None if refusals else identity(packed)

    def _give_notices(self) -> None:
        state, viewer = self.state, session.current()
        if state.problems:
            failures.show(" ".join(state.problems))
        if viewer.news:
            st.toast(viewer.news)
            viewer.news = ""
        if lost := [self.screen.WORK[kind] for kind in uploads.lost(state)]:
            sentences = (
                f"Your {each.noun} is not shown: links do not carry uploads, and the server "
                f"keeps them only for a while. Bring it again under **{each.uploaded_in}**."
                for each in lost
            )
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.warning(" ".join(sentences))
                controls.button(state, "Go on without", lambda: uploads.forget_lost(state))


def _phone_arrives() -> bool:
    """A phone that reconnects may be showing any part of the page."""
    is_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    return is_phone and not session.current().runs and not internals.browser_has_a_page()


def frame(with_player: bool = True) -> DeltaGenerator:
    """The container that holds a whole page, under the links to the others."""
    st.html(_STYLE)
    page = st.container(key="page")
    with page:
        with st.container(key="line_out"):
            courier.send()
            if with_player:
                player.bring()
        navigation.bar()
    return page

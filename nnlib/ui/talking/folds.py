"""Below a talk's stage: its list of screens, which in the viewer's own talk can be edited."""

from dataclasses import replace
from functools import partial

import streamlit as st

from nnlib import talks
from nnlib.settings import Control
from nnlib.talks.markdown import MOST_BYTES
from nnlib.talks.talk import LONGEST_TITLE
from nnlib.ui import controls, failures, session, showing, uploads
from nnlib.ui.reports import Report
from nnlib.ui.state import State
from nnlib.ui.talking import building, slides
from nnlib.ui.talking.screen import TalkScreen
from nnlib.ui.text import escaped
from nnlib.ui.work import Done


def screens(state: State[TalkScreen], talk: talks.Talk) -> None:
    kept = session.current().own_talk
    is_own = state.screen.talk == kept.link
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if is_own:
            title = Control("Title of your talk")
            controls.widget(state, "title", title, talk.title, _rename, max_chars=LONGEST_TITLE)
            empty = partial(building.keep, talks.Talk())
            controls.button(state, "Remove all", empty, disabled=not talk.slides)
            controls.button(state, "Undo the last edit", building.undo, disabled=not kept.earlier)
        elif talk.slides:
            has_own = bool(building.own().slides)
            if has_own:
                controls.button(state, "Add these to your talk", partial(_append, state, talk))
            label = "Replace your talk with this" if has_own else "Make this your talk"
            controls.button(state, label, partial(_adopt, state, talk), name="adopt")
    rows = st.container(gap="xxsmall")
    for at, slide in enumerate(talk.slides):
        with rows.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if is_own:
                _edit_buttons(state, at, len(talk.slides))
            label = f"{at + 1}\\. {escaped(slide.title or 'Untitled')}"
            go = partial(state.update, screen=at + 1)
            shown = f"**{label}**" if at + 1 == state.screen.number else label
            controls.button(state, shown, go, name=f"go_{at}", type="tertiary")


def _edit_buttons(state: State[TalkScreen], at: int, count: int) -> None:
    def swap(first: int) -> None:
        pair = building.own().slides[first : first + 2]
        building.keep(building.own().spliced(first, first + 2, *pair[::-1]))

    def edit() -> None:
        state.dialog = Report(name="edit", ids=(at,))

    controls.button(state, "Up", partial(swap, at - 1), name=f"up_{at}", disabled=at == 0)
    controls.button(state, "Down", partial(swap, at), name=f"down_{at}", disabled=at == count - 1)
    controls.button(state, "Edit", edit, name=f"edit_{at}")
    controls.button(
        state, "Remove", lambda: building.keep(building.own().spliced(at, at + 1)), f"remove_{at}"
    )


@st.dialog("Edit this screen")
@failures.explained()
def edit_dialog(at: int) -> None:
    def save(slide: talks.Slide) -> None:
        building.keep(building.own().spliced(at, at + 1, slide))

    for slide in building.own().slides[at : at + 1]:
        building.form(slide, "Save", save)


def files(state: State[TalkScreen], talk: talks.Talk) -> None:
    def open_file(file: Done[bytes]) -> None:
        opened = talks.from_markdown(file.value)
        slides.check_all(opened)
        state.update(talk=talks.to_link(opened), screen=1)

    if talk.slides:
        showing.downloads({"talk.md": lambda: talks.to_markdown(talk)})
    label = f"Open a talk's Markdown file, of at most {MOST_BYTES // 1000} KB"
    uploads.uploader(state, "talk", label, open_file, max_upload_size=1)


def _rename(title: str) -> None:
    building.keep(replace(building.own(), title=title))


def _adopt(state: State[TalkScreen], talk: talks.Talk, screen: int = 1) -> None:
    building.keep(talk)
    state.update(talk=building.own_link(), screen=screen)


def _append(state: State[TalkScreen], talk: talks.Talk) -> None:
    own = building.own()
    _adopt(state, own.extended(*talk.slides), len(own.slides) + 1)

"""The viewer's own talk. Their browser keeps it, and the session has only a copy."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from nnlib import talks
from nnlib.talks.markdown import read_steps, steps_text
from nnlib.talks.talk import LONGEST_CAPTION, LONGEST_TITLE
from nnlib.ui import failures, session
from nnlib.ui.talking import slides

_MOST_UNDO_STEPS = 20
_GOAL_HELP = "Name a large figure or a setting: Test accuracy at least 95%; neurons at most 8"
_REVEAL_HELP = "It replaces the caption. {Test accuracy} stands for the large figure of that name."


def own() -> talks.Talk:
    return talks.from_link(own_link())


def own_link() -> str:
    return session.current().own_talk.link


def keep(talk: talks.Talk) -> None:
    link, kept = talks.to_link(talk), session.current().own_talk
    kept.earlier = [*kept.earlier, kept.link][-_MOST_UNDO_STEPS:]
    _become(link)


def undo() -> None:
    if earlier := session.current().own_talk.earlier:
        _become(earlier.pop())


def _become(link: str) -> None:
    session.current().adopt(link)
    session.current().own_talk.edits += 1


@st.dialog("Add to your talk")
@failures.explained()
def add_dialog(slide: talks.Slide) -> None:
    slides.check(slide)

    def add(written: talks.Slide) -> None:
        keep(own().extended(written))
        viewer, number = session.current(), len(own().slides)
        viewer.news = f"Added as screen {number} of your talk, in **Talks**."
        if viewer.page != talks.PATH:
            viewer.lead_to_own_talk(number)

    form(slide, "Add", add)


def form(slide: talks.Slide, action: str, accept: Callable[[talks.Slide], None]) -> None:
    """For a dialog. A refusal leaves all that was typed in place."""
    offered = slides.controls_of(slides.state_of(slide).screen)
    with st.form("slide", border=False):
        title = st.text_input("Title", slide.title, LONGEST_TITLE)
        caption = st.text_area("Caption", slide.caption, 68, LONGEST_CAPTION)
        with st.expander("Steps, controls and goal"):
            reveal = st.text_area(
                "At the last step, say", slide.reveal, 68, LONGEST_CAPTION, help=_REVEAL_HELP
            )
            steps = st.text_input("The clicker stops at steps", steps_text(slide.steps))
            limited = st.toggle("Show only the controls below", slide.controls is not None)
            controls = st.multiselect("Controls", offered, slide.controls, offered.__getitem__)
            goal = st.text_input("Goal", slide.goal, LONGEST_CAPTION, help=_GOAL_HELP)
        if st.form_submit_button(action, type="primary"):
            picked = tuple(controls) if limited or (controls and slide.controls is None) else None
            words = {"title": title, "caption": caption, "reveal": reveal, "goal": goal}
            with failures.explained():
                accept(replace(slide, **words, steps=read_steps(steps), controls=picked))
                st.rerun()

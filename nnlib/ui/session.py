"""One viewer's session: each page's state, kept in step with the address and the browser.

A session can end at any moment, so the address holds the screen and the browser holds the rest.
`bind="query-params"` cannot do this job: it stores labels, shares names between pages, and knows
nothing of settings whose widgets are folded away.
"""

import contextlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nnlib import talks
from nnlib.errors import InputError
from nnlib.ui import failures, internals, links
from nnlib.ui.reports import Kept, Report
from nnlib.ui.state import Screen, State


@dataclass
class OwnTalk:
    link: str = talks.to_link(talks.Talk())
    earlier: list[str] = field(default_factory=list)  # for Undo
    edits: int = 0  # made in this session; the browser stores the talk after each


@dataclass
class Session:
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    routed: bool = False
    runs: int = 0
    page: str | None = None  # of the last run; empty for the home page
    states: dict[str, State] = field(default_factory=dict)
    kept: dict[str, Kept] = field(default_factory=dict)  # of pages not opened in this session
    inbox: list[Report] = field(default_factory=list)
    acknowledged: int = 0  # the number of the last report taken in
    charts: set[str] = field(default_factory=set)  # the keys of those that the viewer can see
    behind: bool = False  # the viewer has acted since the last run of the whole page began
    presenting: bool = False  # lasts across pages
    own_talk: OwnTalk = field(default_factory=OwnTalk)
    news: str = ""  # for the next run to announce
    # Until the viewer changes something, the widgets that this session has made. The browser may
    # have older ones from before a reconnection, whose changes reach no callback.
    made: set[str] | None = field(default_factory=set)

    def link_to(self, page: str) -> dict[str, str]:
        """The query that shows a page as the viewer left it."""
        if page in self.states:
            query = dict(self.states[page].address)
        else:
            query = links.parsed(self.kept.get(page, Kept()).link)
        query.pop("present", None)
        return query | {"present": "1"} if self.presenting else query

    @property
    def run(self) -> str:
        """Names this run of the whole page."""
        return f"{self.token} {self.runs}"

    def take(self, reports: Sequence[Report]) -> None:
        for report in reports:
            if report.number > self.acknowledged:
                self.acknowledged, self.behind = report.number, True
                if report.name == "look":
                    self.charts |= set(report.charts or ())
                else:
                    self.charts = self.charts if report.charts is None else set(report.charts)
                    self.inbox.append(report)

    def deliver(self) -> None:
        """Pass on each report, and all that was kept, whose page has been opened."""
        waiting, self.inbox = self.inbox, []
        for report in waiting:
            if report.name == "resume":
                self.kept |= report.pages
            elif report.name == "own_talk":
                with contextlib.suppress(InputError):  # damaged storage holds no talk
                    talks.from_link(str(report.value))
                    self._follow(str(report.value))
            elif report.page in self.states:
                state = self.states[report.page]
                with failures.explained(state.refuse):
                    state.receive(report)
                self.made = None
            else:
                self.inbox.append(report)
        for page in self.kept.keys() & self.states.keys():
            self.states[page].resume(self.kept.pop(page))

    def adopt(self, link: str) -> None:
        """Make this the viewer's own talk. The talk page follows, if it was showing theirs."""
        state = self.states.get(talks.PATH)
        if state and state.screen.talk == self.own_talk.link != link:
            state.update(talk=link)
        self.own_talk.link = link

    def _follow(self, link: str) -> None:
        """Another tab's edit is then the last one, and Undo must not go past it."""
        if self.own_talk.earlier and link != self.own_talk.link:
            self.own_talk.earlier.append(self.own_talk.link)
        self.adopt(link)

    def lead_to_own_talk(self, screen: int) -> None:
        """Make the link to the talk page open this screen of it."""
        if state := self.states.get(talks.PATH):
            state.update(talk=self.own_talk.link, screen=screen)
        else:
            left = self.kept.get(talks.PATH, Kept())
            link = links.to_text({"talk": self.own_talk.link, "screen": str(screen)})
            self.kept[talks.PATH] = Kept(link=link, undo_steps=left.undo_steps)

    def may_have_missed(self, key: str) -> bool:
        """Whether a change to this widget would have reached no callback."""
        if self.made is None or key in self.made:
            return False
        self.made.add(key)
        return True


def current() -> Session:
    return st.session_state.get("session") or st.session_state.setdefault("session", Session())


def end(stored: Any) -> None:
    """Let go of the uploads in the `st.session_state` of a viewer who has gone for good."""
    if "session" in stored:
        for state in stored["session"].states.values():
            state.drop_parts()


def open_home() -> None:
    session = current()
    session.page, session.made = "", None
    session.deliver()


def open_state(name: str, model: type[Screen]) -> State[Screen]:
    """The page's state, after any link that the viewer has followed and anything they have done."""
    session = current()
    query = {key: st.query_params[key] for key in st.query_params if key in model.model_fields}
    if name not in session.states:
        session.states[name] = State(name, model, query)
    elif internals.came_by_history():
        session.states[name].arrive(query)
        session.made = None
    elif session.page != name and session.states[name].screen.present != session.presenting:
        session.states[name].update(present=session.presenting, at=session.states[name].screen.at)
    # Any other query is no news, and may be wrong: a quick second action carries the address from
    # before the first, which can even be another page's.
    if session.page != name:
        session.charts = set()
        session.made = session.made if session.page is None else None
    state, session.page = session.states[name], name
    session.deliver()
    session.presenting = state.screen.present
    if state.address | {"at": ""} != query | {"at": ""}:  # the browser keeps the paused step itself
        st.query_params.from_dict(state.address)
    return state

"""A viewer's own table: how they want it read, and the reading that is on screen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlib import data
from nnlib.data.survey import Choices, Outline, Survey
from nnlib.errors import InputError
from nnlib.settings import Control
from nnlib.ui import controls, session, table_files, uploads, work
from nnlib.ui.hosting.room import Held, Keep
from nnlib.ui.screen import BaseScreen
from nnlib.ui.state import State
from nnlib.ui.table_files import File, Unopened

Result = TypeVar("Result")


@dataclass(eq=False)
class Draft:
    """The last table that the viewer brought, and how they want it read."""

    file: Held[File] | None = None
    choices: Choices = Choices()  # noqa: RUF009 (a tuple)
    survey: Held[Survey] | None = None
    surveyed: Choices | None = None  # the choices that it answers
    accepted: bool = False  # whether it has been on screen
    shown: str = ""  # the table that was on screen when the fold last looked
    refusal: str = ""  # of a later file or choice, which left this one in place

    def become(self, other: "Draft | None", refusal: str = "") -> None:
        vars(self).update(vars(replace(other or Draft(), shown=self.shown, refusal=refusal)))

    def read(self, needs: "Needs", status: Any = None) -> Survey:
        """The file is read only when a choice has changed, even if it was refused."""
        assert self.file
        if not self.survey or self.surveyed != self.choices:
            self.survey = table_files.surveyed(self.file.value, self.choices, needs.curve, status)
            self.surveyed, self.accepted = self.choices, False
        return self.survey.value

    def keeps(self) -> list[Keep]:
        """The fold shows it even while it is set aside, so it never gives way."""
        return [Keep(0, [held.key for held in (self.file, self.survey) if held], None)]

    def doubts(self, outline: Outline) -> bool:
        """Whether the label is still only a guess."""
        return not outline.settled and outline.label != self.choices.label


class _Upload(NamedTuple):
    dataset: data.Dataset
    outline: Outline
    file: File
    draft: Draft  # that read it


class Needs(NamedTuple):
    """How a lesson takes a table."""

    check: Callable[[data.Dataset], object]  # raises `InputError` for one that it cannot take
    curve: bool = False  # it always predicts a number, from one column
    suit: Callable[[Any, data.Dataset], Mapping[str, Any]] = lambda screen, dataset: {}


def dataset(state: State, screen: BaseScreen | None = None) -> data.Dataset | None:
    upload = uploads.current(state, "table", screen)
    return upload and upload.dataset


def table(state: State, screen: BaseScreen | None = None) -> work.Done[Unopened] | None:
    """All the cells behind the dataset. The session keeps only their file."""
    if not (upload := uploads.current(state, "table", screen)):
        return None
    file, hints = upload.file, upload.draft.choices.hints
    return work.Done(Unopened(file, hints, upload.outline.names), (file.digest, hints), file.bulk)


def draft_in_use(state: State) -> Draft | None:
    upload = uploads.current(state, "table")
    return upload and upload.draft


def in_turn(build: Callable[[], Result]) -> Callable[[], Result]:
    """`build`, for a thread with no page. Beside a large table it queues with other such work."""
    viewer = session.current()
    state = viewer.states.get(viewer.page or "")
    has_table = state and "table" in state.screen.WORK
    bulk = work.bulk_of([dataset(state), table(state)] if state and has_table else [])

    def queue_and_build() -> Result:
        built: list[Result] = []
        work.unseen(lambda: built.append(build()), bulk)
        return built.pop()

    return queue_and_build


def switch(state: State, suit: Callable[[Any, data.Dataset], Mapping[str, Any]]) -> None:
    uploads.switch(
        state, "table", "Use your table", lambda upload: suit(state.screen, upload.dataset)
    )


def question(state: State, needs: Needs, place: DeltaGenerator) -> None:
    """Above the stage, for as long as the label is only a guess."""
    upload, screen = uploads.current(state, "table"), state.screen
    if not upload or not upload.draft.doubts(upload.outline) or screen.present or screen.model:
        return
    guess = upload.outline.label

    def answer(label: str) -> None:
        if not (in_use := draft_in_use(state)):  # looked up, or this would keep a removed table
            return
        draft = replace(in_use, choices=in_use.choices._replace(label=label))
        if label == guess:
            draft.surveyed = draft.choices
        else:
            draft.choices = draft.choices._replace(regression=None)
        if refusal := refusal_of(state, draft.read(needs), needs):
            raise InputError(refusal)
        put_on_screen(state, draft, needs)
        state.own(Draft).become(draft)

    columns = {name: name for name in upload.outline.labels}
    asked = Control("Which column should be predicted?", choices=columns)
    with place.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{asked.label}**", width="content")
        controls.widget(
            state, "table_guess", asked, guess, answer, label_visibility="collapsed", width=200
        )
        controls.button(state, "That one", lambda: answer(guess), type="primary")


def has_own_split(state: State) -> bool:
    """Whether the table on screen says for itself which rows are the test."""
    return (table := dataset(state)) is not None and table.split is not None


def refusal_of(state: State, survey: Survey, needs: Needs, status: Any = None) -> str:
    """Why this lesson cannot take the table; empty if it can."""
    if not survey.account:
        return survey.refusal
    check = work.Done(needs.check, state.name)
    return work.compute(_refusal, check, survey.account.dataset, status=status).value


def put_on_screen(state: State, draft: Draft, needs: Needs) -> None:
    assert draft.file and draft.survey
    _, outline, account, *_ = draft.survey.value
    assert outline and account
    draft.accepted, read = True, account.dataset
    upload = _Upload(read, outline, draft.file.value, replace(draft))
    changes = needs.suit(state.screen, read)
    uploads.keep(state, "table", upload, read.fingerprint, (draft.file, draft.survey), changes)


def _refusal(check: Callable[[data.Dataset], object], dataset: data.Dataset) -> str:
    try:
        check(dataset)
    except InputError as error:
        return str(error)
    return ""

"""The fold in which a viewer brings a table, sees how it was read, and corrects that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from nnlib.data.survey import Choices, Outline, Survey
from nnlib.settings import Control
from nnlib.ui import controls, failures, own_data, session, showing, table_files, uploads, work
from nnlib.ui.hosting import room
from nnlib.ui.own_data import Draft, Needs
from nnlib.ui.state import State
from nnlib.ui.text import escaped

_HEADER = {"Guess": None, "Names": True, "Data": False}
_DECIMAL = {"Guess": None, "Point": ".", "Comma": ","}
_REGRESSION = {"Guess": None, "Classes": False, "A number": True}
_UNCHANGED = "The data on the page is unchanged."


@dataclass
class _Box:
    """The text that was pasted, which Streamlit keeps too."""

    held: room.Held | None = None


def fold(state: State, needs: Needs) -> None:
    draft, in_use = state.own(Draft), own_data.draft_in_use(state)
    if draft.shown != state.screen.table and in_use:
        draft.become(in_use)  # Undo or Back has brought another reading
    draft.shown = state.screen.table
    room.shared.watch(draft)
    _sources(state, draft)
    if draft.refusal:
        failures.show(f"{draft.refusal} {_UNCHANGED}")
    if draft.file is None:
        return
    status, notes = st.empty(), st.container()
    survey = _read(draft, in_use, needs, status)
    outline, account = survey.outline, survey.account
    question, pickers = st.container(horizontal=True), st.container()
    if outline:
        with question:
            _label(state, draft, outline, needs)
        if not needs.curve:
            with pickers:
                _features(state, draft, outline)
    with st.container(horizontal=True):
        _form(state, draft, survey)
    refusal = own_data.refusal_of(state, survey, needs, status)
    if refusal or not (outline and account):
        with notes:
            failures.show(f"{refusal} {_UNCHANGED}")
            if in_use and in_use.file != draft.file:
                controls.button(state, "Back to the table in use", lambda: draft.become(in_use))
        return

    def use(wanted: bool = True) -> None:
        if wanted:
            own_data.put_on_screen(state, draft, needs)
        else:
            state.update(table="")

    if not draft.accepted:
        draft.accepted = True
        controls.catch_up(controls.callback(state, use))
    if draft.doubts(outline):
        guess = f"“{outline.label}” is a guess."
        notes.info(escaped(f"Which column is the label, to be predicted? {guess}"))
    if account.warning:
        notes.warning(escaped(account.warning))
    with st.container(horizontal=True):
        on_screen = state.screen.table == uploads.name_of(account.dataset.fingerprint)
        controls.widget(state, "this_table", Control("Use this table"), on_screen, use)
        if account.merged or not draft.choices.merge_spellings:
            _toggle(state, draft, "merge_spellings", "Merge similar spellings")
        if outline.has_split:
            _toggle(state, draft, "keep_split", "Keep the file's training and test rows")
    st.text(account.summary)
    rows = [[*map(escaped, row)] for row in account.columns]
    # Not a data grid, whose own CSV download would let a label become a formula.
    showing.table(st.container(), ["Column", "Used as", "First values"], rows)


def _sources(state: State, draft: Draft) -> None:
    key = state.key(f"table_text_{session.current().token}")  # a new session has not read it

    def start(file: work.Done[bytes], encoding: str | None = None) -> None:
        draft.become(Draft(table_files.stored(file), Choices(encoding=encoding)))

    def receive_text() -> None:
        box, text = state.own(_Box), st.session_state[key]
        box.held = None
        with failures.explained(partial(setattr, draft, "refusal")):
            if text:
                box.held = room.shared.hold(None, object(), 2 * len(text))
                start(work.given(text.encode(errors="replace")), "utf-8-sig")

    def remove() -> None:
        in_use = own_data.draft_in_use(state)
        if in_use and in_use.file == draft.file:
            state.update(table="")
            in_use = None
        draft.become(in_use)

    upload, paste = st.columns(2)
    with upload:
        uploads.uploader(state, "table", "Upload a table: CSV, TSV, spaced text or xlsx", start)
        if draft.file:
            uploads.remover(state, "table", uploads.name_of(draft.file.key), remove)
    paste.text_area(
        "Or paste one", key=key, height=68, on_change=receive_text, persist_state="session"
    )


def _read(draft: Draft, in_use: Draft | None, needs: Needs, status: Any) -> Survey:
    """A choice with no room, or a file that nothing could mend, gives way to what was there."""
    try:
        survey = draft.read(needs, status)
    except room.Full as full:
        if draft.surveyed:
            draft.choices, draft.refusal = draft.surveyed, str(full)
        else:
            draft.become(in_use, str(full))
        st.rerun()
    hopeless = not survey.outline and not survey.asks and len(survey.sheets) < 2
    if hopeless and in_use and in_use.file != draft.file:
        draft.become(in_use, survey.refusal)
        st.rerun()
    return survey


def _form(state: State, draft: Draft, survey: Survey) -> None:
    """The options that say where and how the table is written."""
    from nnlib.data.cells import ENCODINGS

    choices, found = draft.choices, survey.outline or draft.choices
    if len(survey.sheets) > 1:
        sheets = _named(survey.sheets) if found.sheet else {"Guess": None, **_named(survey.sheets)}
        _choose(state, draft, "sheet", "Sheet", sheets, found.sheet or None)
    if survey.asks == "encoding" or found.encoding in ENCODINGS:
        alphabets = {alphabet: code for code, alphabet in ENCODINGS.items()}
        known = found.encoding if found.encoding in ENCODINGS else None
        options = alphabets if known else {"Choose": None, **alphabets}
        _choose(state, draft, "encoding", "Encoding", options, known)
    _choose(state, draft, "header", "First line", _HEADER, choices.header)
    _choose(state, draft, "decimal", "Decimal mark", _DECIMAL, choices.decimal)


def _label(state: State, draft: Draft, outline: Outline, needs: Needs) -> None:
    """What to predict, and for a curve from which one column."""
    label = outline.label
    _choose(state, draft, "label", "Label", _named([*outline.labels, label]), label)
    if needs.curve:
        for chosen in outline.features:
            others = {name: ((name, True),) for name in (*outline.numeric, chosen) if name != label}
            _choose(state, draft, "picked", "Input", others, others[chosen])
    elif label in outline.numeric:
        _choose(state, draft, "regression", "Predict", _REGRESSION, draft.choices.regression)


def _named(names: list[str]) -> dict[str, str]:
    return {name: name for name in names}


def _choose(
    state: State, draft: Draft, name: str, label: str, options: Mapping[str, Any], value: Any
) -> None:
    """`options` has the value that each word stands for."""
    control = Control(label, choices=_named([*options]))
    word = next(word for word in options if options[word] == value)

    def apply(word: str) -> None:
        _change(draft, name, options[word])

    controls.widget(state, f"table_{name}", control, word, apply, width=168)


def _toggle(state: State, draft: Draft, name: str, label: str) -> None:
    value, apply = getattr(draft.choices, name), partial(_change, draft, name)
    controls.widget(state, f"table_{name}", Control(label), value, apply)


def _change(draft: Draft, name: str, value: Any) -> None:
    choices = Choices() if name == "sheet" else draft.choices
    if name == "label":
        choices = choices._replace(regression=None)
    draft.choices, draft.refusal = choices._replace(**{name: value}), ""


def _features(state: State, draft: Draft, outline: Outline) -> None:
    """The features, and those of them whose numbers are only codes."""
    features = outline.features

    def pick(chosen: tuple[str, ...]) -> None:
        changes = {name: name in chosen for name in (*features, *chosen)}
        changes = {name: on for name, on in changes.items() if on != (name in features)}
        earlier = {name: on for name, on in draft.choices.picked if name not in changes}
        _change(draft, "picked", tuple((earlier | changes).items()))

    others = [name for name in outline.names if name != outline.label]
    _several(
        state, "features", "Features (the picture shows the first two)", others, features, pick
    )
    numeric = [name for name in features if name in outline.numeric]
    codes = [name for name in numeric if name in draft.choices.codes]
    if numeric:
        title = "Numbers that are only codes for categories"
        _several(state, "codes", title, numeric, codes, partial(_change, draft, "codes"))


def _several(
    state: State, name: str, label: str, options: list[str], chosen: list[str], apply: Callable
) -> None:
    key = state.key(f"table_{name}")
    st.session_state[key] = chosen
    run = controls.callback(state, lambda: apply(tuple(st.session_state[key])))
    st.multiselect(label, options, key=key, on_change=run, placeholder="None", wrap=True)

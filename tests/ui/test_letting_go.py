"""Streamlit keeps every callback until its session ends, and what one holds is in no budget."""

import gc
from importlib import import_module

import pytest

from nnlib.data import Dataset
from nnlib.lessons import LESSONS
from nnlib.ui import uploads, work
from nnlib.ui.hosting import memory
from tests.browser.files import table, two_columns
from tests.screens import opened

TABLES = {"perceptron": table, "descent": two_columns, "classifier": table}


def alive(page):
    """How many runs and uploaded datasets there are, besides those in the cache."""
    work.forget()
    memory.collect()
    gc.unfreeze()
    run = getattr(import_module(f"nnlib.{page}"), "Run", None)
    return sum(
        type(each) is run or (type(each) is Dataset and each.from_table)
        for each in gc.get_objects()
    )


@pytest.mark.parametrize("page", [lesson.path for lesson in LESSONS])
def test_a_closed_fold_holds_no_run_and_no_table(page):
    others = alive(page)
    app = opened(page, {"steps": "200"}, "Your data" if page in TABLES else None)
    if page in TABLES:
        app.file_uploader[0].upload("mine.csv", TABLES[page](60, 1)).run()
        assert alive(page) > others
    state = app.session_state["session"].states[page]
    for fold in [tab.label for tab in app.tabs]:
        state.update(tab=fold.lower().replace(" ", "_"))
        assert not app.run().exception
    if page in TABLES:
        state.update(tab="your_data")
        next(each for each in app.run().button if each.label.startswith("Remove")).click().run()
        state.own(uploads.Shelf, "table").by_name.clear()  # as when others need the room
    state.update(tab="code")
    assert not app.run().exception and alive(page) <= others

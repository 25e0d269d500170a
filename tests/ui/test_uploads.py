"""What a viewer's table costs the server, and what happens when it has no room."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from nnlib.data import tables
from nnlib.ui import work
from nnlib.ui.hosting import room
from tests.screens import figures_of, opened


def table(seed, rows=400):
    digits = np.random.default_rng(seed).integers(0, 1_000, (rows, 4))
    lines = (f"{a},{b},{c or ''},{'xyz'[d % 3]},{int(a > b)}" for a, b, c, d in digits)
    return "\n".join(["a,b,c,d,label", *lines]).encode()


def upload(app, contents):
    app.file_uploader[0].set_value(("mine.csv", contents, "text/csv")).run()
    assert not app.exception
    return " ".join(error.value.replace("\\", "") for error in app.error)


def screen(app, lesson="perceptron"):
    return app.session_state["session"].states[lesson].screen


@pytest.fixture
def readings(monkeypatch):
    done, read = [], tables.read_grid
    monkeypatch.setattr(tables, "read_grid", lambda *given: done.append(1) or read(*given))
    return done


@pytest.mark.parametrize(
    ("lesson", "folds"),
    [
        ("perceptron", ["", "edit", "random_orders", "take_home", "code", "your_data"]),
        ("classifier", ["", "inspect", "luck", "take_home", "code", "your_data"]),
    ],
)
def test_a_table_is_read_once_whatever_the_cache_holds(lesson, folds, readings):
    app = opened(lesson, {"steps": "100"}, "Your data")
    assert not upload(app, table(len(lesson) + len(folds[1])))
    figures = figures_of(app)
    for fold in folds:
        work.forget()
        app.session_state["session"].states[lesson].update(tab=fold)
        app.run()
        assert not app.exception and not app.error and figures_of(app) == figures
    assert screen(app, lesson).table and len(readings) == 1


def test_a_refused_file_is_read_once(readings):
    app = opened("perceptron", {}, "Your data")
    assert "more than 100,000 rows" in upload(app, b"1\n" * 200_000)
    work.forget()
    assert "more than 100,000 rows" in app.run().error[0].value.replace("\\", "")
    assert len(readings) == 1


def test_a_full_server_says_so_loses_nothing_and_has_room_after_a_removal(monkeypatch):
    monkeypatch.setattr(room, "shared", room.Room(450_000))
    ann, bob = (opened("perceptron", {}, "Your data") for _ in range(2))
    assert not upload(ann, table(1, 6_000)) and not upload(bob, table(2))
    hers, his = screen(ann).table, screen(bob).table
    assert "The server is full" in upload(bob, table(3, 6_000))
    assert (screen(ann.run()).table, screen(bob).table) == (hers, his) and not ann.warning
    assert "Read 400 rows" in bob.text[0].value

    ann.button("perceptron_table_remove").click().run()
    assert not upload(bob, table(3, 6_000)) and "Read 6,000 rows" in bob.text[0].value


def test_a_table_that_was_set_aside_is_not_taken_in_vain(monkeypatch):
    monkeypatch.setattr(room, "shared", room.Room(450_000))
    ann, bob = (opened("perceptron", {}, "Your data") for _ in range(2))
    assert not upload(ann, table(5, 6_000))
    hers, state = screen(ann).table, ann.session_state["session"].states["perceptron"]
    state.update(table="")
    ann.run()
    assert "The server is full" in upload(bob, table(6, 6_000))
    state.update(table=hers)
    assert not ann.run().warning and screen(ann).table == hers


def test_a_busy_server_refuses_a_large_file_unread_and_takes_a_small_one(monkeypatch, readings):
    monkeypatch.setattr(room.shared, "resident", lambda: room.BUSY_BYTES + 1)
    app = opened("perceptron", {}, "Your data")
    assert not upload(app, table(4))
    small = screen(app).table
    assert "no room for a file this large" in upload(app, b"1000000,2000000,3000000\n" * 90_000)
    assert screen(app).table == small and len(readings) == 1


def test_a_quick_second_run_that_names_a_taken_file_changes_nothing():
    def page():
        from unittest.mock import patch

        import streamlit as st
        from streamlit.runtime.uploaded_file_manager import DeletedFile

        from nnlib.car.view.screen import Screen
        from nnlib.ui import uploads
        from nnlib.ui.state import State

        def changed(label, key, on_change):
            st.session_state[key] = DeletedFile("taken")
            on_change()
            st.text("changed")

        with patch.object(st, "file_uploader", changed):
            uploads.uploader(State("car", Screen, {}), "brain", "File", st.text)

    app = AppTest.from_function(page, default_timeout=60).run()
    assert [text.value for text in app.text] == ["changed"] and not app.error and not app.exception


def test_streamlit_keeps_no_copy_of_a_file_that_was_taken():
    def page():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from nnlib.ui import internals

        if file := st.file_uploader("File"):
            taken, files = internals.taken_from_streamlit(file), get_script_run_ctx()
            st.text(f"{taken} {file.getvalue()} {files.uploaded_file_mgr.get_stats()}")

    app = AppTest.from_function(page, default_timeout=60).run()
    upload(app, b"1,2")
    assert app.text[0].value == "b'1,2' b'' {}"


@pytest.mark.parametrize(("fetching", "kept"), [(0, "bbbb cccc"), (3_600, "aaaa bbbb cccc")])
def test_old_downloads_make_way_once_they_could_be_fetched(monkeypatch, fetching, kept):
    def page():
        import streamlit as st
        from streamlit import runtime

        from nnlib.ui import internals

        for name in "abc":
            internals.held_for_viewer(name, lambda name=name: 4 * name)()
        files = runtime.get_instance().media_file_mgr._storage._files_by_id.values()
        st.text(" ".join(file.content.decode() for file in files if file.content))

    monkeypatch.setattr("nnlib.ui.internals.DOWNLOAD_BYTES", 8)
    monkeypatch.setattr("nnlib.ui.internals.FETCHING_SECONDS", fetching)
    monkeypatch.setattr("nnlib.ui.internals._downloads", [])
    assert AppTest.from_function(page, default_timeout=60).run().text[0].value == kept

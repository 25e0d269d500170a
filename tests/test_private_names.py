"""Every private or undocumented name of another library that the source uses, and why.

Each entry names the test that checks it, so that an upgrade which moves one fails here first.
"""

import ast
import asyncio
import ctypes
import errno
import io
import re
import subprocess
import sys
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from numba.core.errors import NumbaError
from streamlit.components.v2.presentation import make_bidi_component_presenter
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.session_manager import SessionInfo
from streamlit.runtime.state import SessionState
from streamlit.runtime.state.common import WidgetMetadata
from streamlit.testing.v1 import AppTest

from nnlib import perceptron
from nnlib.car.view.screen import Screen
from nnlib.charts import figures
from nnlib.engine import weights_file
from nnlib.engine.compiler import kernel
from nnlib.engine.simd.vectors import block, load, total
from nnlib.ui import session
from nnlib.ui.hosting import crowd, memory, tidying, tuning
from nnlib.ui.state import State
from tests.loops import run_apart

ROOT = Path(__file__).parents[1]
SOURCE = "app.py", "serve.py", "pages/*.py", "nnlib/**/*.py", "benchmarks/*.py"
PRIVATE = re.compile(r"_[A-Za-z]\w*")
NAME = re.compile(r"[\w.]+( \w*)?")  # in a string, perhaps after its module
DOCUMENTED = {"_asdict", "_fields", "_replace"}  # a named tuple's
UNDOCUMENTED = re.compile(
    r"numba\.(core|np|cpython)\.\w+|streamlit\.(runtime|web|proto|elements|delta_generator)\b"
)
LISTED = set()


def needs(*files, names):
    """Lists `names` for these files. The test's docstring says why no public name serves."""
    LISTED.update((file, name) for file in files for name in names.split())
    return lambda test: test


@needs("nnlib/engine/compiler.py", names="_cache numba.core.caching")
def test_a_kernel_takes_our_disk_cache(monkeypatch):
    """Numba's own fails on a full disk, and misses edits to other files (see test_compiler.py)."""
    tried = []

    def full_disk(*arguments):
        tried.append(arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.core.caching.FunctionCache.save_overload", full_disk)
    assert kernel(lambda x: x + 1)(1) == 2 and len(tried) == 1


@needs("nnlib/engine/compiler.py", names="_nrt")
def test_a_kernel_has_no_runtime():
    """No other flag stops compiled code from counting references to every array that it passes."""
    with pytest.raises((NumbaError, RuntimeError), match="NRT"):
        kernel(lambda: np.zeros(3))()


@needs(
    *(f"nnlib/engine/simd/{file}.py" for file in ("products", "unrolling", "vectors")),
    names="numba.core.cgutils",
)
def test_intrinsics_reach_an_arrays_memory():
    """Numba's guide to extensions uses these helpers, but its public modules do not offer them."""
    second_row = kernel(lambda numbers: total(load(block(numbers, 3, 2, 16), 1, 0)))
    assert second_row(np.arange(40, dtype=np.float32)) == sum(range(19, 35))


@needs("nnlib/charts/figures.py", names="_validate")
def test_plotly_leaves_a_figure_unchecked():
    """Checking triples the time to build a chart, and Streamlit checks plain dictionaries too."""
    chart = figures.figure("A", [{"mode": "unheard of"}], figures.axis("x"), figures.axis("y"))
    assert chart.to_dict()["data"][0]["mode"] == "unheard of" and chart.layout.meta == "A"


@needs("nnlib/engine/unpickling.py", names="_utils _codecs")
@needs(
    "nnlib/engine/torch_format.py",
    names="_utils _rebuild_tensor _rebuild_tensor_v2 "
    "_rebuild_parameter _rebuild_parameter_with_state",
)
def test_pytorchs_files_still_use_these_words():
    """They are part of the file format. They are compared as text, and never imported."""
    file = io.BytesIO()
    torch.save({"weight": torch.nn.Parameter(torch.tensor([[2.0, 3]]))}, file)
    assert weights_file.read(file.getvalue())["weight"].values().tolist() == [[2, 3]]


@needs(
    "nnlib/ui/hosting/tidying.py",
    names="streamlit.runtime _get_async_objs _session_mgr _session_storage _cache",
)
def test_a_session_that_has_timed_out_is_let_go(monkeypatch):
    """Streamlit drops such sessions, and their uploads, only when a later one disconnects."""

    class Ended:
        id = "ended"

        def __init__(self, state):
            self.session_state, self.cycle = (
                {"session": session.Session(states={"car": state})},
                self,
            )

    class Upload:
        pass

    async def serve():
        storage, forgotten = MemorySessionStorage(), []
        files = MemoryMediaFileStorage("/media"), MemoryUploadedFileManager("/upload")
        monkeypatch.setattr(Runtime, "_instance", None)
        server = Runtime(RuntimeConfig("app.py", *files, session_storage=storage))
        await server.start()
        assert server._get_async_objs().eventloop is asyncio.get_running_loop()
        assert isinstance(AppSession.session_state, property)
        now = [0]
        storage._cache = type(storage._cache)(9, 5, timer=lambda: now[0])
        monkeypatch.setattr(crowd, "here", crowd.Crowd(lambda: now[0]))
        storage.save(SessionInfo(None, ended := Ended(state := State("car", Screen, {}))))
        ended, upload = weakref.ref(ended), weakref.ref(state.own(Upload))
        tidier = tidying.Tidier(server, lambda: forgotten.append(True), session.end)
        monkeypatch.setattr(memory, "resident", lambda: 0)
        memory.settle()

        def after(seconds):
            now[0] = seconds
            tidier.tidy()
            return bool(upload()), bool(ended()), len(forgotten)

        assert after(1) == (True, True, 0)
        assert after(6) == (False, True, 0)  # a collection would stall those who are still busy
        assert after(tidying.LULL) == (False, False, 0)
        assert after(tidying.QUIET) == after(2 * tidying.QUIET) == (False, False, 1)
        server.stop()
        await server.stopped

    run_apart(serve())


@needs(
    "nnlib/ui/hosting/tuning.py",
    names="streamlit.runtime streamlit.web _websocket _session_mgr _enqueue_forward_msg",
)
def test_the_send_loop_is_shown_only_sessions_with_news(monkeypatch):
    """Streamlit's loop has no other hook. test_serving.py reaches the server by `_websocket`."""
    sessions = {name: SimpleNamespace(id=name) for name in "abc"}
    active = {name: SimpleNamespace(session=sessions[name]) for name in "ab"}
    manager = SimpleNamespace(
        list_active_sessions=active.values, get_active_session_info=active.get, other=1
    )
    queued = []
    monkeypatch.setattr(AppSession, "_enqueue_forward_msg", lambda _, each: queued.append(each))
    shown = tuning.SessionsWithNews(manager)
    assert len(shown.list_active_sessions()) == 2 and shown.list_active_sessions() == []
    for name in "bbc":
        AppSession._enqueue_forward_msg(sessions[name], name)
    assert shown.list_active_sessions() == [active["b"]] and queued == [*"bbc"] and shown.other


@needs("nnlib/ui/hosting/tuning.py", names="_new_widget_state")
@pytest.mark.parametrize("events", [None, [], [{"event": "reports", "value": [1]}, {"event": "a"}]])
def test_a_components_events_read_as_streamlit_presents_them(events):
    """Nothing public chooses how a component's value is presented."""
    state = SessionState()
    state._new_widget_state.set_widget_metadata(
        WidgetMetadata("events", lambda sent: sent, str, "json_trigger_value")
    )
    state._new_widget_state.set_from_value("events", events)
    theirs = make_bidi_component_presenter("events")({"kept": 2}, state)
    assert tuning.plain_presenter("events")({"kept": 2}, state) == theirs


@needs("nnlib/ui/hosting/allocator.py", names="_PyMem_GetCurrentAllocatorName")
@needs("nnlib/ui/hosting/memory.py", names="_clear_internal_caches _clear_type_cache")
def test_python_names_its_allocator_and_empties_its_caches():
    """Nothing public tells which allocator is in use. `sys` documents both the other names."""
    assert hasattr(ctypes.pythonapi, "_PyMem_GetCurrentAllocatorName")
    assert hasattr(sys, "_clear_internal_caches") or hasattr(sys, "_clear_type_cache")


@needs("nnlib/ui/internals.py", names="streamlit.runtime")
def test_streamlit_tells_a_run_that_back_or_forward_asked_for():
    """`came_by_history`: nothing public tells Back from a link that was followed."""

    def page():
        import dataclasses

        import streamlit as st
        from streamlit.runtime.scriptrunner import RerunData

        from nnlib.ui import internals

        asked = "is_history_navigation" in [field.name for field in dataclasses.fields(RerunData)]
        st.text(f"{asked} {internals.came_by_history()}")

    assert AppTest.from_function(page, default_timeout=60).run().text[0].value == "True False"


@needs("nnlib/ui/internals.py", names="streamlit.runtime")
def test_streamlit_tells_a_run_what_the_browser_holds():
    """`browser_has_a_page`: nothing public tells an arrival from a reconnection."""

    def page():
        import streamlit as st

        from nnlib.ui import internals

        st.text(internals.browser_has_a_page())

    assert AppTest.from_function(page, default_timeout=60).run().text[0].value == "False"


@needs("nnlib/ui/internals.py", names="streamlit.runtime")
def test_streamlit_holds_a_download_for_its_session():
    """`held_for_viewer`: a file built on a click belongs to no session, so reruns delete it."""

    def page():
        import streamlit as st
        from streamlit import runtime

        from nnlib.ui import internals

        files = runtime.get_instance().media_file_mgr
        internals.held_for_viewer("a.csv", lambda: "1,2")()
        for _ in range(2):  # the first sweep only marks a download
            files.remove_orphaned_files()
        st.text(len(files._file_metadata))
        files.clear_session_refs()
        for _ in range(2):
            files.remove_orphaned_files()
        st.text(len(files._file_metadata))

    texts = AppTest.from_function(page, default_timeout=60).run().text
    assert [text.value for text in texts] == ["1", "0"]


@needs("nnlib/ui/launch.py", names="streamlit.web")
def test_the_command_is_streamlits():
    """It is the `streamlit` command's own entry point, and takes every option that that does."""
    command = [sys.executable, "-c", "from nnlib.ui.launch import main; main()", "--help"]
    assert "--server.port" in subprocess.check_output(command, cwd=ROOT, text=True)


@needs("nnlib/ui/hosting/serving.py", names="streamlit.web")
def test_streamlit_knows_its_own_address():
    """It opens no browser for an `st.App`, and nothing public joins scheme, port and base path."""
    from streamlit.web.server import server_util

    assert server_util.get_url(server_util.get_display_address("::")).startswith(
        "http://localhost:"
    )


@needs(
    *(f"nnlib/ui/{file}.py" for file in ("desk", "sheet", "showing", "talking/slides", "work")),
    "nnlib/ui/own_data.py",
    names="streamlit.delta_generator",
)
def test_a_container_is_a_delta_generator():
    """Annotations need the type of a container, and it has no other name."""
    import streamlit as st
    from streamlit.delta_generator import DeltaGenerator

    assert isinstance(st.sidebar, DeltaGenerator)


@needs("nnlib/notebook.py", names="_repr_html_")
def test_a_notebook_finds_a_runs_player():
    """IPython documents this name, and calls it to display a value."""
    assert perceptron.train()._repr_html_().startswith("<iframe")


@needs("benchmarks/viewer.py", names="streamlit.proto")
@needs("benchmarks/uploads.py", names="streamlit.proto _is_last")
def test_the_messages_of_a_browser():
    """A room of viewers is too many for real browsers, so the benchmark speaks the protocol."""
    from streamlit.proto.BackMsg_pb2 import BackMsg

    sent = BackMsg(rerun_script={"query_string": "steps=2"}).SerializeToString()
    assert BackMsg.FromString(sent).rerun_script.query_string == "steps=2"


def private_names(source):
    """Those that the source uses and does not define, and its methods that only others call."""
    nodes = list(ast.walk(ast.parse(source)))
    ours, used, methods, fragments = set(), set(), set(), []
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                ours.add(name)
            case ast.Name(id=name, ctx=ast.Store()):
                ours.add(name)
            case ast.JoinedStr(values=parts):
                fragments += parts
            case ast.ClassDef(body=body):
                functions = [each for each in body if isinstance(each, ast.FunctionDef)]
                ours.update(each.name for each in functions)
                methods.update(each.name for each in functions if not each.decorator_list)
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=name) if name in ours:
                methods.discard(name)
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                used.add(name)
            case ast.Constant(value=str(text)) if node not in fragments and NAME.fullmatch(text):
                used.update(re.split(r"[. ]", text))
            case ast.Import(names=names) | ast.ImportFrom(names=names):
                for alias in names:
                    path = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".")
                    used.update(path.split("."))
                    yield from (found[0] for found in UNDOCUMENTED.finditer(path))
    yield from filter(PRIVATE.fullmatch, (used | methods) - DOCUMENTED)


def test_the_list_is_whole_and_has_nothing_spare():
    found = {
        (path.relative_to(ROOT).as_posix(), name)
        for pattern in SOURCE
        for path in ROOT.glob(pattern)
        for name in private_names(path.read_text("utf-8"))
    }
    assert found == LISTED


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("sheet._path", {"_path"}),
        ("Figure(_check=False)", {"_check"}),
        ("getattr(sheet, '_path')", {"_path"}),
        ("from torch._C import _add", {"_C", "_add"}),
        ("import streamlit.runtime.state", {"streamlit.runtime"}),
        ("class Ours(Theirs):\n def _key(self): return self._function", {"_key", "_function"}),
        ("class Ours:\n def _set(self): self._x = self._set(self._x._replace())", set()),
    ],
)
def test_the_scan_finds_each_kind(source, names):
    assert set(private_names(source)) == names

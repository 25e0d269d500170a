"""What Streamlit can do but does not document. Browser tests cover each."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import ref

from streamlit import runtime
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

DOWNLOAD_TYPE = "application/octet-stream"
DOWNLOAD_BYTES = 20 * 10**6  # all viewers' built downloads, beyond which the oldest are let go
FETCHING_SECONDS = 5  # for a browser to ask for its file, which until then is never let go


class _Download(NamedTuple):
    context: ref  # of the run that offered it; once that has gone, so has the file
    name: str
    size: int
    built: float


_downloads: list[_Download] = []  # oldest first
_lock = threading.Lock()


def came_by_history() -> bool:
    """Whether Back or Forward asked for this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def browser_has_a_page() -> bool:
    """Whether it holds any large message, such as the player, from this session or an earlier."""
    context = get_script_run_ctx()
    return bool(context and context.cached_message_hashes)


def taken_from_streamlit(file: Any) -> bytes:
    """An uploaded file's bytes. Streamlit would keep its own copy until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    contents = file.getvalue()
    file.truncate(0)
    return contents


def held_for_viewer(name: str, build: Callable[[], bytes | str]) -> Callable[[], bytes]:
    """`build`, with its file tied to this session. Otherwise others' reruns would delete it."""
    context = get_script_run_ctx()

    def build_and_hold() -> bytes:
        built = build()
        contents = built.encode() if isinstance(built, str) else built
        with _lock:
            _hold(context, name, contents)
            _downloads[:] = [
                each for each in _downloads if each.context() is not context or each.name != name
            ]
            _downloads.append(_Download(ref(context), name, len(contents), time.monotonic()))
            _let_old_ones_go()
        return contents

    return build_and_hold


def _hold(context: Any, name: str, contents: bytes) -> None:
    arguments = contents, DOWNLOAD_TYPE, f"download {name}", name, True
    # The file manager learns the session from its thread, and this one is shared.
    holder = threading.Thread(target=runtime.get_instance().media_file_mgr.add, args=arguments)
    add_script_run_ctx(holder, context).start()
    holder.join()


def _let_old_ones_go() -> None:
    """Another click builds the file again, so nobody loses by it."""
    _downloads[:] = [each for each in _downloads if each.context()]
    while len(_downloads) > 1 and sum(each.size for each in _downloads) > DOWNLOAD_BYTES:
        if time.monotonic() - _downloads[0].built < FETCHING_SECONDS:
            break
        oldest = _downloads.pop(0)
        if context := oldest.context():
            _hold(context, oldest.name, b"")
    for _ in range(2):  # the first sweep only marks a download
        runtime.get_instance().media_file_mgr.remove_orphaned_files()

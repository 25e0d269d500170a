"""Where Streamlit's own costs grow with the room, cheaper parts that do the same.

`requirements.txt` pins the release that they fit, and `tests/test_private_names.py` checks each.
"""

import sys
import threading
from collections.abc import Callable
from typing import Any

from streamlit import runtime
from streamlit.components.v2.bidi_component import main as components
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.starlette.starlette_websocket import StarletteSessionClient

from nnlib.ui.hosting.static_files import StaticFiles

_SWITCH_SECONDS = 0.001  # a training waits this long for the interpreter, between any two kernels

_applied = threading.Lock()


def apply() -> None:
    """From a page's run, which is all the hold that `streamlit run app.py` gives on its server."""
    if (context := get_script_run_ctx()) and runtime.exists():
        server = runtime.get_instance()
        client = server.get_client(context.session_id)
        if isinstance(client, StarletteSessionClient) and _applied.acquire(blocking=False):
            _tune(server, client._websocket.app)


def _tune(server: Any, app: Any) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    components.make_bidi_component_presenter = plain_presenter  # type: ignore[assignment]
    server._session_mgr = SessionsWithNews(server._session_mgr)
    if not any(each.cls is StaticFiles for each in app.user_middleware):
        app.middleware_stack = StaticFiles(app.middleware_stack)


class SessionsWithNews:
    """The runtime's session manager. Its send loop would visit all sessions 200 times a second."""

    def __init__(self, manager: Any) -> None:
        self._manager, self._news = manager, set[str]()
        enqueue = AppSession._enqueue_forward_msg

        def enqueue_and_note(session: AppSession, message: Any) -> None:
            self._news.add(session.id)
            enqueue(session, message)

        AppSession._enqueue_forward_msg = enqueue_and_note  # type: ignore[assignment,method-assign]
        self._news.update(each.session.id for each in manager.list_active_sessions())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._manager, name)

    def list_active_sessions(self) -> list[Any]:
        names = [self._news.pop() for _ in range(len(self._news))]
        return list(filter(None, map(self._manager.get_active_session_info, names)))


def plain_presenter(events_id: str, *_: object) -> Callable[[Any, Any], Any]:
    """A component's events, to be read only.

    Streamlit defines a class at each reading, and collecting those stalls a room every few seconds.
    """

    def present(value: Any, session_state: Any) -> Any:
        events = session_state._new_widget_state.get(events_id) or ()
        return {each["event"]: each.get("value") for each in events} | value

    return present

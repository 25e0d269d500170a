"""What Streamlit can do but does not document. Browser tests cover each."""

import threading
from collections.abc import Callable

from streamlit import runtime
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

DOWNLOAD_TYPE = "application/octet-stream"


def came_by_history() -> bool:
    """Whether Back or Forward asked for this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def browser_has_a_page() -> bool:
    """Whether it holds any large message, such as the player, from this session or an earlier."""
    context = get_script_run_ctx()
    return bool(context and context.cached_message_hashes)


def held_for_viewer(name: str, build: Callable[[], bytes | str]) -> Callable[[], bytes]:
    """`build`, with its file tied to this session. Otherwise others' reruns would delete it."""
    context = get_script_run_ctx()

    def build_and_hold() -> bytes:
        built = build()
        contents = built.encode() if isinstance(built, str) else built
        arguments = contents, DOWNLOAD_TYPE, f"download {name}", name, True
        # The file manager learns the session from its thread, and this one is shared.
        holder = threading.Thread(target=runtime.get_instance().media_file_mgr.add, args=arguments)
        add_script_run_ctx(holder, context).start()
        holder.join()
        return contents

    return build_and_hold

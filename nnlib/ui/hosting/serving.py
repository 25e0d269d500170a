"""What `serve.py` does as its server starts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import cli_util
from streamlit.web.server import server_util

from nnlib.ui.hosting import warmup


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    warmup.prepare()
    warmup.start()
    if not st.get_option("server.headless"):
        _open_browser()
    yield


def _open_browser() -> None:
    """As `streamlit run` does for a script, but not for an `st.App`."""
    host = st.get_option("browser.serverAddress")
    if host == "localhost":
        host = server_util.get_display_address(st.get_option("server.address") or host)
    cli_util.open_browser(server_util.get_url(host))

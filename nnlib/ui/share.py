"""The link and QR code that reproduce a screen."""

import io
from collections.abc import Sequence
from urllib.parse import urlsplit

import streamlit as st

from nnlib.ui import links
from nnlib.ui.screen import BaseScreen

_CLOUD_FRAME = "/~/+"  # Community Cloud serves the app in a frame under this path
_QR_CHARACTERS = 2_950


def link_to(screen: BaseScreen, address: str) -> str:
    """`address` is the page as the viewer's browser has it, so base paths carry over."""
    query = links.to_text(links.to_query(screen))
    return address.replace(_CLOUD_FRAME, "", 1) + (f"?{query}" if query else "")


@st.dialog("Share this screen", width="medium")
def dialog(screen: BaseScreen, left_behind: Sequence[str]) -> None:
    import segno

    link = link_to(screen, st.context.url or "")
    for thing in left_behind:
        st.warning(f"{thing} cannot travel in a link. Send the file as well.")
    if len(link) <= _QR_CHARACTERS:
        picture = io.BytesIO()
        segno.make_qr(link, error="L").save(picture, kind="png", scale=12, border=3)
        with st.container(horizontal_alignment="center"):
            st.image(picture, width=400, alt="A QR code of the link")
    else:
        st.info("This screen holds too much for a QR code. The link still works.")
    st.code(link, language=None)
    if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
        st.caption("This address works only on this computer. To share, use its network address.")

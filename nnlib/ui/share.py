"""The link and QR code that reproduce a screen."""

import html
from collections.abc import Sequence
from urllib.parse import urlsplit

import streamlit as st

from nnlib import talks
from nnlib.ui import addresses, failures, links
from nnlib.ui.screen import BaseScreen

_CLOUD_FRAME = "/~/+"  # Community Cloud serves the app in a frame under this path
_PROXY_CHARACTERS = 8_000  # nginx's default limit is 8 KB
_QUIET_MODULES = 4  # the margin that the QR standard asks for
# As large as the window allows, with a whole number of the screen's pixels to a module.
_QR_STYLE = """
.qr-code {
  --room: min(100%, 100vh - 160px);
  --pixel: 1px;
  display: block;
  width: var(--room);
  image-rendering: pixelated;
}
@media (min-resolution: 2dppx) { .qr-code { --pixel: calc(1px / 2); } }
@media (min-resolution: 3dppx) { .qr-code { --pixel: calc(1px / 3); } }
@supports (width: round(down, 1px, 1px)) {
  .qr-code { width: round(down, var(--room), var(--modules) * var(--pixel)); }
}
"""


def link_to(screen: BaseScreen, address: str) -> str:
    """`address` is the page as the viewer's browser has it, so base paths carry over."""
    query = links.to_text(links.to_query(screen))
    return address.replace(_CLOUD_FRAME, "", 1) + (f"?{query}" if query else "")


def embed(link: str, talk: talks.Talk | str) -> str:
    """HTML for the stage alone. `link` is to any page, and `embed` is Streamlit's own switch."""
    named = talk if isinstance(talk, str) else talks.to_link(talk)
    root = link.partition("?")[0].rpartition("/")[0]
    source = f"{root}/{talks.PATH}?talk={named}&alone=1&embed=true"
    return (
        f'<iframe title="Neural Lab" src="{html.escape(source)}" width="960" height="600" '
        'style="border: 0; max-width: 100%"></iframe>'
    )


@st.dialog("Share this screen", width="large")
def dialog(screen: BaseScreen, left_behind: Sequence[str], embedded: talks.Talk | str) -> None:
    """`embedded` is what a frame would show: a talk, or its link."""
    link = link_to(screen, st.context.url or "")
    local = addresses.is_local(urlsplit(link).hostname)
    if local and (obstacle := _obstacle()):
        st.info(f"This link works only on this computer. {obstacle}")
        _show_link(link, left_behind, embedded)
        return
    picture, words = st.columns([2, 1])
    with words:
        if local:
            link = _on_network(link)
        _show_link(link, left_behind, embedded)
    with picture:
        _show_qr_code(link)


def _obstacle() -> str:
    """Why a link from `localhost` cannot be given a network address."""
    if not addresses.viewer_is_here():
        return "To share, open the app at its network address."
    if not addresses.listens_to_network():
        return "To let other devices in, start the app without `server.address`."
    if not addresses.on_network():
        return "No network address was found."
    return ""


def _on_network(link: str) -> str:
    interfaces = addresses.on_network()
    address = next(iter(interfaces))
    if len(interfaces) > 1:
        address = st.selectbox(
            "Network", interfaces, format_func=lambda each: f"{each} ({interfaces[each]})"
        )
    st.caption("This link is for devices on the same network as this computer.")
    return urlsplit(link)._replace(netloc=f"{address}:{st.get_option('server.port')}").geturl()


def _show_link(link: str, left_behind: Sequence[str], embedded: talks.Talk | str) -> None:
    st.code(link, language=None)
    if len(link) > _PROXY_CHARACTERS:
        st.warning("Some servers refuse a link this long. Try it before you send it.")
    for thing in left_behind:
        st.warning(f"{thing} cannot travel in a link. Send the file as well.")
    if not left_behind:
        with st.expander("Embed in slides or a course page"), failures.explained():
            st.code(embed(link, embedded), language=None, wrap_lines=True, height=140)


def _show_qr_code(link: str) -> None:
    import segno

    try:
        code = segno.make_qr(link, error="L")
    except segno.DataOverflowError:
        st.info("This link is too long for a QR code. Copy it instead.")
        return
    modules, _ = code.symbol_size(border=_QUIET_MODULES)
    st.html(
        f'<img class="qr-code" style="--modules: {modules}" alt="A QR code of the link" '
        f'src="{code.png_data_uri(border=_QUIET_MODULES)}"><style>{_QR_STYLE}</style>'
    )

"""A talk as one value in a link: its format, and then its Markdown, deflated."""

import base64
import zlib
from functools import lru_cache

from nnlib.errors import InputError
from nnlib.talks.built_in import BUILT_IN, built_in
from nnlib.talks.markdown import MOST_BYTES, from_markdown, to_markdown
from nnlib.talks.talk import Talk

FORMAT = "1"
MOST_CHARACTERS = 12_000


def to_link(talk: Talk) -> str:
    text = to_markdown(talk).encode()
    link = f"{FORMAT}.{base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip('=')}"
    if len(link) > MOST_CHARACTERS or len(text) > MOST_BYTES:
        raise InputError("That would make the talk too large for a link. Split it in two.")
    return link


@lru_cache(maxsize=32)
def from_link(link: str) -> Talk:
    """A built-in talk's name, or what `to_link` wrote."""
    if link in BUILT_IN:
        return built_in(link)
    version, dot, body = link.partition(".")
    if not dot or not version.isdecimal():
        raise InputError(f"The built-in talks are: {', '.join(BUILT_IN)}.")
    if version != FORMAT:
        raise InputError("This talk's link needs a newer Neural Lab.")
    if len(link) > MOST_CHARACTERS:
        raise InputError("This talk is too large for a link.")
    damaged = InputError("The talk is damaged, perhaps because the link was cut short.")
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(body + "=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged from None
    if not inflater.eof and len(text) <= MOST_BYTES:
        raise damaged
    return from_markdown(text)

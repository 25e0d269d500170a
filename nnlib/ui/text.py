"""Users' text in Markdown."""

import re


def escaped(text: str) -> str:
    """Markdown that shows `text` as it is: no links, images, colours, emoji or mathematics."""
    # Links and emoji are found after escapes are undone, so those also need an invisible break.
    unlinked = re.sub(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>])(?=[->=])", "\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)

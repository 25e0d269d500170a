"""Streamlit's index.html, with a head start on what stands before the first picture."""

import re
import threading
from pathlib import Path

import streamlit as st

from nnlib.stage.packing import player

FOLDER = Path(st.__file__).with_name("static")
# Streamlit asks for an element's script only on meeting it, and these are on every first screen.
_ELEMENTS = "BidiComponent", "Html", "PageLink"
_IMPORT = re.compile(r'(?:from|import)"\./([\w.-]+\.js)"')
# From a deep link it would first look for its server under the page's own path.
_SERVER = '<script>window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href }</script>'
# It asks for these only once it has started, and connects only when they have come.
_QUESTIONS = "health", "host-config"

was_made = threading.Event()  # so that browsers are likely to have the player already


def html() -> bytes:
    page, scripts = (FOLDER / "index.html").read_text("utf-8"), FOLDER / "static" / "js"
    names = [file.name for element in _ELEMENTS for file in scripts.glob(f"{element}.*.js")]
    for name in names:  # which grows
        imported = dict.fromkeys(_IMPORT.findall((scripts / name).read_text("utf-8")))
        names += [each for each in imported if each not in names and each not in page]
    links = "".join(
        f'<link rel="modulepreload" crossorigin fetchpriority="low" href="./static/js/{name}">'
        for name in names
    )
    links += "".join(
        f'<link rel="preload" as="fetch" crossorigin fetchpriority="low" href="./_stcore/{name}">'
        for name in _QUESTIONS
    )
    # The processor is idle while Streamlit downloads, so the player is made ready then.
    linking = f'{player()["link"]}window.stageModule = link({player()["sources"]}, "stage.js");'
    early = f'{links}{_SERVER}<script type="module" async>{linking}</script>'
    was_made.set()
    return page.replace("</head>", f"{early}</head>").encode()

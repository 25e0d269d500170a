"""The small scripts that a page needs besides the stage. Each file says what it does."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from nnlib.stage.packing import player


@cache
def named(name: str, html: str | None = None, css: str | None = None) -> Callable[..., Any]:
    source = Path(__file__).with_name(f"{name}.js").read_text("utf-8")
    return st.components.v2.component(name, html=html, css=css, js=source)


@cache
def release() -> str:
    """Names all the scripts that a browser keeps for as long as its tab is open."""
    scripts = (path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.js")))
    return hashlib.sha256("".join([*scripts, *player().values()]).encode()).hexdigest()[:12]

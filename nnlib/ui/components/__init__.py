"""The small scripts that a page needs besides the stage. Each file says what it does."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def named(name: str, html: str | None = None, css: str | None = None) -> Callable[..., Any]:
    source = Path(__file__).with_name(f"{name}.js").read_text("utf-8")
    return st.components.v2.component(name, html=html, css=css, js=source)

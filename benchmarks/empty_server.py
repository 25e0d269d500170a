"""The empty page, with its files compressed as `neural-lab` compresses them."""

import streamlit as st
from starlette.middleware import Middleware

from nnlib.ui.hosting.static_files import StaticFiles

app = st.App("empty_page.py", middleware=[Middleware(StaticFiles)])

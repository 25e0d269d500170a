"""Neural Lab on a server of your own: `streamlit run serve.py`, which `neural-lab` runs."""

import streamlit as st
from starlette.middleware import Middleware

from nnlib import talks
from nnlib.lessons import LESSONS
from nnlib.ui.hosting.serving import lifespan
from nnlib.ui.hosting.static_files import StaticFiles

pages = "", talks.PATH, *(lesson.path for lesson in LESSONS)
app = st.App("app.py", middleware=[Middleware(StaticFiles, pages)], lifespan=lifespan)

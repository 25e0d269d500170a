"""Neural Lab: `streamlit run app.py`."""

from nnlib.ui import navigation

navigation.route()

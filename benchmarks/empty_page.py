"""The yardstick for a first visit: Streamlit, and one line of text."""

import streamlit as st

st.write("Hello")

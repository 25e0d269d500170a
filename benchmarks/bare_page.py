"""The yardstick: it trains nothing, and redraws one heat map with 600 points and a curve."""

import numpy as np
import streamlit as st
from plotly import graph_objects as go

seed = st.slider("Learning rate", 0, 100, 50)
random = np.random.RandomState(seed)
x, y = random.randn(2, 600)
across = np.linspace(-3, 3, 100)
traces = [
    go.Heatmap(x=across, y=across, z=np.sin(across + seed) * np.cos(across[:, None])),
    go.Scatter(x=x, y=y, mode="markers"),
    go.Scatter(x=across, y=np.sin(across + seed)),
]
st.plotly_chart(go.Figure(traces))

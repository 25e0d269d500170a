"""Results as Plotly figures, and the one palette."""

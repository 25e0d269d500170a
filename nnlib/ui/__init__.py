"""The Streamlit side: controls, caching, links and downloads, and each lesson's folds."""

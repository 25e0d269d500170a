"""The lesson on a page: its screen, scene, charts and folds."""

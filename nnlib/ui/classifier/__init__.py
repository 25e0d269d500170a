"""The classifier page's state and folds."""

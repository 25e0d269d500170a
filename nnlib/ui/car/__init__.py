"""The car page's state and folds."""

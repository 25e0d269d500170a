"""The forward page's state and folds."""

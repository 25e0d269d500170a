"""The gradient descent page's screen, scene, charts and folds."""

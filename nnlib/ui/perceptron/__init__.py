"""The perceptron page's state and folds."""

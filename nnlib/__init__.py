"""Neural Lab's library: `from nnlib import car, classifier, data, forward, perceptron`."""

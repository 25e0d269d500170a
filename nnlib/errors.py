"""The one kind of error that a page shows to its viewer."""


class InputError(ValueError):
    """A mistake in what the user gave, as one plain sentence. Any other error is our own."""

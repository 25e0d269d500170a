"""How long work reports on itself."""

from collections.abc import Callable

# Called with the share done, 0 to 1, about every 50 ms of work. Raising from it stops the work.
Progress = Callable[[float], None]


def unwatched(share_done: float) -> None:
    """The default `Progress`: nobody is waiting."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of one part of a longer job."""
    return lambda share_done: progress(start + (end - start) * share_done)

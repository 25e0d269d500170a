"""Page scripts take turns, since those that share the interpreter all finish late."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from nnlib.ui.hosting.lanes import Lane, Ticket

PATIENCE = 0.1  # seconds; a script then loses its turn and goes on beside the others

lane, _own = Lane(1), threading.local()
running = set[int]()  # the threads of the scripts that have begun, with a turn or without


@contextmanager
def in_turn() -> Iterator[None]:
    running.add(threading.get_ident())
    _take(Ticket())
    try:
        yield
    finally:
        step_aside()
        _own.ticket = None
        running.discard(threading.get_ident())


def began() -> float:
    """When this thread's page was asked for."""
    ticket = getattr(_own, "ticket", None) or Ticket()
    return ticket.rank


def is_taken() -> bool:
    """Whether this thread's page has the turn."""
    ticket = getattr(_own, "ticket", None)
    return bool(ticket and ticket.called.is_set())


def step_aside() -> None:
    """End this thread's turn, because it is about to train or wait."""
    if ticket := getattr(_own, "ticket", None):
        lane.leave(ticket)
        ticket.called.clear()


def step_back() -> None:
    """Take a turn again, before any script that began later."""
    if (ticket := getattr(_own, "ticket", None)) and not ticket.called.is_set():
        _take(Ticket(ticket.rank))


def _take(ticket: Ticket) -> None:
    _own.ticket, first = lane.join(ticket), lane.first
    while not ticket.called.wait(PATIENCE):
        if first and lane.first is first:
            lane.leave(first)
        first = lane.first

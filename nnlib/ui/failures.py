"""What a viewer sees when something goes wrong: their mistake named, or our apology."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from nnlib.errors import InputError
from nnlib.ui.text import escaped

APOLOGY = "Sorry, Neural Lab went wrong here. That is our fault, not yours, and your work is kept."


def show(message: str) -> None:
    st.error(escaped(message))


@contextmanager
def explained(tell: Callable[[str], object] = show) -> Iterator[None]:
    """Turn any error into one sentence for `tell`, and carry on."""
    try:
        yield
    except InputError as error:
        tell(str(error))
    except Exception:
        logging.getLogger("nnlib").exception("A page failed")
        tell(APOLOGY)

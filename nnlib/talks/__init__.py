"""A talk is a list of screens from any lessons, each with the lecturer's own words."""

from nnlib.talks.built_in import BUILT_IN, built_in
from nnlib.talks.link import from_link, to_link
from nnlib.talks.markdown import from_markdown, to_markdown
from nnlib.talks.talk import Slide, Talk

PATH = "talk"  # of the page that shows them

__all__ = [
    "BUILT_IN",
    "PATH",
    "Slide",
    "Talk",
    "built_in",
    "from_link",
    "from_markdown",
    "to_link",
    "to_markdown",
]

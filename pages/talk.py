"""Talks: the built-in lecture, and the viewer's own."""

from nnlib.ui.talking.page import TalkPage

TalkPage().show()

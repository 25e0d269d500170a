"""Talks on the page: showing, building and saving them."""

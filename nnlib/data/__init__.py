"""Datasets: generated, drawn, or read from a user's table."""

from nnlib.data.dataset import Dataset

__all__ = ["Dataset"]

"""Timing, and printing a figure beside its target."""

import time
from collections.abc import Callable

import numpy as np


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(*works: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each one's best time. They take turns, so a noisy spell falls on all alike."""
    return np.min([[seconds(work) for work in works] for _ in range(rounds)], axis=0).tolist()


def figure(
    name: str, value: float, least: float = 0, most: float = 0, unit: str = "x", detail: str = ""
) -> None:
    target = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    met = value >= least and (not most or value <= most)
    verdict = f"{target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"  {name:<52}{value:>9.2f} {unit:<4}{verdict:<24}{detail}", flush=True)

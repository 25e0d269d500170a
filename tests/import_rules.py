"""An import-linter contract that reads the list of lessons, and so covers a new one at once."""

from itertools import permutations, product

from importlinter import Contract, ContractCheck, output

from nnlib.lessons import LESSONS

LESSON_FOLDERS = [f"nnlib.{lesson.path}" for lesson in LESSONS]
FOR_PAGES = "nnlib.ui", "nnlib.stage", "nnlib.charts", "streamlit", "plotly"


def forbidden(graph):
    """Pairs of a module and a package that it must not reach."""
    shared = graph.find_children("nnlib") - set(LESSON_FOLDERS)
    for ours, lesson in [*product(shared, LESSON_FOLDERS), *permutations(LESSON_FOLDERS, 2)]:
        yield from product({ours, *graph.find_descendants(ours)}, [lesson])
    for lesson in LESSON_FOLDERS:
        view = f"{lesson}.view"
        yield from product({lesson, *graph.find_children(lesson)} - {view}, [view, *FOR_PAGES])
        yield f"{lesson}.reference", "nnlib"


class Lessons(Contract):
    def check(self, graph, verbose):
        broken = [
            f"{module} must not import {package}, but reaches {reached}"
            for module, package in forbidden(graph)
            if module in graph.modules
            for reached in graph.find_upstream_modules(module)
            if f"{reached}.".startswith(f"{package}.")
        ]
        return ContractCheck(kept=not broken, metadata={"broken": broken})

    def render_broken_contract(self, check):
        for line in sorted(check.metadata["broken"]):
            output.print_error(line)

"""Exercises on one step of descent: each weight's gradient, and its new value."""

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from nnlib.forward import practice
from nnlib.forward.descent import Pass, descend
from nnlib.forward.practice import EVERY_DIGIT, Mark, as_drawn
from nnlib.forward.reference import on_paper
from nnlib.forward.settings import Settings
from nnlib.forward.working import of_node

DIGITS = 4
_MOST_IN_A_LAYER = 4
_Rounding = Callable[..., np.ndarray]


class Question(NamedTuple):
    """One weight, and the names of its two answers."""

    gradient: str
    weight: str
    layer: int
    node: int
    place: int  # among the node's weights, and then its bias


def questions(settings: Settings) -> list[Question]:
    """From the output backwards: every weight of a small layer, and a few of a large one."""
    asked, names = [], settings.names
    bias = ["bias"] if settings.train_biases else []
    for layer in reversed(range(settings.depth + 1)):
        pairs = list(product(enumerate(names[layer + 1]), enumerate([*names[layer], *bias])))
        for at in np.unique(np.linspace(0, len(pairs) - 1, _MOST_IN_A_LAYER).round().astype(int)):
            (node, name), (place, source) = pairs[at]
            edge = f"{source} → {name}"
            asked.append(Question(f"gradient {edge}", f"new {edge}", layer, node, place))
    return asked


def exercise(settings: Settings, seed: int) -> dict[str, Any]:
    """A forward exercise, with targets a little off its outputs."""
    changes = practice.exercise(settings, seed)
    outputs = _first_pass(settings.replace(**changes)).gradients[-1].values
    misses = np.random.RandomState(seed).choice([-3, -2, -1, 1, 2, 3], len(outputs))
    return changes | {"targets": tuple((outputs + misses).tolist()), "learning_rate": 0.01}


def digits_needed(settings: Settings) -> int:
    """The fewest significant digits of the picture's numbers that give every answer."""
    first, asked = _first_pass(settings), questions(settings)

    def answers(gradients: list[np.ndarray], drawn: _Rounding) -> Iterator[float]:
        for each in asked:
            yield (gradient := gradients[each.layer][each.node, each.place])
            yield float(drawn(_old(first, each))) - settings.learning_rate * gradient

    exact = list(answers(_by_hand(settings, first), np.asarray))
    for digits in range(DIGITS, EVERY_DIGIT):
        drawn = as_drawn(digits)
        if all(map(_agree, answers(_by_hand(settings, first, drawn), drawn), exact)):
            return digits
    return EVERY_DIGIT


def mark_step(settings: Settings, answers: Mapping[str, float]) -> dict[str, Mark]:
    """Mark the first step's answers, such as "gradient input_0 → output" and "new bias → output".

    One is right if it matches to four significant digits, whether the working was exact or carried
    rounded numbers back.
    """
    first, rate, marks = _first_pass(settings), settings.learning_rate, {}
    drawn = as_drawn(digits_needed(settings))
    roundings: list[_Rounding] = [np.asarray, as_drawn(DIGITS)]
    workings = [_by_hand(settings, first)]
    workings += [_by_hand(settings, first, drawn, *pair) for pair in product(roundings, repeat=2)]
    for each in questions(settings):
        fair = [working[each.layer][each.node, each.place] for working in workings]
        old, exact, given = _old(first, each), fair[0], answers.get(each.gradient)
        slips = [
            (old + rate * exact, "Move against the gradient: subtract."),
            (old - exact, "Multiply the gradient by the learning rate."),
        ]
        if given is not None:
            marks[each.gradient] = _mark(
                given, fair, _slips(first, each), "Multiply ∂loss/∂node, the slope and the input."
            )
            if marks[each.gradient].right:
                fair.append(given)
            else:
                slips.append(
                    (old - rate * given, "This follows from its gradient: mend that first.")
                )
        if each.weight in answers:
            moved = [old - rate * gradient for gradient in fair]
            usual = "Take the learning rate × the gradient from the old weight."
            marks[each.weight] = _mark(answers[each.weight], moved, slips, usual)
    return marks


def _mark(answer: float, fair: list[float], slips: list[tuple[float, str]], usual: str) -> Mark:
    """`fair` is the exact answer, and then those of workings that only round."""
    if any(_agree(answer, value) for value in fair):
        return Mark(True)
    short = [
        (float(as_drawn(digits)(fair[0])), f"Give {DIGITS} significant digits.")
        for digits in (2, 3)
    ]
    return Mark(False, next((hint for slip, hint in slips + short if _agree(answer, slip)), usual))


def _slips(first: Pass, question: Question) -> list[tuple[float, str]]:
    """What each usual slip gives for a gradient, and its hint."""
    own, node = first.gradients[question.layer], question.node
    exact, fed = of_node(own, node)[question.place], np.append(own.inputs, 1)[question.place]
    return [
        (-exact, "Mind the sign: the error is the output minus the target."),
        (own.by_value[node] * fed, "Multiply by the activation's slope too."),
        (own.biases[node], "Multiply by the weight's input too."),
        (exact / 2, "A square's slope has a factor of 2."),
        (exact * 2, "That is twice too much: check the loss's own slope."),
    ]


def _agree(answer: float, value: float) -> bool:
    if abs(value) < 1e-300:
        return answer == value or answer == 0
    return practice.agree(answer, value, DIGITS - 1 - math.floor(math.log10(abs(value))))


def _first_pass(settings: Settings) -> Pass:
    return descend(settings.replace(steps=1)).passes[0]


def _old(first: Pass, question: Question) -> float:
    return of_node(first.layers[question.layer], question.node)[question.place]


def _by_hand(
    settings: Settings,
    first: Pass,
    drawn: _Rounding | None = None,
    note_value: _Rounding = np.asarray,
    note_sum: _Rounding = np.asarray,
) -> list[np.ndarray]:
    """Each layer's gradients [nodes, inputs + 1]: exact, or from the numbers as `drawn`.

    On the way back, a student may round the gradients by each node's value and by its sum.
    """
    if drawn is None:
        return [np.column_stack([each.weights, each.biases]) for each in first.gradients]
    errors = drawn(first.gradients[-1].values) - drawn(settings.targets)
    by_value, tables = 2 * settings.loss_share * errors, list[np.ndarray]()
    for layer, own in zip(first.layers[::-1], first.gradients[::-1], strict=True):
        by_sum = note_sum(note_value(by_value) * drawn(own.slopes))
        tables.insert(0, np.outer(by_sum, np.append(drawn(own.inputs), 1)))
        weights = drawn(layer.weights)
        by_value = on_paper(by_sum @ weights, abs(by_sum) @ abs(weights))
    return tables

"""The fold that goes backwards: the loss, each gradient by the chain rule, and the update."""

import streamlit as st

from nnlib import forward
from nnlib.forward.view import charts
from nnlib.forward.view.screen import item_widgets
from nnlib.ui import controls, showing, work
from nnlib.ui.state import State
from nnlib.wording import count, factor, number, numeral, vector

_DIGITS = 6


def fold(state: State, trace: forward.Trace) -> None:
    settings = state.screen.part(forward.Settings)
    choices, results = st.columns([1, 3], gap="medium")
    with choices:
        item_widgets(state, "targets", "Target")
        controls.setting(state, "learning_rate", "steps", "loss", "train_biases")
    with results:
        descent = work.compute(forward.descend, settings, status=st.empty()).value
        steps = len(descent.losses) - 1
        if descent.diverged:
            st.warning(f"The loss exploded at step {steps}. Lower the learning rate.")
        st.markdown(
            f"Loss **{number(descent.losses[0], 9)}**, and after {count(steps, 'step')} "
            f"**{number(descent.losses[-1], 9)}**, with {_outputs(descent)}."
        )
        showing.chart(charts.losses(descent), "descent")
        learnt = settings.with_layers(descent.after)
        controls.button(state, "Use the new weights", lambda: state.update(weights=learnt))
    st.caption(
        f"Step {steps}, from the output backwards. ∂loss/∂node is the gradient by a node's value."
    )
    st.code("\n".join(_flows(descent, trace, settings)), language=None)
    header = ["Node", "Weight on", "∂loss/∂node × slope × input", "Gradient", "Before", "After"]
    showing.table(st.container(), header, _weight_rows(descent, trace))


def _outputs(descent: forward.Descent) -> str:
    if len(descent.output) == 1:
        return f"output {number(descent.output[0], _DIGITS)}"
    return f"outputs {vector(descent.output, _DIGITS, most=len(descent.output))}"


def _flows(descent: forward.Descent, trace: forward.Trace, settings: forward.Settings) -> list[str]:
    """Where each node's ∂loss/∂node comes from."""
    last, doubling = descent.gradients[-1], "" if settings.loss == "half" else "2 × "
    lines = [
        f"∂loss/∂{name} = {doubling}({numeral(value, _DIGITS)} − {factor(target, _DIGITS)})"
        f" = {numeral(gradient, _DIGITS)}"
        for name, value, target, gradient in zip(
            trace.layers[-1].names, last.values, settings.targets, last.by_value, strict=True
        )
    ]
    for index in reversed(range(len(trace.layers) - 1)):
        after, weights = descent.gradients[index + 1], descent.before[index + 1].weights
        for node, name in enumerate(trace.layers[index].names):
            terms = " + ".join(
                map(_product, zip(after.by_value, after.slopes, weights[:, node], strict=True))
            )
            total = numeral(descent.gradients[index].by_value[node], _DIGITS)
            lines.append(f"∂loss/∂{name} = {terms} = {total}")
    return lines


def _weight_rows(descent: forward.Descent, trace: forward.Trace) -> list[tuple[str, ...]]:
    rows = []
    for index in reversed(range(len(trace.layers))):
        gradients, before, after = (
            descent.gradients[index],
            descent.before[index],
            descent.after[index],
        )
        sources = (
            trace.layers[index - 1].names
            if index
            else [f"input_{at}" for at in range(len(gradients.inputs))]
        )
        for node, name in enumerate(trace.layers[index].names):
            weights = zip(
                sources,
                gradients.inputs,
                gradients.weights[node],
                before.weights[node],
                after.weights[node],
                strict=True,
            )
            bias = "bias", 1, gradients.biases[node], before.biases[node], after.biases[node]
            for source, value, gradient, old, new in (*weights, bias):
                chain = _product((gradients.by_value[node], gradients.slopes[node], value))
                rows.append(
                    (name, source, chain, *(numeral(each, 9) for each in (gradient, old, new)))
                )
    return rows


def _product(factors: tuple[float, ...]) -> str:
    return " × ".join(factor(each, _DIGITS) for each in factors)

"""The fold that goes backwards: the loss, each gradient by the chain rule, and the update."""

import streamlit as st

from nnlib import forward
from nnlib.forward import working
from nnlib.forward.view import charts
from nnlib.stage.arithmetic import listed
from nnlib.ui import controls, showing, work
from nnlib.ui.state import State
from nnlib.wording import count, number, numeral


def fold(state: State) -> None:
    settings = state.screen.part(forward.Settings)
    descent = work.compute(forward.descend, settings, status=st.empty()).value
    steps = len(descent.losses) - 1
    if descent.diverged:
        st.warning(f"The loss exploded at step {steps:,}. Lower the learning rate.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Loss **{number(descent.losses[0], 9)}**, and after {count(steps, 'step')} "
            f"**{number(descent.losses[-1], 9)}**: {listed('output', descent.output, 6)}."
        )
        if not descent.diverged:
            learnt = settings.with_layers(descent.after)
            controls.button(state, "Use the new weights", lambda: state.update(weights=learnt))
    st.caption(
        f"Step {steps:,}, from the output backwards. ∂loss/∂node is the gradient by a node's value."
    )
    flows = [
        working.node_gradient(settings, descent.before, descent.gradients, *place)
        for place in working.backwards(descent.before)
    ]
    st.code("\n".join(flows), language=None)
    header = ["Node", "Weight on", "∂loss/∂node × slope × input", "Gradient", "Before", "After"]
    showing.table(st.container(), header, _weight_rows(descent, settings.names))
    showing.chart(charts.losses(descent), "descent")


def _weight_rows(descent: forward.Descent, names: list[list[str]]) -> list[tuple[str, ...]]:
    rows = []
    for index, node in working.backwards(descent.before):
        gradients = descent.gradients[index]
        tables = gradients, descent.before[index], descent.after[index]
        numbers = zip(*(working.of_node(table, node) for table in tables), strict=True)
        chains = working.chains(gradients, node)
        for source, chain, row in zip([*names[index], "bias"], chains, numbers, strict=True):
            rows.append(
                (names[index + 1][node], source, chain, *(numeral(each, 9) for each in row))
            )
    return rows

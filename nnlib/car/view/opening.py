"""The dialog that opens one update: a memory, its target and error, and Q before and after."""

from collections.abc import Iterable

import numpy as np
import streamlit as st

from nnlib import car
from nnlib.car.dqn import LEARNING_STARTS
from nnlib.car.updating import Update
from nnlib.car.view.scene import stage_at
from nnlib.car.view.screen import Ground, Screen, Shown
from nnlib.car.world import ACTIONS
from nnlib.progress import Progress
from nnlib.ui import failures, showing
from nnlib.ui.desk import Desk
from nnlib.ui.staging import Button
from nnlib.wording import count, factor, numeral

_DIGITS = 5


def button(learns: bool) -> Button:
    report = {"name": "update"} if learns else None
    return Button("One update", report, "See the network learn from one memory.")


def dialog(desk: Desk[Screen], shown: Shown) -> None:
    """At the stage of training that is on screen."""
    click, screen = desk.state.dialog, desk.screen
    if click and click.name == "update" and shown.run:
        steps = shown.run.value.checkpoint_steps
        if screen.shown("watch") == "drive":
            step = steps[shown.run.value.checkpoint_at(screen.stage)]
        else:
            step = steps[-1 if click.at < 0 else min(stage_at(click.at), len(steps) - 1)]
        updates = desk.compute(_updates, shown.run, screen.learnt_on).value
        _one_update(updates, int(step), shown.drive.value.senses.labels, screen.discount)
    desk.state.dialog = None


def _updates(run: car.Run, ground: Ground, progress: Progress) -> list[Update]:
    return car.updates(run.settings, ground.sand, start=run.checkpoints[0], progress=progress)


@st.dialog("One update", width="large")
@failures.explained()
def _one_update(updates: list[Update], near: int, labels: tuple[str, ...], discount: float) -> None:
    if not updates:
        st.markdown(f"There is none yet: learning starts with {LEARNING_STARTS} memories.")
        return
    by_step = {update.step: update for update in updates}
    nearest = min(by_step, key=lambda step: abs(step - near))
    left, right = st.columns(2)
    step = left.selectbox(
        "Training step",
        list(by_step),
        list(by_step).index(nearest),
        "{:,}".format,
        filter_mode=None,
    )
    update, size = by_step[step], len(updates[0].actions)
    place = right.number_input(f"Memory, of {size} drawn: the largest error first", 1, size)
    row = int(np.argsort(-np.abs(update.errors), kind="stable")[place - 1])

    left, right = st.columns(2)
    left.markdown(story(update, row, discount))
    q_values = zip(ACTIONS, update.before[row], update.after[row], strict=True)
    showing.table(left, ["Action", "Q before", "Q after"], _rows(q_values, _DIGITS))
    senses = zip(labels, update.states[row].round(2), update.next_states[row].round(2), strict=True)
    showing.table(right, ["It sensed", "Before the move", "After it"], _rows(senses, 3))


def _rows(pairs: Iterable[tuple[str, float, float]], digits: int) -> list[tuple[str, str, str]]:
    return [(name, numeral(first, digits), numeral(last, digits)) for name, first, last in pairs]


def story(update: Update, row: int, discount: float) -> str:
    action, size = update.actions[row], len(update.actions)
    before, after, target = (
        update.before[row, action],
        update.after[row, action],
        update.targets[row],
    )
    reward, wanted = numeral(update.rewards[row], _DIGITS), numeral(target, _DIGITS)
    if update.dones[row]:
        sum_up = f"It arrived, so no later reward counts: the target is the reward, **{wanted}**."
    else:
        sum_up = (
            f"Reward + discount × the next state's value = {reward} + {discount:g} × "
            f"{factor(update.next_values[row], _DIGITS)} = **{wanted}**."
        )
    if abs(target - after) < abs(target - before):
        outcome = "That is nearer the target."
    else:
        outcome = "That is no nearer: a step can overshoot, or follow other memories."
    return (
        f"1. **Memory.** It went {ACTIONS[action]} and earned {reward}.\n"
        f"2. **Target.** {sum_up}\n"
        f"3. **Error.** Target - Q = {wanted} - {factor(before, _DIGITS)} = "
        f"**{numeral(update.errors[row], 3)}**.\n"
        f"4. **Update.** One step on {count(size, 'memory', 'memories')} takes Q from "
        f"{numeral(before, _DIGITS)} to **{numeral(after, _DIGITS)}**. {outcome}"
    )

"""The classifier's controls: the dials and buttons on the stage, and the menus."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from nnlib.classifier.experiments import PLAYGROUND, PRESETS
from nnlib.classifier.schedule import CHANGEABLE, in_force, phases
from nnlib.classifier.settings import MAX_CLASSES, MAX_DEPTH
from nnlib.classifier.view.look import VIEWS
from nnlib.classifier.view.screen import Screen
from nnlib.classifier.view.thumbnails import thumbnail
from nnlib.data.drawing import is_cleared
from nnlib.data.generators import SHAPES
from nnlib.settings import Control
from nnlib.ui import controls, own_data, staging
from nnlib.ui.reports import Report
from nnlib.ui.staging import Button, Dial
from nnlib.ui.state import State
from nnlib.wording import count

_PRESETS = PRESETS | {PLAYGROUND: dict(Screen.opening("")[0])}


def dials(screen: Screen) -> list[Dial]:
    """While a change is being made part of the way through, the sliders are its own."""
    if screen.is_changing:
        now = in_force(screen, screen.since)
        main = [
            Dial(
                f"{name}.{screen.since}",
                replace(control, label=f"{control.label} after {screen.since:,}"),
                value,
            )
            for name, control, value in staging.dials(now, *_unhidden(screen, *CHANGEABLE))
        ]
    else:
        names = _unhidden(screen, "learning_rate", "hidden", "steps", "activation")
        main = staging.dials(screen, *names)
    view = screen.control("view")
    if screen.pin:  # which leaves room for one picture of each run
        view = replace(view, help="", choices=VIEWS | {"network": "Boundary"})
    return [*main, Dial("view", view, screen.view)]


def buttons(state: State[Screen]) -> Iterator[Button]:
    screen, has_table = state.screen, own_data.dataset(state) is not None
    yield from _datasets(screen, has_table)
    drawable = not has_table and not SHAPES[screen.dataset].regression
    if (
        drawable
        and (screen.view == "network" or not screen.pin)
        and screen.class_count < MAX_CLASSES
    ):
        yield Button("Add a class", {"name": "class"})
    if screen.model:
        yield Button("Unload the model", {"name": "set", "changes": {"model": ""}}, "Train anew.")
    if edits := len(screen.edits) + len(screen.off):
        removal = {"name": "set", "changes": {"edits": [], "off": []}}
        yield Button(f"Remove {count(edits, 'edit')}", removal, "Back to the trained network.")
    yield from _changes(screen)


def _datasets(screen: Screen, has_table: bool) -> Iterator[Button]:
    """Those on the same scale as the one in use: our own, or Playground's."""
    if "dataset" in screen.hide:
        return
    now, shown = SHAPES[screen.dataset], not has_table and not is_cleared(screen.drawing)
    for name, shape in SHAPES.items():
        offered = shape.regression == now.regression or "problem" not in screen.hide
        if offered and shape.reach == now.reach:
            yield Button(
                shape.label,
                {"name": "dataset", "value": name},
                shape.label,
                place="shelf",
                image=thumbnail(name),
                pressed=shown and name == screen.dataset,
            )


def _changes(screen: Screen) -> Iterator[Button]:
    if _unhidden(screen, *CHANGEABLE):
        yield Button(
            "Change from here",
            {"name": "since"},
            "Keep the training so far, and go on with another rate, batch size or penalty.",
            place="side",
            at_end="Rewind to change mid-run",
        )
    if screen.is_changing:
        yield Button("Done", {"name": "done"}, "Back to the whole run's settings.", place="side")
    for step, name, value in screen.schedule:
        control = screen.control(name)
        unreached = ", past the end" if step >= screen.steps else ""
        yield Button(
            f"{control.label} {control.describe(value)} after step {step:,}{unreached} ×",
            {"name": "unchange", "ids": [step], "setting": name},
            "Remove this change.",
            place="side",
        )


def menus(screen: Screen) -> dict[str, Callable[[State[Screen]], None]]:
    """Beside a pinned run the network is not drawn, so a menu stands in for it."""
    return {"Data": _data, **({"Network": _network} if screen.pin else {}), "Training": _training}


def _data(state: State[Screen]) -> None:
    screen, has_table = state.screen, own_data.dataset(state) is not None
    own_data.switch(state, Screen.suiting)
    if not has_table:
        controls.presets(state, "Preset", _PRESETS)

    def open_link(text: str) -> None:
        if text.strip():
            state.receive(Report(name="link", value=text))

    paste = Control("Open a Playground link", "A link to TensorFlow Playground.")
    controls.widget(state, "playground", paste, "", open_link, placeholder="Paste it here")
    if has_table or not is_cleared(screen.drawing):
        if not has_table:
            if screen.dataset == "many_clouds":
                controls.setting(state, "classes")
            _settings(state, "noise", "points")
        if not own_data.has_own_split(state):
            _settings(state, "train_share")
            controls.button(
                state, "New sample", lambda: state.update(sample=(state.screen.sample + 1) % 10**6)
            )
        _settings(state, "show_test")
    _settings(state, "hard")
    if screen.hide:
        controls.button(state, "Show the hidden controls", lambda: state.update(hide=()))


def _network(state: State[Screen]) -> None:
    table = own_data.dataset(state)
    if table is None or table.points.shape[1] == 2:
        controls.setting(state, "inputs")
    if not {"layers", "hidden"} & set(state.screen.hide):
        controls.hidden_layers(state, 0, MAX_DEPTH)


def _training(state: State[Screen]) -> None:
    """During a change from here, the stage has the only sliders for what it can change."""
    staged = CHANGEABLE if state.screen.is_changing else ()
    prune = ["prune"] if any(phase.settings.l1 for phase in phases(state.screen)) else []
    names = "optimizer", "loss", "start", "batch_size", "l1", *prune, "l2", "decay"
    _settings(state, *(name for name in names if name not in staged))


def _settings(state: State[Screen], *names: str) -> None:
    controls.setting(state, *_unhidden(state.screen, *names))


def _unhidden(screen: Screen, *names: str) -> list[str]:
    return [name for name in names if name not in screen.hide]

"""The folds below the car's stage."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from nnlib import car
from nnlib.car import brains, export
from nnlib.car.settings import MAX_DEPTH
from nnlib.car.trials import trips_by_checkpoint
from nnlib.car.view import charts
from nnlib.car.view.screen import Ground, Screen, Shown
from nnlib.car.world import senses_with
from nnlib.charts import figures
from nnlib.engine.blueprint import Layer, sizes_of
from nnlib.progress import Progress
from nnlib.ui import showing, uploads, work
from nnlib.ui.state import State
from nnlib.wording import percent


def results(shown: Shown) -> None:
    drive = shown.drive.value
    picture, table = st.columns(2)
    with picture:
        showing.chart(charts.path(drive, shown.ground.sand), "path")
    rows = [_row("This car", drive), *work.compute(_baseline_rows, shown.ground).value]
    table.caption(f"A test drive is {len(drive.record.actions):,} steps with learning off.")
    showing.table(table, ["Driver", "Trips", "On sand"], rows)
    if shown.run and (run := shown.run.value).kept_step < run.settings.steps:
        table.caption(
            f"The brain kept is the one from step {run.kept_step:,}, which did best in validation."
        )


def training(shown: Shown, pinned: Shown | None) -> None:
    if not shown.run:
        st.caption("A loaded brain has no training to show, until you let it go on learning.")
        return
    run, other = shown.run.value, pinned.run.value if pinned and pinned.run else None
    counts = work.compute(_trips_by_checkpoint, shown.run, shown.ground).value
    left, right = st.columns(2)
    with left:
        showing.chart(charts.trips(run, counts), "trips")
        showing.chart(figures.with_pinned(charts.losses, run, other), "losses")
    with right:
        showing.chart(figures.with_pinned(charts.score, run, other), "score")
        showing.chart(charts.visits(run), "visits")


def policy(drive: car.Drive) -> None:
    names = drive.senses.names[: len(drive.senses.sensors)]
    name = st.segmented_control("Sensor", names, default=names[0], required=True)
    st.caption(
        "The best action for each goal angle and reading of this sensor, with other inputs at 0."
    )
    showing.chart(charts.policy(drive.layers, names.index(name), name), "policy")


def take_home(state: State, shown: Shown) -> None:
    def accept(file: work.Done[bytes]) -> None:
        layers = brains.read_brain(file.value)
        changes = _fitting(layers)
        if state.screen.new_sand == "learn":  # it drives as it came, until asked to learn
            changes["new_sand"] = "cope"
        uploads.use(state, "brain", work.Done(layers, file.key), file.key, **changes)

    def script() -> str:
        maps = [] if loaded else [car.sand_map(screen.map, screen.drawing)]
        if screen.new_sand == "learn":
            maps.append(shown.ground.sand)
        start = loaded.value if loaded else None
        return export.script(screen.part(car.Settings), *maps, shown.ground.sand, start=start)

    drive, run = shown.drive.value, shown.run
    screen, loaded = state.screen, uploads.current(state, "brain")
    files: dict[str, Callable[[], bytes | str]] = {
        "last_brain.pth": lambda: brains.brain_bytes(drive.layers),
        "drive.csv": lambda: export.drive_csv(drive),
        "car.py": script,
    }
    showing.downloads(
        files | {"history.csv": lambda: export.history_csv(run.value)} if run else files
    )
    uploads.weights(state, "brain", "Load a brain, such as the course's last_brain.pth", accept)


def code(state: State) -> None:
    st.caption("The whole algorithm. In Take home, car.py adds the sand and any loaded brain.")
    st.code(export.script(state.screen.part(car.Settings)), language="python")


def _row(name: str, drive: car.Drive) -> tuple[str, str, str]:
    return name, str(drive.trips), percent(drive.sand_share, 1)


def _baseline_rows(ground: Ground) -> list[tuple[str, str, str]]:
    return [_row(*pair) for pair in car.baselines(ground.sand).items()]


def _trips_by_checkpoint(run: car.Run, ground: Ground, progress: Progress) -> list[int]:
    return trips_by_checkpoint(run, ground.sand, progress)


def _fitting(layers: list[Layer]) -> dict[str, Any]:
    """The settings that describe a loaded brain, as far as they can."""
    inputs, *hidden, _ = sizes_of(layers)
    fits = 0 < len(hidden) <= MAX_DEPTH and max(hidden) <= Screen.control("hidden").stops[-1]
    shape = {"hidden": hidden} if fits else Screen.defaults("hidden")
    return {"senses": senses_with(inputs), **shape}

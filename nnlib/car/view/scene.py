"""The car's scene: a test drive, with what the car senses and thinks at each step."""

from collections.abc import Sequence

import numpy as np

from nnlib.car import Drive, world
from nnlib.car.explanation import Decisions, decisions
from nnlib.car.maps import BOUNDS, BRUSH_RADIUS
from nnlib.charts.palette import ACTION_COLOURS, BLUE, GREEN, GREY, RED, SAND
from nnlib.stage import plotting
from nnlib.stage.scene import (
    Act,
    Caption,
    Curve,
    Frames,
    Labels,
    Layer,
    Lines,
    Panel,
    Path,
    Points,
    Polygons,
    Rasters,
    Readout,
    Scene,
    Tool,
)
from nnlib.wording import percent

_EVERY_STEP_UNTIL, _THEN_EVERY = 600, 50
_MOST_NEURONS = 64
_SAND_RAMP = plotting.ramp(SAND, SAND, np.interp(np.arange(256), (100, 156), (0, 0.75)))
_BODY = np.array([(15, 0), (-11, 9), (-6, 0), (-11, -9)])


def scene(drive: Drive, sand: np.ndarray, discount: float, final: bool = False) -> Scene:
    last = len(drive.record.actions)
    early, late = (
        np.arange(min(last, _EVERY_STEP_UNTIL)),
        np.arange(_EVERY_STEP_UNTIL, last, _THEN_EVERY),
    )
    steps = np.concatenate([early, late, [last]])
    trips, on_sand = (
        np.concatenate([[0], np.cumsum(flags)])[steps]
        for flags in (drive.record.arrived, drive.record.on_sand)
    )
    drawn = slice(-1 if final else 0, None)
    readouts = [
        Readout("Trips", [str(count) for count in trips[drawn]]),
        Readout("On sand", [percent(share, 1) for share in (on_sand / steps.clip(1))[drawn]]),
    ]
    # Frame t shows the choice that made step t, so the first two frames show the same choice.
    chosen = decisions(drive, np.maximum(steps[drawn] - 1, 0), discount)
    panels = [_map(drive, sand, steps[drawn]), _brain(chosen, drive.senses.names)]
    curves = [Curve("trips", BLUE, trips, rises=True)]
    return Scene(
        acts=[Act(steps, panels, _caption(chosen, discount), readouts, curves)],
        description="The car's test drive on the map, with its sensors and Q-values",
        rate=30,
        legend=[Tool(1, "Sand", SAND, radius=BRUSH_RADIUS / world.WIDTH), plotting.ERASER],
        drawable=True,
    )


def _caption(chosen: Decisions, discount: float) -> Caption:
    columns = [chosen.actions, chosen.rewards]
    columns += [chosen.rewards, chosen.best_next, chosen.targets, chosen.taken]
    text = (
        "It goes {w} and earns {3}.\n"
        "Target = reward + discount × best next Q = "
        f"{{3}} + {discount:g} × {{3}} = {{3}}; Q was {{3}}."
    )
    return Caption([text], Frames(np.column_stack(columns)), world.ACTIONS)


def _map(drive: Drive, sand: np.ndarray, steps: np.ndarray) -> Panel:
    decided = np.maximum(steps - 1, 0)
    cars = drive.record.cars[decided]
    cos, sin = np.cos(cars[:, world.HEADING]), np.sin(cars[:, world.HEADING])
    turn = np.stack([np.column_stack([cos, sin]), np.column_stack([-sin, cos])], axis=1)

    def on_car(offsets: np.ndarray) -> Frames:
        return Frames(plotting.to_panel(cars[:, None, :2] + offsets @ turn, BOUNDS), glide=True)

    sensors = drive.senses.offsets
    readings = drive.record.states[decided, : len(sensors)]
    goals, heading_for = (
        plotting.to_panel(np.array(world.GOALS), BOUNDS),
        cars[:, world.GOAL, None] == (0, 1),
    )
    fine = sand[::2, ::2].astype(np.uint8)
    coarse = 63 * (fine[::2, ::2] + fine[1::2, ::2] + fine[::2, 1::2] + fine[1::2, 1::2])
    to_px = 400 / world.HEIGHT
    layers = [
        Rasters(xy=np.zeros(2), levels=coarse, columns=coarse.shape[1], ramp=_SAND_RAMP),
        Points(
            xy=goals,
            colours=[GREEN],
            size=world.GOAL_RADIUS * to_px,
            opacity=Frames(np.where(heading_for, 0.35, 0.1)),
        ),
        Labels(
            xy=goals + np.array([(0.035, -0.045), (-0.035, 0.045)]),
            texts=["goal"],
            opacity=Frames(heading_for),
        ),
        Path(
            xy=plotting.to_panel(drive.path, BOUNDS),
            length=Frames(decided + 1),
            colours=[BLUE],
            size=1,
            opacity=0.55,
        ),
        Points(
            xy=on_car(sensors),
            colours=[RED],
            size=world.SENSOR_REACH * to_px,
            opacity=Frames(readings),
        ),
        Points(xy=on_car(sensors), size=world.SENSOR_REACH * to_px, hollow=True, opacity=0.6),
        Polygons(xy=on_car(_BODY), corners=len(_BODY)),
    ]
    return Panel(layers, aspect=world.WIDTH / world.HEIGHT)


def _brain(chosen: Decisions, names: tuple[str, ...]) -> Panel:
    spacing = min(0.058, 0.42 / len(names))
    inputs = plotting.column_of(0, len(names), spacing, 0.91 - spacing * (len(names) - 1) / 2)
    hidden = chosen.hidden[:, :_MOST_NEURONS]
    across = 10 if hidden.shape[1] <= 30 else 16
    place = np.arange(hidden.shape[1])
    top = inputs[-1, 1] - 0.08
    dots = np.column_stack(
        [0.05 + 0.9 * (place % across) / (across - 1), top - 0.06 - place // across * 0.5 / across]
    )
    actions = plotting.column_of(0, 3, 0.068, 0.1)

    some = (
        f", {hidden.shape[1]} of {chosen.hidden.shape[1]}"
        if hidden.shape != chosen.hidden.shape
        else ""
    )
    headings = {"Inputs": 0.975, f"Hidden activations{some}": top, "Q-value and chance": 0.24}
    is_chosen = chosen.actions[:, None] == np.arange(3)
    layers = [
        Labels(
            xy=np.array([(0, y) for y in headings.values()]),
            texts=[*headings],
            align="left",
            bold=True,
            size=15,
        ),
        *_bars(
            inputs,
            names,
            chosen.states.clip(-1, 1),
            (0.62, 0.79),
            colours=[GREY],
            size=200 * spacing,
        ),
        Labels(
            xy=inputs + np.array([1, 0]),
            texts=["{2}"],
            values=Frames(chosen.states),
            align="right",
            size=min(15, 400 * spacing),
        ),
        Points(
            xy=dots,
            colours=[GREY],
            size=80 / across,
            hollow=True,
            texts=["Activation {g}"],
            values=Frames(hidden),
        ),
        Points(
            xy=dots,
            colours=[RED],
            size=80 / across,
            opacity=Frames(hidden / hidden.max(axis=1, initial=1e-9, keepdims=True) * 2),
        ),
        *_bars(
            actions, world.ACTIONS, chosen.chances, (0.52, 0.8), colours=ACTION_COLOURS, size=16
        ),
        Labels(
            xy=actions + np.array([0.48, 0]),
            texts=["{3}"],
            values=Frames(chosen.q_values),
            align="right",
            size=15,
            bold=True,
            opacity=Frames(np.where(is_chosen, 1, 0.55)),
        ),
        Labels(
            xy=actions + np.array([1, 0]),
            texts=["{0}%"],
            values=Frames(100 * chosen.chances),
            align="right",
            size=15,
        ),
    ]
    return Panel(layers, aspect=0.68, framed=False)


def _bars(
    rows: np.ndarray,
    names: tuple[str, ...],
    lengths: np.ndarray,
    span: tuple[float, float],
    colours: Sequence[str],
    size: float,
) -> list[Layer]:
    ends = rows[:, None] + np.array([(span[0], 0), (span[1], 0)])
    colour = np.arange(len(rows)) % len(colours)
    return [
        Labels(xy=rows, texts=names, align="left", size=min(15, 2 * size)),
        Lines(xy=ends, colours=[GREY], size=size, opacity=0.15),
        Lines(xy=ends, colours=colours, colour=colour, size=size, reach=Frames(lengths)),
    ]

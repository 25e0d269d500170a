"""The map on the stage: sand, goals, the car and its trail, over the value of each place."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nnlib.car import Drive, Settings, world
from nnlib.car.maps import BOUNDS
from nnlib.car.training import world_for
from nnlib.car.values import PLACES, value_maps
from nnlib.charts.palette import BLUE, GREEN, RED, SAND
from nnlib.stage import plotting
from nnlib.stage.scene import Frames, Labels, Layer, Lines, Panel, Path, Points, Polygons, Rasters

_SAND_RAMP = plotting.ramp(SAND, SAND, np.interp(np.arange(256), (100, 156), (0, 0.75)))
_VALUE_RAMP = plotting.ramp(GREEN, GREEN, np.linspace(0, 0.8, 256))
_BODY = np.array([(15, 0), (-11, 9), (-6, 0), (-11, -9)])
_ARROW = 14  # px either side of its place
_TO_SIZE = 400 / world.HEIGHT
_GRAIN = 2048  # positions are rounded to this many across the panel, which packs far smaller


class Clip(NamedTuple):
    """Part of a drive, with a frame for the car after each of `steps` steps."""

    drive: Drive
    steps: np.ndarray

    @property
    def decided(self) -> np.ndarray:
        """Frame t shows the choice that made step t, so steps 0 and 1 show the same choice."""
        return np.maximum(self.steps - 1, 0)


def road_panel(
    clips: Sequence[Clip], owners: np.ndarray, sand: np.ndarray, settings: Settings
) -> Panel:
    """`owners` gives each frame's clip."""
    cars = np.concatenate([clip.drive.record.cars[clip.decided] for clip in clips])
    fine = sand[::2, ::2].astype(np.uint8)
    coarse = 63 * (fine[::2, ::2] + fine[1::2, ::2] + fine[::2, 1::2] + fine[1::2, 1::2])
    valued = settings.reward == "goal"
    layers = [
        *(_values(clips, owners, cars[:, world.GOAL], sand, settings) if valued else ()),
        Rasters(xy=np.zeros(2), levels=coarse, columns=coarse.shape[1], ramp=_SAND_RAMP),
        *_goals(cars[:, world.GOAL, None] == (0, 1)),
        *_trails(clips, owners),
        *_car(clips, cars),
    ]
    if valued:
        key = "green: the value of a place · arrows: its best way"
        layers.append(Labels(xy=np.array([0.99, 0.975]), texts=[key], align="right", backed=True))
    return Panel(layers, aspect=world.WIDTH / world.HEIGHT)


def _placed(points: np.ndarray) -> np.ndarray:
    scale = np.array([_GRAIN / world.WIDTH, _GRAIN / world.HEIGHT], np.float32)
    return np.rint(points.astype(np.float32) * scale) / _GRAIN


def _goals(heading_for: np.ndarray) -> list[Layer]:
    goals = plotting.to_panel(np.array(world.GOALS), BOUNDS)
    opacity = Frames(np.where(heading_for, 0.35, 0.1))
    inwards = np.array([(0.035, -0.045), (-0.035, 0.045)])
    return [
        Points(xy=goals, colours=[GREEN], size=world.GOAL_RADIUS * _TO_SIZE, opacity=opacity),
        Labels(xy=goals + inwards, texts=["goal"], opacity=Frames(heading_for)),
    ]


def _trails(clips: Sequence[Clip], owners: np.ndarray) -> Iterator[Layer]:
    for at, clip in enumerate(clips):
        corners = clip.decided + 1
        lengths = np.zeros(len(owners), np.min_scalar_type(corners[-1]))
        lengths[owners == at] = corners
        xy = _placed(clip.drive.path[: corners[-1]])
        width = 1 if at == len(clips) - 1 else 2
        yield Path(xy=xy, length=Frames(lengths), colours=[BLUE], size=width, opacity=0.55)


def _car(clips: Sequence[Clip], cars: np.ndarray) -> list[Layer]:
    cos, sin = np.cos(cars[:, world.HEADING]), np.sin(cars[:, world.HEADING])
    turn = np.stack([np.column_stack([cos, sin]), np.column_stack([-sin, cos])], axis=1)

    def on_car(offsets: np.ndarray) -> Frames:
        """Only from one step to the next is a straight line the way that the car went."""
        return Frames(_placed(cars[:, None, :2] + offsets @ turn), glide=len(clips) == 1)

    offsets = clips[0].drive.senses.offsets
    states = np.concatenate([clip.drive.record.states[clip.decided] for clip in clips])
    sensors, size = on_car(offsets), world.SENSOR_REACH * _TO_SIZE
    return [
        Points(xy=sensors, colours=[RED], size=size, opacity=Frames(states[:, : len(offsets)])),
        Points(xy=sensors, size=size, hollow=True, opacity=0.6),
        Polygons(xy=on_car(_BODY), corners=len(_BODY)),
    ]


def _values(
    clips: Sequence[Clip],
    owners: np.ndarray,
    goals: np.ndarray,
    sand: np.ndarray,
    settings: Settings,
) -> Iterator[Layer]:
    """A map for each brain and goal, shown in the frames that have both."""
    ground = world_for(settings, sand, clips[0].drive.senses.inputs)
    for goal in np.unique(goals):
        needed = np.unique(owners[goals == goal])
        maps = value_maps([clips[at].drive.layers for at in needed], ground, goal)
        for at, values, directions in zip(needed, *maps, strict=True):
            shown = Frames((owners == at) & (goals == goal))
            levels = (255 * np.nan_to_num(values).clip(0, 1)).astype(np.uint8)
            yield Rasters(
                xy=np.zeros(2),
                levels=levels,
                columns=levels.shape[1],
                ramp=_VALUE_RAMP,
                opacity=shown,
            )
            along = _ARROW * np.stack([np.cos(directions), np.sin(directions)], axis=-1)
            ends = np.stack([PLACES - along, PLACES + along], axis=2)[1:-1:2, 1::2]
            yield Lines(xy=_placed(ends), size=1.1, arrow=True, opacity=shown)

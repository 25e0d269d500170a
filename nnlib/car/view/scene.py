"""The car's scene: its learning or one test drive, with what it senses and thinks at each frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlib.car import Drive, Run, Settings, sand_map, trials, world
from nnlib.car.driving import record_drive
from nnlib.car.explanation import Decisions, decisions
from nnlib.car.maps import BRUSH_RADIUS
from nnlib.car.training import world_for
from nnlib.car.view import road
from nnlib.car.view.network import network_panel
from nnlib.car.view.road import Clip
from nnlib.charts.palette import BLUE, SAND
from nnlib.stage import plotting
from nnlib.stage.scene import Act, Caption, Curve, Frames, Readout, Scene, Tool

_SHORT_DRIVE = np.arange(0, 181, 3)  # the steps shown at each stage of training: time for one trip
_PREVIEW_EVERY = 50  # steps between the points of a preview's curve


class _Timeline(NamedTuple):
    steps: np.ndarray
    curve: Curve
    counted: np.ndarray | None = None


def scene(
    drive: Drive, sand: np.ndarray, settings: Settings, run: Run | None = None, final: bool = False
) -> Scene:
    """With `run`, a short drive by each of its brains leads up to the end of the test `drive`."""
    last = len(drive.record.actions)
    clips = [Clip(drive, np.array([last]) if run or final else np.arange(last + 1))]
    names = ["In the test drive, it"]
    if run and not final:
        clips[:0] = _short_drives(run, sand)
        names[:0] = _brain_names(run)
    owners = np.repeat(np.arange(len(clips)), [len(clip.steps) for clip in clips])
    each = (decisions(clip.drive, clip.decided, settings.discount) for clip in clips)
    chosen = Decisions(*map(np.concatenate, zip(*each, strict=True)))

    panels = [
        road.road_panel(clips, owners, sand, settings),
        network_panel([clip.drive.layers for clip in clips], owners, chosen, drive.senses.labels),
    ]
    steps, curve, counted = _training(run) if run else _driving(drive, final)
    caption = _caption(names, owners, chosen, settings.discount)
    return Scene(
        acts=[Act(steps, panels, caption, _readouts(clips), [curve], counted=counted)],
        description="The car on the map, beside its network from sensors to Q-values",
        rate=30,
        legend=[Tool(1, "Sand", SAND, radius=BRUSH_RADIUS / world.WIDTH), plotting.ERASER],
        drawable=True,
    )


def stage_at(frame: float) -> int:
    """The place in a run's checkpoints of the brain that a frame of its learning shows."""
    return int(frame) // len(_SHORT_DRIVE)


def scene_of(run: Run) -> Scene:
    """A run's learning, and a test drive on the same sand."""
    settings = run.settings
    sand = sand_map(settings.map, settings.drawing) if run.sand is None else run.sand
    return scene(trials.drive(run.checkpoints[-1], sand, settings=settings), sand, settings, run)


def _brain_names(run: Run) -> list[str]:
    names = [f"The brain from step {step:,}" for step in run.checkpoint_steps]
    if run.kept_step < run.settings.steps:
        names[-1] = f"The best brain, from step {run.kept_step:,},"
    return names


def _short_drives(run: Run, sand: np.ndarray) -> list[Clip]:
    """Each starts as the test drive does, and stands still once the car has arrived."""
    ground = world_for(run.settings, sand, run.checkpoints[0][0].weights.shape[1])
    clips = []
    for layers in run.checkpoints:
        drive = record_drive(layers, ground, run.settings, world.TEST_START, _SHORT_DRIVE[-1])
        end = drive.record.arrived.argmax() + 1 if drive.trips else _SHORT_DRIVE[-1]
        clips.append(Clip(drive, np.minimum(_SHORT_DRIVE, end)))
    return clips


def _training(run: Run) -> _Timeline:
    """Frames are numbered by halves, since in a link a whole number is a step of the test drive."""
    frames = np.arange(len(run.checkpoints) * len(_SHORT_DRIVE) + 1)
    stages = np.minimum(frames // len(_SHORT_DRIVE), len(run.checkpoints) - 1)
    score = Curve("score", BLUE, run.checkpoint_scores[stages], rises=True)
    return _Timeline(frames + 0.5, score, run.checkpoint_steps[stages])


def _driving(drive: Drive, final: bool) -> _Timeline:
    last = len(drive.record.actions)
    steps = np.append(np.arange(0, last, _PREVIEW_EVERY if final else 1), last)
    return _Timeline(steps, Curve("trips", BLUE, _so_far(drive.record.arrived, steps), rises=True))


def _so_far(flags: np.ndarray, steps: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(flags))[steps]


def _readouts(clips: Sequence[Clip]) -> list[Readout]:
    trips = [_so_far(drive.record.arrived, steps) for drive, steps in clips]
    shares = [_so_far(drive.record.on_sand, steps) / np.maximum(steps, 1) for drive, steps in clips]
    distinct, each = np.unique(np.concatenate(shares), return_inverse=True)
    percents = np.array([f"{share:.1%}" for share in distinct.tolist()], object)
    return [
        Readout("Trips", [*map(str, np.concatenate(trips).tolist())]),
        Readout("On sand", percents[each].tolist()),
    ]


def _caption(names: list[str], owners: np.ndarray, chosen: Decisions, discount: float) -> Caption:
    columns = [len(world.ACTIONS) + owners, chosen.actions, chosen.rewards]
    columns += [chosen.rewards, chosen.best_next, chosen.targets, chosen.taken]
    text = (
        "{w} goes {w} and earns {3}.\n"
        "Target = reward + discount × best next Q = "
        f"{{3}} + {discount:g} × {{3}} = {{3}}; Q was {{3}}."
    )
    return Caption([text], Frames(np.column_stack(columns).round(3)), [*world.ACTIONS, *names])

"""What the car page shows, and its controls."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np

from nnlib import car
from nnlib.car.maps import MAPS, painted
from nnlib.car.settings import MAX_DEPTH
from nnlib.car.training import checkpoint_steps
from nnlib.car.view.scene import scene
from nnlib.data.drawing import Drawing, decode, encode
from nnlib.engine.blueprint import Layer
from nnlib.progress import Progress
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.stage.scene import Scene
from nnlib.ui import controls, uploads
from nnlib.ui.page import Page
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.staging import Dial
from nnlib.ui.state import State
from nnlib.ui.work import Done

_NEW_SAND = {
    "retrain": "Retrain from scratch",
    "cope": "Keep the brain as it is",
    "learn": "Go on learning",
}
_RECIPE_LABELS = {"tuned": "Tuned", "course": "The course's", "walls": "For the walls"}


class Screen(car.Settings, BaseScreen):
    WORK: ClassVar = {
        "drawing": Work("sand", rests_on=("map",)),
        "test_drawing": Work("sand", rests_on=("map", "test_map")),
        "brain": Work("loaded brain", uploaded_in="Take home"),
    }

    UNLISTED: ClassVar = ("stage",)

    test_map: Annotated[str, Control("Test map", choices={"same": "The same", **MAPS})] = "same"
    new_sand: Annotated[
        str, Control("On new sand", "What painting, or another test map, does.", choices=_NEW_SAND)
    ] = "retrain"
    test_drawing: Annotated[Drawing, Control("Test drawing")] = ""
    stage: Annotated[
        int, Control("Training step shown", limits=(-1, 1_000_000), words={-1: "the last"})
    ] = -1
    brain: Annotated[UploadName, Control("Loaded brain")] = ""

    @property
    def draws_on(self) -> str:
        return "test_drawing" if self.paints_test_map else "drawing"

    def after(self, changes: Mapping[str, Any]) -> Self:
        """Sand that was painted for the test alone joins the map when the car retrains on it."""
        screen = super().after(changes)
        if self.paints_test_map and not screen.paints_test_map and "test_drawing" not in changes:
            strokes = [*decode(screen.drawing), *decode(screen.test_drawing)]
            return screen.replace(drawing=encode(strokes), test_drawing="")
        return screen

    @property
    def paints_test_map(self) -> bool:
        return self.test_map != "same" or self.new_sand != "retrain"


class Ground(NamedTuple):
    """The sand of the test drive, as a recipe that is small enough to be a cache key."""

    map: str
    drawing: str
    then: str

    @property
    def sand(self) -> np.ndarray:
        return painted(car.sand_map(self.map, self.drawing), self.then)


class Shown(NamedTuple):
    run: Done[car.Run] | None  # none for a loaded brain that is not learning
    drive: Done[car.Drive]
    ground: Ground


def preview() -> bytes:
    return pack(scene(car.drive(), car.sand_map(), car.Settings().discount), still=True)


def shown_by(page: Page[Screen], screen: Screen) -> Shown:
    settings = screen.part(car.Settings)
    base = (screen.map, screen.drawing) if screen.test_map == "same" else (screen.test_map, "")
    ground = Ground(*base, screen.test_drawing if screen.paints_test_map else "")

    brain, run = uploads.current(page.state, "brain", screen), None
    if brain is None:
        brain = run = page.compute(car.train, settings)
    if screen.new_sand == "learn":
        brain = run = page.compute(_learn_on, brain, settings, ground)
    return Shown(run, page.compute(_test, brain, screen.stage, settings, ground), ground)


def scene_on(drive: car.Drive, ground: Ground, discount: float, final: bool) -> Scene:
    return scene(drive, ground.sand, discount, final)


def _layers(brain: car.Run | list[Layer], step: int = -1) -> list[Layer]:
    return brain.checkpoints[brain.checkpoint_at(step)] if isinstance(brain, car.Run) else brain


def _learn_on(
    brain: car.Run | list[Layer], settings: car.Settings, ground: Ground, progress: Progress
) -> car.Run:
    return car.train(settings, ground.sand, start=_layers(brain), progress=progress)


def _test(
    brain: car.Run | list[Layer], step: int, settings: car.Settings, ground: Ground
) -> car.Drive:
    return car.drive(_layers(brain, step), ground.sand, settings=settings)


def checkpoint_dial(screen: Screen) -> Dial:
    *earlier, last = checkpoint_steps(screen.steps).tolist()
    control = Control(
        "Brain after step", "From clueless to skilled.", (*earlier, -1), words={-1: f"{last:,}"}
    )
    unfinished = 0 <= screen.stage < last
    chosen = max(step for step in earlier if step <= screen.stage) if unfinished else -1
    return Dial("stage", control, chosen)


def world_controls(state: State[Screen]) -> None:
    if state.screen.test_map == "same":
        controls.ground(state, "map", "drawing", state.screen.draws_on)
        controls.setting(state, "test_map")
    else:
        controls.ground(state, "map", "drawing")
        controls.ground(state, "test_map", "test_drawing")
    controls.setting(state, "new_sand", "senses", "reward", "sand_penalty", "edge_penalty")


def learning_controls(state: State[Screen]) -> None:
    recipes = {_RECIPE_LABELS[name]: changes for name, changes in car.RECIPES.items()}
    controls.presets(
        state,
        "Recipe",
        recipes,
        keep=("map", "drawing", "test_map", "test_drawing", "new_sand", "seed", "brain"),
    )
    controls.setting(
        state,
        "discount",
        "batch_size",
        "replay_size",
        "learn_every",
        "target_every",
        "double",
        "rate_fades",
        "keep_best",
    )


def brain_controls(state: State[Screen]) -> None:
    uploads.switch(state, "brain", "Use your loaded brain")
    controls.setting(state, "policy")
    if state.screen.policy == "epsilon":
        controls.setting(state, "epsilon")
    if state.screen.policy != "argmax":
        controls.setting(state, "temperature")
    controls.setting(state, "restart_every")
    controls.hidden_layers(state, 1, MAX_DEPTH)

"""What the car page shows, and its controls."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np

from nnlib import car
from nnlib.car.maps import MAPS, painted
from nnlib.car.settings import MAX_DEPTH
from nnlib.car.training import checkpoint_steps
from nnlib.car.view.scene import scene
from nnlib.data.drawing import Drawing, decode, encode, is_cleared
from nnlib.engine.blueprint import Layer
from nnlib.progress import Progress
from nnlib.settings import Control
from nnlib.stage.packing import pack
from nnlib.stage.scene import Scene
from nnlib.ui import controls, uploads
from nnlib.ui.desk import Desk
from nnlib.ui.screen import BaseScreen, UploadName, Work
from nnlib.ui.staging import Dial, dials
from nnlib.ui.state import State
from nnlib.ui.work import Done

KEPT_BY_RECIPES = "map", "drawing", "test_map", "test_drawing", "new_sand", "seed", "brain", "watch"
_NEW_SAND = {
    "retrain": "Train a new brain",
    "cope": "Keep the old brain",
    "learn": "Go on learning",
}
_WATCH = {"learning": "The learning", "drive": "One test drive"}
_RECIPE_LABELS = {
    "tuned": "Tuned",
    "goal": "Reward only at the goal",
    "course": "The course's",
    "walls": "For the walls",
}


class Ground(NamedTuple):
    """The sand of the test drive, as a recipe that is small enough to be a cache key."""

    map: str
    drawing: str
    then: str

    @property
    def sand(self) -> np.ndarray:
        sand = car.sand_map(self.map, self.drawing)
        return painted(sand, self.then) if self.then else sand


class Screen(car.Settings, BaseScreen):
    """The viewer sees one map and one drawing.

    While a brain is kept, `map` and `drawing` remember the sand that it first learnt on, and the
    viewer's changes go to `test_map` and `test_drawing`.
    """

    WORK: ClassVar = {
        "drawing": Work("sand", rests_on=("map",)),
        "test_drawing": Work("sand", rests_on=("map", "test_map")),
        "brain": Work("loaded brain", rests_on=("senses", "hidden"), uploaded_in="Take home"),
    }

    UNLISTED: ClassVar = ("stage", "test_map", "watch")

    drawing: Annotated[Drawing, Control("Training sand")] = ""
    test_map: Annotated[str, Control("New map", choices={"same": "none", **MAPS})] = "same"
    new_sand: Annotated[
        str,
        Control("On new sand", "What happens when you paint, or change map.", choices=_NEW_SAND),
    ] = "retrain"
    test_drawing: Annotated[Drawing, Control("New sand")] = ""
    stage: Annotated[
        int, Control("Training step shown", limits=(-1, 1_000_000), words={-1: "the last"})
    ] = -1
    brain: Annotated[UploadName, Control("Loaded brain")] = ""
    watch: Annotated[str, Control("Play shows", choices=_WATCH)] = "learning"

    @property
    def unlisted(self) -> tuple[str, ...]:
        """A link can hold sand that is not on the map in view."""
        if self.test_map != "same":
            return (*self.UNLISTED, "drawing")
        return (*self.UNLISTED, "test_drawing") if self.draws_on == "drawing" else self.UNLISTED

    @property
    def draws_on(self) -> str:
        return (
            "drawing" if self.test_map == "same" and self.new_sand == "retrain" else "test_drawing"
        )

    @property
    def ground(self) -> Ground:
        base = (self.map, self.drawing) if self.test_map == "same" else (self.test_map, "")
        return Ground(*base, "" if self.draws_on == "drawing" else self.test_drawing)

    @property
    def learnt_on(self) -> Ground:
        return self.ground if self.new_sand == "learn" else Ground(self.map, self.drawing, "")

    @property
    def retraining(self) -> dict[str, Any]:
        """The changes that train a new brain on the sand in view."""
        name, drawing, then = self.ground
        strokes = [*decode("" if is_cleared(then) else drawing), *decode(then)]
        fresh = self.defaults("new_sand", "test_map", "test_drawing", "brain")
        return {**fresh, "map": name, "drawing": encode(strokes) if then else drawing}

    @property
    def has_learning(self) -> bool:
        """Whether every run on the stage has a training to play."""
        if (pinned := self.pinned) and pinned.shown("watch") == "drive":
            return False
        return not self.brain or self.new_sand == "learn"

    @property
    def as_pin(self) -> str:
        return super(Screen, self.reset("watch")).as_pin

    def differences(self, other: Self) -> list[str]:
        """Both runs on a stage are watched in the same way. The choice about sand titles a pin."""
        names = (name for name in super().differences(other) if name != "watch")
        return sorted(names, key=lambda name: name != "new_sand")

    def shown(self, name: str) -> Any:
        match name:
            case "map":
                return self.ground.map
            case "new_sand" if self.new_sand == "retrain" and (
                self.brain or self.test_map != "same"
            ):
                return "cope"
            case "watch" if self._names_a_drive or not self.has_learning:
                return "drive"
        return super().shown(name)

    def setting_to(self, dial: str, value: Any) -> Mapping[str, Any]:
        match dial, value:
            case "new_sand", "retrain":
                return self.retraining
            case "new_sand", _ if self.draws_on == "drawing":
                return {"new_sand": value, "test_drawing": ""}
            case "map", _ if self.draws_on == "test_drawing":
                name = "same" if (value, "") == (self.map, self.drawing) else value
                kept = {"new_sand": self.shown("new_sand"), "drawing": self.drawing}
                return {**kept, "test_map": name, "test_drawing": ""}
            case "watch", _:
                return {"watch": value, "stage": -1}
        return super().setting_to(dial, value)

    def after(self, changes: Mapping[str, Any]) -> Self:
        """What Play shows stays as it is, unless `changes` names it."""
        screen = super().after({"watch": "drive", **changes} if self._names_a_drive else changes)
        if screen.watch == "learning" and screen.at == 0 and screen.has_learning:
            return screen.replace(at=0.5)
        return screen

    @property
    def _names_a_drive(self) -> bool:
        """By its brain, or by one of its steps. Frames of the learning are numbered by halves."""
        return self.stage >= 0 or (self.at >= 0 and self.at % 1 == 0)


class Shown(NamedTuple):
    run: Done[car.Run] | None  # none for a loaded brain that is not learning
    drive: Done[car.Drive]
    ground: Ground


def preview() -> bytes:
    return pack(scene(car.drive(), car.sand_map(), car.Settings(), final=True), still=True)


def shown_by(desk: Desk[Screen], screen: Screen) -> Shown:
    settings, ground = screen.part(car.Settings), screen.ground
    brain, run = uploads.current(desk.state, "brain", screen), None
    if brain is None:
        brain = run = desk.compute(car.train, settings)
    if screen.new_sand == "learn":
        brain = run = desk.compute(_learn_on, brain, settings, ground)
    return Shown(run, desk.compute(_test, brain, screen.stage, settings, ground), ground)


def scene_on(
    drive: car.Drive, ground: Ground, settings: car.Settings, run: car.Run | None, final: bool
) -> Scene:
    return scene(drive, ground.sand, settings, run, final)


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


def stage_dials(screen: Screen, loaded: bool) -> list[Dial]:
    """Only those that would change what is on the stage."""
    if loaded and screen.new_sand != "learn":
        return dials(screen, "new_sand")
    shown = dials(screen, "learning_rate", *([] if loaded else ["hidden"]), "steps")
    if screen.has_learning:
        shown += dials(screen, "watch")
    if screen.shown("watch") == "drive":
        shown.append(_checkpoint_dial(screen))
    return [*shown, *dials(screen, "new_sand")]


def _checkpoint_dial(screen: Screen) -> Dial:
    *earlier, last = checkpoint_steps(screen).tolist()
    control = Control(
        "Brain after step", "From clueless to skilled.", (*earlier, -1), words={-1: f"{last:,}"}
    )
    unfinished = 0 <= screen.stage < last
    chosen = max(step for step in earlier if step <= screen.stage) if unfinished else -1
    return Dial("stage", control, chosen)


def world_controls(state: State[Screen]) -> None:
    screen = state.screen
    in_view = ["drawing"] if screen.test_map == "same" else []
    controls.ground(state, "map", *in_view, screen.draws_on)
    controls.setting(state, "senses", "reward", "sand_penalty", "edge_penalty")


def learning_controls(state: State[Screen]) -> None:
    recipes = {_RECIPE_LABELS[name]: changes for name, changes in car.RECIPES.items()}
    recipes[_RECIPE_LABELS["walls"]] = {**car.RECIPES["walls"], "test_map": "same"}
    controls.presets(state, "Recipe", recipes, keep=KEPT_BY_RECIPES)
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
    controls.setting(state, "policy")
    if state.screen.policy == "epsilon":
        controls.setting(state, "epsilon")
    if state.screen.policy != "argmax":
        controls.setting(state, "temperature")
    controls.setting(state, "restart_every")
    controls.hidden_layers(state, 1, MAX_DEPTH)

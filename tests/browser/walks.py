"""Seeded random sequences of real actions, since most faults need two or three in a row.

After each, the link reproduces the screen, the viewer's own work is present or one Undo away, and
nothing raises.
"""

import math
import random
from functools import cache
from urllib.parse import urlsplit

from playwright.sync_api import expect

from nnlib import car, forward
from nnlib.car.brains import brain_bytes
from nnlib.data.drawing import CLEARED
from nnlib.forward import export
from nnlib.lessons import LESSONS
from tests.browser.files import table, two_columns
from tests.screens import opened, stage_options

TITLES = {lesson.path: lesson.title for lesson in LESSONS}
WORK = (
    "points",
    "start",
    "drawing",
    "weights",
    "answers",
    "backward_answers",
    "off",
    "placed",
    "schedule",
    "table",
    "brain",
)
UPLOADS = {"table", "brain"}
MENUS = {
    "perceptron": ("Data", "Dataset", ["AND", "XOR", "Clouds"]),
    "forward": ("Network", "Example", ["XOR", "Many rows", "One hidden layer"]),
    "descent": ("Data", "Curve", ["Wave", "Bump", "Parabola"]),
    "car": ("World", "Map", ["Open", "Road", "Walls"]),
}
COUNTED = "stage => [...(stage.player.scene.acts.at(-1).counted?.numbers ?? [])]"


@cache
def weights_file(lesson, seed):
    if lesson == "car":
        return brain_bytes(car.train(car.Settings(steps=500, seed=seed)).model)
    return export.model_bytes(forward.Settings(width=3, seed=seed))


class Walk:
    """An action does nothing if the page does not offer it just now."""

    def __init__(self, viewer, lesson, dice):
        self.viewer, self.page, self.lesson, self.dice = viewer, viewer.page, lesson, dice
        self.made, self.own = set(), set()

    @property
    def work(self):
        return {pair for pair in self.viewer.query.items() if pair[0] in WORK}

    def uses_upload(self):
        query = self.viewer.query
        return any(kind in query or f"{kind}=" in query.get("pin", "") for kind in UPLOADS)

    def draw(self):
        tools = self.viewer.stage.locator(".legend button")
        if not tools.count():
            return
        if tools.first.get_attribute("aria-pressed") != "true":
            tools.first.click()
        main = 1 if "pin" in self.viewer.query else 0
        with self.viewer.rerun():
            self.page.mouse.click(
                *self.viewer.place(self.dice.uniform(0.1, 0.9), self.dice.uniform(0.1, 0.9), main)
            )

    def edit(self):
        value = f"{self.dice.uniform(-2, 2):.4f}"
        if "practice" in self.viewer.query:
            with self.viewer.rerun():
                self.page.get_by_role("textbox", name="output").first.fill(value)
                self.page.keyboard.press("Enter")
        elif self.lesson == "classifier":
            self.viewer.fold("Inspect")
            if not self.viewer.button("Switch the node off or on").count() or "off" in dict(
                self.work
            ):
                return
            self.viewer.press("Switch the node off or on")
        elif self.lesson == "car":
            for name in "Play shows", "On new sand":
                if (menu := self.viewer.stage.get_by_role("combobox", name=name)).count():
                    with self.viewer.rerun():
                        menu.select_option(index=int(not menu.evaluate("m => m.selectedIndex")))
        elif self.lesson == "descent":
            if "by_hand" not in self.viewer.query:
                with self.viewer.rerun():
                    self.page.get_by_text("By hand", exact=True).click()
            self.drag()
        elif "table" not in self.viewer.query:
            self.viewer.fold("Edit")
            if self.viewer.query.get("drawing") == CLEARED or "coordinates" in self.viewer.query:
                return
            self.viewer.type_in_cell(1, 0.5, 0, value)

    def drag(self):
        """A weight or the starting line, by the keyboard's route, which finds it anywhere."""
        kinds = self.viewer.stage.evaluate("stage => stage.player.cursor.kinds[0]?.layer.drag")
        if kinds:
            if (tool := self.viewer.stage.locator("[aria-pressed=true]")).count():
                tool.click()
            self.viewer.button("Share").press("Tab")
            self.page.keyboard.press("ArrowRight")
            with self.viewer.new_scene():
                self.page.keyboard.press("Shift+ArrowUp")

    def upload(self):
        if "practice" in self.viewer.query:
            return
        tables = {"perceptron": table, "descent": two_columns, "classifier": table}.get(self.lesson)
        seed = self.dice.randrange(10**4)
        self.viewer.fold("Your data" if tables else "Take home")
        with self.viewer.new_scene():
            content = tables(60, seed) if tables else weights_file(self.lesson, seed)
            self.viewer.upload("mine", content)

    def clear(self):
        if not self.viewer.button("Clear").is_visible():
            return
        self.viewer.press("Clear")

    def resize(self):
        name = self.dice.choice(["Hidden size", "Depth", "Steps"])
        slider = self.viewer.stage.get_by_role("slider", name=name)
        if not slider.count():
            return
        with self.viewer.rerun():
            slider.press("ArrowLeft" if slider.input_value() != "0" else "ArrowRight")
            slider.blur()

    def preset(self):
        if self.lesson == "classifier":
            self.viewer.press(self.dice.choice(["Ring", "Moons", "Two clouds"]))
            return
        group, name, options = MENUS[self.lesson]
        with self.viewer.group(group):
            menu = self.page.get_by_role("combobox", name=name, exact=True)
            if self.lesson in ("forward", "car") or menu.count():
                others = [each for each in options if each != menu.input_value()]
                self.viewer.choose(name, self.dice.choice(others))

    def experiment(self):
        if "practice" in self.viewer.query:
            self.viewer.press("New exercise")
            return
        self.page.get_by_role("button", name="Experiments").click()
        with self.viewer.rerun():
            self.page.get_by_role("menuitem").nth(self.dice.randrange(4)).click()

    def change_midway(self):
        self.pause()
        self.viewer.settle()
        if "at" in self.viewer.query:
            self.viewer.press("Change from here")
            self.viewer.slide("Batch size after", "ArrowLeft")
            self.viewer.press("Done")

    def reset(self):
        self.viewer.press("Reset")

    def pin(self):
        if self.lesson != "forward":
            self.viewer.press("Unpin" if "pin" in self.viewer.query else "Pin")
            return
        with self.viewer.rerun():
            self.page.get_by_text("Practice", exact=True).click()

    def turn(self):
        self.viewer.press("Forward only" if "view" in self.viewer.query else "Backpropagate")

    def pause(self):
        scrubber = self.page.get_by_role("slider", name="Scrubber")
        if "by_hand" in self.viewer.query and not scrubber.is_visible():
            return  # there are no steps to pause at
        scrubber.fill(str(self.dice.randint(0, min(5, int(scrubber.get_attribute("max"))))))

    def present(self):
        shown = self.viewer.showing
        for _ in range(2):
            with self.viewer.rerun():
                self.page.get_by_text("Present", exact=True).click()
        assert self.viewer.showing == shown

    def switch_page(self):
        shown = self.viewer.showing
        self.viewer.go_to("Perceptron" if self.lesson != "perceptron" else "Forward propagation")
        if self.dice.random() < 0.5:
            self.viewer.go_to(TITLES[self.lesson])
        else:
            with self.viewer.rerun():
                self.page.go_back()
        assert self.viewer.showing == shown

    def back(self):
        earlier = self.page.evaluate("navigation.entries()[navigation.currentEntry.index - 1]?.url")
        if not earlier or urlsplit(earlier).path != f"/{self.lesson}":
            return
        with self.viewer.rerun():
            self.page.go_back()
        if "present" in self.viewer.query:  # the other actions' buttons are hidden there
            self.back()

    def reload(self):
        shown = self.viewer.showing
        self.viewer.reload()
        self.survived(shown)

    def reconnect(self):
        shown = self.viewer.showing
        with self.viewer.asleep():
            pass
        self.survived(shown)

    def survived(self, shown):
        if self.uses_upload():
            self.viewer.sees("is not shown")
        else:
            assert self.viewer.showing == shown

    def check_link(self):
        query, (figures, scene, step, tab, _) = self.viewer.query, self.viewer.showing
        stranger = opened(self.lesson, query)
        if self.uses_upload():
            assert "is not shown" in stranger.warning[0].value
            return
        options = stage_options(stranger)
        assert options["id"] == scene  # which holds the picture and figures of every step
        assert [each.value for each in stranger.metric] in ([], figures)
        shown, last = step.replace(",", "").split()[1::2]
        if counted := self.viewer.stage.evaluate(COUNTED):
            assert counted[math.floor(options["at"])] == int(shown)
        else:
            assert (int(last) if options["at"] < 0 else math.ceil(options["at"])) == int(shown)
        assert tab == ([stranger.session_state[f"{self.lesson}_tabs"]] if stranger.tabs else [])

    def check_work(self):
        """Undo is not always tried at once, so that several replacements can follow each other."""
        present = self.work & self.made
        if self.own <= present or (not present and self.dice.random() < 0.5):
            self.own = present if self.own <= present else self.own
            return
        with self.viewer.rerun():
            self.viewer.stage.locator(".undo").click()
        assert self.own <= self.work
        self.own = self.work & self.made

    def take(self, name):
        makes = name in ("draw", "edit", "drag", "upload", "change_midway")
        if name == "clear" and not self.own <= self.work:
            self.own = set()  # Clear is then the next thing to undo
        before = self.work
        getattr(self, name)()
        self.viewer.settle()
        expect(self.page.get_by_test_id("stAlertContentError")).to_have_count(0)
        if makes:
            self.made |= self.work - before - {("drawing", CLEARED)}
            self.own = self.work & self.made
        self.check_link()
        self.check_work()


ACTIONS = [
    *["draw", "edit"] * 2,
    *(
        "drag",
        "upload",
        "clear",
        "resize",
        "preset",
        "experiment",
        "reset",
        "pin",
        "pause",
        "present",
    ),
    *("switch_page", "back", "back", "reload", "reconnect"),
]


def take_a_walk(visit, lesson, seed):
    dice = random.Random(f"{lesson} {seed}")
    walk = Walk(visit(lesson), lesson, dice)
    actions = ACTIONS + {"forward": ["turn"], "classifier": ["change_midway"]}.get(lesson, [])
    for name in ["draw", "edit", *dice.sample(actions, len(actions))]:
        print(name, walk.viewer.query)
        walk.take(name)

"""The car's sentence: what to look at, or what went wrong and which seed does better."""

from collections.abc import Callable

from nnlib import car
from nnlib.car import diagnosis
from nnlib.car.view.screen import Ground, Screen, Shown
from nnlib.progress import Progress
from nnlib.ui import uploads, work
from nnlib.ui.page import Page
from nnlib.ui.staging import Button
from nnlib.wording import count


def lead(screen: Screen) -> str:
    if screen.shown("watch") == "learning":
        shown = "Play shows a short drive at each stage, then the test."
    else:
        shown = "This is a test drive, with learning off."
    if screen.new_sand == "learn":
        return f"The old brain went on learning on this sand. {shown}"
    if screen.learnt_on != screen.ground and not screen.brain:
        return f"This brain learnt before the sand changed. {shown}"
    if screen.reward == "goal":
        return f"Only arriving pays, and green is what the car expects from each place. {shown}"
    return f"From rewards alone, the car learns to reach goals and avoid sand. {shown}"


def give_verdict(page: Page[Screen], shown: Shown) -> Callable[[], None]:
    """Say what is known now. The function returned tries other seeds, once the page is all sent."""
    screen, (run, drive, ground) = page.screen, shown
    if run and 0 <= screen.stage < screen.steps:
        page.verdict("This brain has not finished training. Slide on to a later one.")
        return lambda: None
    trained_here = bool(run) and screen.learnt_on == ground
    if trouble := page.compute(_trouble, drive, ground, run if trained_here else None).value:
        page.verdict(trouble, alarm=True)
    from_scratch = screen.new_sand != "learn" and not uploads.current(page.state, "brain")

    def try_seeds() -> None:
        if not (run and trained_here and from_scratch and page.wants_verdict):
            return
        if not diagnosis.may_be_unlucky(run.value, drive.value):
            return
        if found := work.compute(_better_seed, run, drive, ground).value:
            seed, trips = found
            luck = "jams" if diagnosis.jam_in(drive.value) else "falls short"
            page.verdict(
                f"This seed {luck}, with {count(drive.value.trips, 'trip')}. "
                f"The same settings make {trips} with seed {seed}.",
                alarm=bool(trouble),
                button=Button(f"Use seed {seed}", {"name": "set", "changes": {"seed": seed}}),
            )

    return page.unless_crowded(try_seeds)


def _trouble(drive: car.Drive, ground: Ground, run: car.Run | None) -> str:
    return diagnosis.trouble_with(drive, ground.sand, run.settings if run else None)


def _better_seed(
    run: car.Run, drive: car.Drive, ground: Ground, progress: Progress
) -> tuple[int, int] | None:
    return diagnosis.better_seed(run, drive, ground.sand, progress)

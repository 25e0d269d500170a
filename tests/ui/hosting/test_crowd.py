import resource
import subprocess
import sys

from nnlib.ui.hosting import crowd, open_files


def room():
    clock = [0.0]
    return crowd.Crowd(lambda: clock[0]), clock


def test_one_busy_viewer_is_no_crowd():
    here, _ = room()
    for _ in range(100):
        here.note("lecturer")
    assert not here.is_large and here.seats("lecturer")


def test_a_crowd_gets_no_previews_until_it_has_settled():
    here, clock = room()
    for seat in range(crowd.LARGE + 1):
        here.note(str(seat))
    assert here.is_large and not here.seats("0")
    clock[0] += crowd.SECONDS
    assert not here.is_large and here.seats("0") and here.quiet_seconds == crowd.SECONDS


def test_a_seat_is_kept_by_asking_and_lost_by_resting():
    here, clock = room()
    assert all(here.seats(str(seat)) for seat in range(crowd.SEATS)) and not here.seats("late")
    clock[0] += 0.6 * crowd.SEAT_SECONDS
    assert all(here.seats(str(seat)) for seat in range(1, crowd.SEATS))
    clock[0] += 0.6 * crowd.SEAT_SECONDS
    assert here.seats("late") and not here.seats("0")


def test_the_usual_limit_on_open_files_is_raised():
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    script = (
        "from resource import *; from nnlib.ui.hosting import open_files;"
        f"setrlimit(RLIMIT_NOFILE, (1024, {hard})); open_files.allow_many();"
        "print(getrlimit(RLIMIT_NOFILE)[0])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) == min(
        hard, open_files.ENOUGH
    )

"""For longer walks, set WALK_SEEDS to a number of seeds."""

import os

import pytest

from tests.browser.walks import TITLES, take_a_walk

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALK_SEEDS", 1))))
@pytest.mark.parametrize("lesson", TITLES)
def test_any_sequence_keeps_the_link_true_and_the_work_safe(visit, lesson, seed):
    take_a_walk(visit, lesson, seed)

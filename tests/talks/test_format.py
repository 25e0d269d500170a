import base64
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnlib import talks
from nnlib.errors import InputError
from nnlib.talks import goals
from nnlib.ui.talking import slides

HEAD = "# Mine\n\nNeural Lab talk, format 1\n\n"
BY_HAND = (
    "\ufeff# Week 3\r\nNeural Lab talk, format 1\r\n"
    "## Two folds\r\nCan two neurons\r\nclose it?\r\n"
    "> No: {Test accuracy}.\r\n"
    "* link: <https://example.org/lab/classifier?hidden=2&at=50&present=1>"
    "\r\n* controls: hidden picture\r\n\r\n##\r\n- Link: /car\r\n- Controls: none\r\n"
    "- Steps: 25, 0\r\n- Goal: Trips at least 30\r\n"
)
WEEK_3 = talks.Talk(
    "Week 3",
    (
        talks.Slide(
            "classifier",
            "hidden=2",
            "Two folds",
            "Can two neurons close it?",
            "No: {Test accuracy}.",
            (50,),
            ("hidden", "picture"),
        ),
        talks.Slide("car", steps=(0, 25), controls=(), goal="Trips at least 30"),
    ),
)
STORED_LINK = (
    "1.eNpVjzFrw0AMhXf9igde3daxyWJoPWToErzEkFk9K_Tw9WTuzoRQ-t-j0qHtpvek7_FU4SyyoCMaZUsccOQ3FA"
    "5LjYumDy7YEVUVpquaEeZMdOCIYjIaoDHDBc0CXwaiF4za43OSXMDOWaC7fT0SPeDo49LjyQXO2V-8pOHdz7PE59"
    "aWpyJr7rFvbD5oLEmDyZ-DGqt3ZUvyXeNvEqdfsqnR7v_BUaOY8aocekzJrxn2SxC2Zl1Dd-moS5c"
)


def test_a_file_written_by_hand_reads_as_meant():
    assert talks.from_markdown(BY_HAND.encode()) == WEEK_3


@pytest.mark.parametrize(
    "lines",
    [
        "- **Link:** [The car](https://example.org/car?seed=2)\n- **Steps**: 0,25, 1000.",
        "- Link: `/car?seed=2`\n- Steps: 0 25,1000",
    ],
)
def test_markdowns_own_ways_of_writing_are_read(lines):
    (slide,) = talks.from_markdown(f"{HEAD}## A\n{lines}\n- Controls: steps, steps").slides
    assert slide == talks.Slide("car", "seed=2", "A", steps=(0, 25, 1000), controls=("steps",))


def test_a_format_1_link_still_opens():
    assert talks.from_link(STORED_LINK) == WEEK_3


words = st.text("#>-*+\\ \n\tLink:goal é\u2028<{}[]", max_size=20) | st.text(max_size=20)
screens = st.builds(
    talks.Slide,
    lesson=st.sampled_from(["forward", "car"]),
    query=st.sampled_from(["", "hidden=3,4&pin=%3Fsteps%3D10"]),
    title=words,
    caption=words | st.just("- Link: /car"),
    reveal=words,
    steps=st.lists(st.integers(0, 2 * 10**7).map(lambda half: half / 2), max_size=3).map(tuple),
    controls=st.sampled_from([None, (), ("steps", "picture")]),
    goal=st.sampled_from(["", "Loss at most 0.1; seed is 3"]),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.builds(talks.Talk, words, st.lists(screens, max_size=3).map(tuple)))
def test_any_talk_comes_back_from_its_file_and_its_link(talk):
    assert talks.from_markdown(talks.to_markdown(talk).encode()) == talk
    assert talks.from_link(talks.to_link(talk)) == talk


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs the line"),
        (b"\xff\xfe#\x00", "UTF-8"),
        (HEAD.replace("1", "2"), "newer Neural Lab"),
        (HEAD + "x" * 100_000, "100 KB"),
        (HEAD + "- Link: /car", "must start with"),
        (HEAD + "## A\n- Link: /car\n" * 61, "60 screens"),
        (HEAD + "## A\nno link", "Screen 1: It needs a line"),
        (HEAD + "## A\n- Link: /car\nB\n- Link: /car", "twice"),
        (HEAD + "## A\n- Link: /car\n### B\nWords", "only heading"),
        (HEAD + "## A\n- Link: javascript:alert(1)", "must lead to one of"),
        (HEAD + "## A\n- Link: /car\n- Step: 3", "only Link, Steps"),
        (HEAD + "## A\n- Link: /car\n- Steps: 1,000", "no commas inside"),
        (HEAD + "## A\n- Link: /car\n- Steps: nan", "Write steps"),
        (HEAD + "## A\n- Link: /car\n- Goal: win", "Write a goal"),
        (HEAD + "## A\n" + "word " * 100 + "\n- Link: /car", "300 characters"),
        (HEAD + "## A\n- Link: /car\n## B\n- Link: /car?steps=0", "Screen 2: Steps must be"),
        (HEAD + "## A\n- Link: /car\n- Controls: wheels", "no control called wheels"),
        (HEAD + "## A\n- Link: /classifier?table=abc", "upload"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_told_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        slides.check_all(talks.from_markdown(text))


BOMB = "1." + base64.urlsafe_b64encode(zlib.compress(bytes(8_000_000))).decode()


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (STORED_LINK[:-9], "cut short"),
        ("1.é", "cut short"),
        ("2" + STORED_LINK[1:], "newer"),
        ("../lessons", "built-in talks are"),
        ("1." + "A" * 20_000, "too large"),
        (BOMB, "100 KB"),
    ],
    ids=lambda value: value[:9],
)
def test_a_bad_link_is_told_its_fault(link, cause):
    with pytest.raises(InputError, match=cause):
        talks.from_link(link)


def test_a_goal_names_what_falls_short():
    goal = "test accuracy at least 95%; neurons at most 8; Dataset is two spirals"
    shown = {"Test accuracy": "95.0%", "neurons": "8", "Dataset": "Two spirals"}
    assert goals.shortfalls(goal, shown) == []
    shown |= {"Test accuracy": "–", "neurons": "1,024", "Dataset": "Circle"}
    assert goals.shortfalls(goal, shown) == [
        "test accuracy –",
        "neurons 1,024",
        "Dataset Circle",
    ]
    assert goals.shortfalls("Loss at most 1e-4.", {"Loss": "3.5e-05"}) == []
    assert "no figure or setting called Los" in goals.shortfalls("Los at most 1", shown)[0]

"""The talks that come with the app. The lecture is each lesson's talk in turn."""

from functools import cache
from pathlib import Path

from nnlib.lessons import LESSONS
from nnlib.talks.markdown import from_markdown
from nnlib.talks.talk import Talk

LECTURE = "lecture"
BUILT_IN = LECTURE, *(lesson.path for lesson in LESSONS), "challenges"


@cache
def built_in(name: str = LECTURE) -> Talk:
    if name != LECTURE:
        return from_markdown((Path(__file__).parent / "texts" / f"{name}.md").read_bytes())
    slides = (slide for lesson in LESSONS for slide in built_in(lesson.path).slides)
    return Talk("From one neuron to deep Q-learning", tuple(slides))

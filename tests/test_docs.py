"""The manual's examples run, and its links lead where they say."""

import doctest
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from nnlib import talks
from nnlib.lessons import LESSONS
from nnlib.ui import links
from nnlib.ui.screen import BaseScreen
from nnlib.ui.talking import slides
from nnlib.ui.talking.screen import TalkScreen
from tests.screens import screen_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SCREENS = {lesson.path: screen_of(lesson.path) for lesson in LESSONS} | {talks.PATH: TalkScreen}


def test_the_library_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(
        str(ROOT / "docs/library.md"), module_relative=False, optionflags=doctest.ELLIPSIS
    )
    assert result.attempted and not result.failed


def test_every_link_to_the_app_applies_whole():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    found = re.findall(r"\(http://localhost:8501/(\w+)\??(\S*)\)", text)
    assert {lesson for lesson, _ in found} == set(SCREENS)
    named = (dict(parse_qsl(query)) for page, query in found if page == talks.PATH)
    assert {query.get("talk", "lecture") for query in named} == set(talks.BUILT_IN)
    for lesson, query in found:
        for part in query, dict(parse_qsl(query)).get("pin", "?")[1:]:
            screen, problems = links.from_text(SCREENS[lesson], part)
            assert (set(screen.changes()), problems) == (set(dict(parse_qsl(part))), []), query


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_between_pages_resolves(page):
    for path, anchor in re.findall(r"\]\(([\w./]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor.replace("-", " ") in headings, anchor


@pytest.mark.parametrize("lesson", SCREENS)
def test_every_setting_is_listed(lesson):
    row = re.search(rf"\| `{lesson}` \|(.*)", (ROOT / "docs/formats.md").read_text("utf-8"))[1]
    assert set(re.findall(r"`(\w+)`", row)) == {*SCREENS[lesson].model_fields} - {
        *BaseScreen.model_fields
    }


def test_the_example_talk_opens_as_written():
    text = re.search("```markdown\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"), re.S)[
        1
    ]
    talk = talks.from_markdown(text)
    slides.check_all(talk)
    assert talks.to_markdown(talk) == text

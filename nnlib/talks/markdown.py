"""A talk as a Markdown file. docs/formats.md describes it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from nnlib.errors import InputError
from nnlib.talks.talk import Slide, Talk

FORMAT = 1
MOST_BYTES = 100_000
_FORMAT_LINE = re.compile(r"Neural Lab talk, format (\d{1,6})\.?")
_FIELD = re.compile(r"[-*+]\s+\**(link|steps|controls|goal)\**\s*:\**(.*)", re.IGNORECASE)
_WRAPPED = re.compile(r"\[[^]]*\]\((.*)\)")  # a link as Markdown writes one
_OF_THE_VIEWER = "at", "present", "tab", "extra"  # in a link from Share, and no part of a screen


def to_markdown(talk: Talk) -> str:
    blocks = [f"# {talk.title}", f"Neural Lab talk, format {FORMAT}"]
    for slide in talk.slides:
        blocks += _blocks(slide)
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


def _blocks(slide: Slide) -> Iterator[str]:
    yield f"## {slide.title}"
    yield re.sub(r"^(?=[-*+#>\\])", r"\\", slide.caption)
    yield slide.reveal and f"> {slide.reveal}"
    fields = {
        "Link": f"/{slide.lesson}?{slide.query}".removesuffix("?"),
        "Steps": steps_text(slide.steps),
        "Controls": "" if slide.controls is None else ", ".join(slide.controls) or "none",
        "Goal": slide.goal,
    }
    yield "\n".join(f"- {name}: {text}" for name, text in fields.items() if text)


def steps_text(steps: tuple[float, ...]) -> str:
    return ", ".join(f"{step:.6f}".rstrip("0").rstrip(".") for step in steps)


def read_steps(text: str) -> tuple[float, ...]:
    between = r",(?!\d{3}\b)|\s"  # 1,000 could be one step or two
    words = [word for word in re.split(between, text.strip(" .")) if word]
    if not all(re.fullmatch(r"\d+(\.\d+)?", word) for word in words):
        raise InputError("Write steps like this, with no commas inside a number: 0, 25, 1000.")
    return tuple(map(float, words))


def from_markdown(text: str | bytes) -> Talk:
    if len(text) > MOST_BYTES:
        raise InputError(f"A talk can have {MOST_BYTES // 1000} KB.")
    try:
        text = text.decode("utf-8-sig") if isinstance(text, bytes) else text
    except UnicodeDecodeError:
        raise InputError("A talk must be a text file, saved as UTF-8.") from None
    sections: list[list[str]] = [[]]
    for line in map(str.strip, text.splitlines()):
        if re.match(r"##(\s|$)", line):
            sections.append([])
        if line:
            sections[-1].append(line)
    head, *screens = sections
    talk = Talk(_title_in(head))
    for number, lines in enumerate(screens, 1):
        try:
            slide = _slide(lines)
        except InputError as error:
            raise InputError(f"Screen {number}: {error}") from None
        talk = talk.extended(slide)
    return talk


def _title_in(head: list[str]) -> str:
    version = next((int(found[1]) for line in head if (found := _FORMAT_LINE.fullmatch(line))), 0)
    if not version:
        raise InputError(f'A talk needs the line "Neural Lab talk, format {FORMAT}" at its top.')
    if version > FORMAT:
        raise InputError(f"This talk has format {version}, and needs a newer Neural Lab.")
    if any(map(_FIELD.fullmatch, head)):
        raise InputError('Each screen must start with "## " and its title.')
    return next((line[1:] for line in head if re.match(r"#(\s|$)", line)), Talk.title)


def _slide(lines: list[str]) -> Slide:
    fields: dict[str, str] = {}
    caption, reveal = [], []
    for line in lines[1:]:
        if found := _FIELD.fullmatch(line):
            if found[1].lower() in fields:
                raise InputError(f'It has "{found[1]}" twice. Start each screen with "## ".')
            fields[found[1].lower()] = found[2].strip(" \t`")
        elif line.startswith(">"):
            reveal.append(line[1:])
        elif re.match(r"#{3,}\s", line):
            raise InputError('Its only heading is its title. Start each screen with "## ".')
        elif re.match(r"[-*+]\s+\w+:", line):
            raise InputError("Its list can have only Link, Steps, Controls and Goal.")
        else:
            caption.append(line.removeprefix("\\"))
    if "link" not in fields:
        raise InputError('It needs a line such as "- Link: /classifier?hidden=3".')
    chosen: dict[str, Any] = {"goal": fields.get("goal", "")}
    if "steps" in fields:
        chosen["steps"] = read_steps(fields["steps"])
    if "controls" in fields:
        names = fields["controls"].lower().replace(",", " ").split()
        chosen["controls"] = tuple(name for name in dict.fromkeys(names) if name != "none")
    chosen |= {"title": lines[0][2:], "caption": " ".join(caption), "reveal": " ".join(reveal)}
    return replace(slide_at(fields["link"]), **chosen)


def slide_at(link: str) -> Slide:
    """Only the link's last part counts, so one from any copy of the app will do."""
    wrapped = _WRAPPED.fullmatch(link)
    path, _, query = (wrapped[1] if wrapped else link).strip("<>").partition("?")
    pairs = dict(parse_qsl(query, keep_blank_values=True))
    paused = read_steps(pairs["at"]) if pairs.get("at", "-1") != "-1" else ()
    kept = {name: text for name, text in pairs.items() if name not in _OF_THE_VIEWER}
    return Slide(path.rstrip("/").rpartition("/")[2], urlencode(kept, safe=",()"), steps=paused)

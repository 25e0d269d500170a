"""Settings to a URL's query and back. Only what differs from the defaults is written."""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode

from nnlib.errors import InputError
from nnlib.settings import BaseSettings

Model = TypeVar("Model", bound=BaseSettings)
MAX_VALUE_CHARACTERS = 12_000
REPLACED = " The link's value was replaced by the default."


def to_query(settings: BaseSettings) -> dict[str, str]:
    return {name: _as_text(value) for name, value in settings.changes().items()}


def to_text(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=",()")


def parsed(text: str) -> dict[str, str]:
    return dict(parse_qsl(text, keep_blank_values=True))


def from_text(model: type[Model], text: str) -> tuple[Model, list[str]]:
    return from_query(model, parsed(text))


def from_query(model: type[Model], query: Mapping[str, str]) -> tuple[Model, list[str]]:
    """The settings, with the default in place of each bad value, and a sentence about each."""
    values, problems = {}, []
    for name in model.model_fields:
        if name in query:
            try:
                value = _from_text(model, name, query[name])
                model(**{name: value})
                values[name] = value
            except InputError as error:
                problems.append(f"{error}{REPLACED}")
    return model(**values), problems


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(
            f"({_as_text(each)})" if isinstance(each, tuple) else _as_text(each) for each in value
        )
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return str(int(value) if isinstance(value, bool) else value)


def _from_text(model: type[BaseSettings], name: str, text: str) -> Any:
    """Pydantic reads single values and the items of a list; only nesting needs parsing here."""
    label = model.control(name).label
    if len(text) > MAX_VALUE_CHARACTERS:
        raise InputError(f"{label} is too large for a link.")
    if not isinstance(model.model_fields[name].default, tuple):
        return text
    if "(" not in text:
        return text.split(",") if text else ()
    quoted = re.sub(r"\b[a-z]\w*", r'"\g<0>"', text)
    try:
        return json.loads(f"[{quoted}]".replace("(", "[").replace(")", "]"))
    except (ValueError, RecursionError):
        raise InputError(f"{label} is damaged, perhaps because the link was cut short.") from None


def check_fits(settings: BaseSettings) -> None:
    """Refuse what a reload could not bring back."""
    for name, text in to_query(settings).items():
        _from_text(type(settings), name, text)

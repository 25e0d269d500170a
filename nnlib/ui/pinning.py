"""How a pinned run differs from the one beside it, in words."""

from nnlib.ui.state import Screen

_TITLED = 2  # differences that fit above a picture


def titles(pinned: Screen, now: Screen) -> tuple[str, str]:
    names = _differences(pinned, now)
    if not names:
        return "Pinned", "Now: change a setting to compare"
    named, more = names, ""
    if len(names) > _TITLED:
        named, more = names[:1], f"; {len(names) - 1} more below"
    first, second = map(
        "; ".join, zip(*(_phrases(pinned, now, name) for name in named), strict=True)
    )
    return f"Pinned: {first}{more}", f"Now: {second}{more}"


def unlisted(pinned: Screen, now: Screen) -> str:
    """The differences that the titles have no room for."""
    names = _differences(pinned, now)
    if len(names) <= _TITLED:
        return ""
    parts = (
        f"{now.control(name).label} {' → '.join(_values(pinned, now, name))}" for name in names[1:]
    )
    return f"From pinned to now: {'; '.join(parts)}."


def _differences(pinned: Screen, now: Screen) -> list[str]:
    return [name for name in pinned.differences(now) if name != "pin"]


def _phrases(pinned: Screen, now: Screen, name: str) -> list[str]:
    label, values = now.control(name).label, _values(pinned, now, name)
    if name not in now.WORK or "yours" not in values:
        return [f"{label} {value}" for value in values]
    noun = now.WORK[name].noun
    said = {
        "yours": f"Your {noun}",
        "changed": f"Your other {noun}",
        "none": f"Without your {noun}",
    }
    return [said.get(value, f"{label} {value}") for value in values]


def _values(pinned: Screen, now: Screen, name: str) -> tuple[str, str]:
    before, after = (each.control(name).describe(getattr(each, name)) for each in (pinned, now))
    return before, "changed" if after == before else after

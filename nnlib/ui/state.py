"""What one viewer has on one page. It lives in the session, and is mirrored in the URL.

Widgets only show it and change it. `bind="query-params"` cannot do this job: it stores labels,
shares names between pages, and knows nothing of settings whose widgets are folded away.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, TypeVar

import streamlit as st

from nnlib.errors import InputError
from nnlib.settings import BaseSettings, Control
from nnlib.ui import links


class Talk(BaseSettings):
    """What every page's link can hold besides its lesson's settings."""

    present: Annotated[
        bool, Control("Present", "Large type, the picture and the main sliders.")
    ] = False
    at: Annotated[int, Control("Paused step", limits=(-1, 10_000_000))] = -1
    pin: Annotated[str, Control("Pinned run")] = ""  # its query, after a "?"

    @property
    def next_seed(self) -> int:
        return (getattr(self, "seed", 0) + 1) % 1_000_000


Screen = TypeVar("Screen", bound=Talk)


@dataclass
class State(Generic[Screen]):
    name: str
    screen: Screen
    private: dict[str, Any] = field(default_factory=dict)  # uploads and such, which no link holds
    problems: list[str] = field(default_factory=list)  # shown until the next change
    changed: bool = False  # since the URL was last written
    written: dict[str, str] = field(default_factory=dict)

    def update(self, **changes: Any) -> None:
        """Apply the changes, or if one is bad keep everything and say why."""
        try:
            screen = self.screen.replace(**{"at": -1, **changes})
            links.check_fits(screen)
            self.screen, self.problems, self.changed = screen, [], True
        except InputError as error:
            self.problems = [str(error)]

    def restart(self, changes: Mapping[str, Any]) -> None:
        """The lesson's defaults and then `changes`. Presenter mode stays as it is."""
        self.screen = type(self.screen)(present=self.screen.present)
        self.update(**changes)

    def changes(self) -> dict[str, Any]:
        """How the screen differs from the lesson's defaults, presenting and pausing aside."""
        return self.screen.replace(present=False, at=-1).changes()

    def shows(self, changes: Mapping[str, Any]) -> bool:
        """Whether the screen is the lesson's defaults with exactly these changes."""
        return self.changes() == type(self.screen)(**changes).changes()

    def key(self, name: str) -> str:
        """A widget key that no other page uses."""
        return f"{self.name}_{name}"

    @property
    def pinned(self) -> Screen | None:
        return (
            links.from_text(type(self.screen), self.screen.pin[1:])[0] if self.screen.pin else None
        )


def pin_text(screen: Talk) -> str:
    return "?" + links.to_text(links.to_query(screen.replace(present=False, at=-1, pin="")))


def open_state(name: str, model: type[Screen]) -> State[Screen]:
    """From the URL if the viewer changed that (a link, a reload, Back), else as they left it."""
    state: State[Screen] = st.session_state.setdefault(f"state_{name}", State(name, model()))
    query = {key: st.query_params[key] for key in st.query_params if key in model.model_fields}
    returning = st.session_state.get("page") != name and not query
    st.session_state["page"] = name
    if not state.changed and not returning and query != state.written:
        state.screen, state.problems = links.from_query(model, query)
        state.problems += links.from_text(model, state.screen.pin[1:])[1]
        state.written = (
            query  # as it came, so that Back can pass a link that we would spell otherwise
        )
    elif state.changed or returning:
        state.changed, state.written = False, links.to_query(state.screen)
        if state.written != query:
            st.query_params.from_dict(state.written)
    return state

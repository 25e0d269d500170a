"""Scenes and their player as one HTML file, which needs no server and may fetch nothing."""

import base64
import html
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from nnlib.stage.packing import identity, pack, player
from nnlib.stage.scene import Scene

_NOTEBOOK_HEIGHT = 560  # px


def as_text(packed: bytes) -> str:
    return base64.b64encode(packed).decode()


def screen(packed: bytes, **options: Any) -> dict[str, Any]:
    """A scene that the player can open later, without asking Python."""
    return {"options": {"id": identity(packed), "at": -1, **options}, "scene": as_text(packed)}


def page(title: str, screens: Sequence[Mapping[str, Any]], **options: Any) -> str:
    shared = {"offline": True, "locked": True, "leads": True, "fills": True, **options}
    screens = [{**each, "options": each["options"] | shared} for each in screens]
    return Template(Path(__file__).with_suffix(".html").read_text("utf-8")).substitute(
        title=html.escape(title),
        stage=f"<style>{player()['css']}</style>{player()['html']}",
        screens=json.dumps(screens).replace("<", "\\u003c"),  # so that no text can end its script
        link=player()["link"],
        sources=player()["sources"],
    )


def in_notebook(scene: Scene) -> str:
    source = html.escape(page(scene.description, [screen(pack(scene))], guest=True))
    return (
        f'<iframe title="{html.escape(scene.description)}" srcdoc="{source}" '
        f'style="width: 100%; height: {_NOTEBOOK_HEIGHT}px; border: 0"></iframe>'
    )

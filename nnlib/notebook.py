"""In a notebook, a result shows itself as the page's player."""

from pkgutil import resolve_name
from typing import ClassVar


class Playable:
    # The function that makes its scene: by name, so that a model loads no view until it is shown.
    SCENE: ClassVar[str]

    def _repr_html_(self) -> str:
        return resolve_name("nnlib.stage.standalone:in_notebook")(resolve_name(self.SCENE)(self))

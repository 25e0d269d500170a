"""One palette for charts and stage, legible on light and dark.

The first six hues follow Okabe and Ito's set for colour-blind viewers. Shapes differ too.
"""

BLUE, RED, GREEN = "#2b83d6", "#e05a1b", "#009e73"
GREY, SAND, PURPLE = "#8a8f98", "#d9a441", "#8a63d2"
CLASS_COLOURS = (
    BLUE,
    RED,
    GREEN,
    "#cc79a7",
    "#e6b000",
    "#56c4e9",
    PURPLE,
    "#999933",
    "#b03a5b",
    GREY,
)
CLASS_SHAPES = (
    "circle",
    "triangle-up",
    "square",
    "diamond",
    "triangle-down",
    "cross",
    "x",
    "pentagon",
    "star",
    "hexagon",
)
ACTION_COLOURS = (GREEN, BLUE, RED)  # straight, left, right


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def translucent(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*channels(colour), opacity)

"""One colour and one stroke for each idea, shared by every widget and saved picture."""

from dataclasses import dataclass, replace
from typing import Any, Literal

# Light and dark. The hues follow Okabe and Ito, so that colour-blind readers can tell them apart.
COLOURS = {
    "paper": ("#ffffff", "#111111"),
    "ink": ("#1f2933", "#e8eaed"),
    "muted": ("#5b6570", "#a9b1ba"),
    "grid": ("#e9ecef", "#2a2d31"),
    "border": ("#c3c9d0", "#4a5058"),
    "data": ("#37424e", "#d5dbe1"),
    "fit": ("#0068a8", "#56b4e9"),
    "guess": ("#c25100", "#ff9a4d"),
    "residual": ("#a8438a", "#e592c8"),
    "explained": ("#00805d", "#3ccba3"),
    "mean": ("#6b7480", "#9aa3ad"),
    "accent": ("#9a6b00", "#f0c93c"),
}

Marker = Literal["circle", "square", "diamond", "triangle-up", "triangle-down", "cross"]


@dataclass(frozen=True)
class Style:
    """How a layer is drawn. Sizes are in pixels."""

    colour: str
    width: float = 1.5
    dash: Literal["solid", "dashed", "dotted"] = "solid"
    fill: float = 0.0  # the opacity of a shape's inside; a dot is solid or, at 0, hollow
    opacity: float = 1.0
    marker: Marker = "circle"
    size: float = 10.0  # a dot's diameter, or the height of text
    align: Literal["start", "middle", "end"] = "middle"
    stacks: bool = False  # whether rectangles are drawn one by one, so that overlaps darken

    def replace(self, **changes: Any) -> Style:
        return replace(self, **changes)


DATA = Style("data", fill=1, width=1, opacity=0.9, size=11)
SELECTED = Style("accent", width=2.5, size=21)
FIT = Style("fit", width=2.5)
GUESS = Style("guess", width=2.5, dash="dashed")
HANDLE = Style("guess", fill=1, marker="diamond", size=16)
RESIDUAL = Style("residual", width=1.5)
RESIDUAL_AREA = Style("residual", width=1, fill=0.2)
GUESS_AREA = Style("guess", width=1, fill=0.18)
EXPLAINED_AREA = Style("explained", width=1, fill=0.2)
TOTAL_AREA = Style("mean", width=1, fill=0.2)
MEAN = Style("mean", width=1.5, dash="dashed")
MEAN_POINT = Style("mean", fill=1, width=1, marker="cross", size=14)
GUIDE = Style("muted", width=1)
LABEL = Style("muted", size=12)

_GROUP_COLOURS = ("guess", "explained", "residual", "accent", "data")
_GROUP_MARKERS: tuple[Marker, ...] = (
    "circle",
    "triangle-up",
    "square",
    "diamond",
    "triangle-down",
    "cross",
)


def get_group_style(position: int) -> Style:
    """Five colours against six shapes: thirty groups pass before a pairing repeats."""
    return DATA.replace(colour=_GROUP_COLOURS[position % 5], marker=_GROUP_MARKERS[position % 6])


def get_css_colour(name: str) -> str:
    return f"var(--slr-{name}, {COLOURS[name][0]})"


def build_colour_rules() -> str:
    """Return the CSS that defines each colour's variable for light and dark pages."""
    light, dark = (
        "".join(f"--slr-{name}:{pair[index]};" for name, pair in COLOURS.items())
        for index in (0, 1)
    )
    # Not `.vscode-dark`: VS Code keeps widget outputs white in its dark theme.
    dark_page = ':is([data-jp-theme-light="false"], .theme-dark):not(.vscode-dark)'
    return (
        f".slr-widget{{color-scheme:light;{light}}}"
        f"{dark_page} .slr-widget{{color-scheme:dark;{dark}}}"
    )

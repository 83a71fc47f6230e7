"""A scene: for each panel, named layers of dots, paths and text in data coordinates.

A view is a pure function from a state to a scene. Keep a layer in the scene, empty, while a drag
could bring it back, and let its coordinates vary smoothly, because the preview extrapolates them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slr_widgets.state.state import State

from .frame import Frame
from .theme import LABEL, Style

FloatArray = NDArray[np.float64]

MAX_SEPARATE_RECTANGLES = 60  # each one is an SVG element
OFF_PANEL = -10.0  # the normalized coordinate of a dot or text that is outside the axes
_MAX_COORDINATE = 1_000.0  # normalized; browsers misdraw paths that extend much further


@dataclass(frozen=True)
class DragHandler:
    """Makes a layer respond to the pointer and the keyboard.

    `move(state, item, x, y)` returns the state with `item` at (x, y), and `describe(state, item)`
    returns its tooltip. An item is a dot's index in its layer or, if `points` is set, the index of
    the data point that the dot shows; data points can also be selected and removed. A draggable
    path must be one straight line, and (x, y) is then the position at which it is held.
    """

    describe: Callable[[State, int], str]
    move: Callable[[State, int, float, float], State] | None = None
    axes: Literal["xy", "x", "y"] = "xy"
    points: NDArray[np.intp] | None = None
    is_primary: bool = False  # whether arrow keys move this handle when nothing is selected


@dataclass(frozen=True)
class Layer:
    """Items of one kind and style. In a path, NaN separates one piece from the next."""

    name: str
    kind: Literal["dots", "path", "text"]
    x: FloatArray
    y: FloatArray
    style: Style
    legend: str = ""
    drag_handler: DragHandler | None = None
    texts: tuple[str, ...] = ()
    sizes: tuple[float, ...] = ()  # a diameter for each dot, when the style's size is 0
    smooth: bool = True  # False if the coordinates are discontinuous, as in a histogram

    def normalize_coordinates(self, frame: Frame) -> FloatArray:
        """Return x and y as two rows, mapped so that `frame` spans [0, 1].

        The browser receives only these, so its float32 never has to hold an offset such as 1.7e9.
        """
        if not self.x.size:
            return np.empty((2, 0))
        with np.errstate(all="ignore"):
            values = np.array([frame.x.normalize_values(self.x), frame.y.normalize_values(self.y)])
        if self.kind == "path":
            values[:, np.isnan(values).any(axis=0)] = np.nan
            return values.clip(-_MAX_COORDINATE, _MAX_COORDINATE)
        # Dots are not clipped, so that one on the edge is drawn whole.
        values[:, ~(np.abs(values - 0.5) <= 0.5 + 1e-9).all(axis=0)] = OFF_PANEL
        return values


Scene = dict[str, list[Layer]]
Frames = dict[str, Frame]


def split_rectangles(values: FloatArray) -> FloatArray:
    """Return one row of five corners for each rectangle in a `create_rectangles` layer."""
    separator = np.full((1, *values.shape[1:]), np.nan)
    return np.concatenate([values, separator]).reshape(-1, 6, *values.shape[1:])[:, :5]


def create_dots(name: str, x: ArrayLike, y: ArrayLike, style: Style, **options: Any) -> Layer:
    x, y = _broadcast_flat(x, y)
    return Layer(name, "dots", x, y, style, **options)


def create_text(
    name: str, x: ArrayLike, y: ArrayLike, texts: Sequence[str], style: Style = LABEL
) -> Layer:
    x, y = _broadcast_flat(x, y)
    return Layer(name, "text", x, y, style, texts=tuple(texts))


def create_curves(name: str, x: ArrayLike, y: ArrayLike, style: Style, **options: Any) -> Layer:
    """Return one curve, or one for each row. If `style` has a fill, they are polygons."""
    rows = np.array(np.broadcast_arrays(np.atleast_2d(x), np.atleast_2d(y)), dtype=float)
    separated = np.concatenate([rows, np.full((*rows.shape[:2], 1), np.nan)], axis=2)
    # bqplot logs an error for a path that ends in NaN, so the last separator is dropped.
    return Layer(
        name, "path", separated[0].ravel()[:-1], separated[1].ravel()[:-1], style, **options
    )


def create_segments(
    name: str,
    x1: ArrayLike,
    y1: ArrayLike,
    x2: ArrayLike,
    y2: ArrayLike,
    style: Style,
    **options: Any,
) -> Layer:
    """Return a line segment from each (x1, y1) to its (x2, y2)."""
    x1, y1, x2, y2 = _broadcast_flat(x1, y1, x2, y2)
    return create_curves(name, np.array([x1, x2]).T, np.array([y1, y2]).T, style, **options)


def create_rectangles(
    name: str,
    x1: ArrayLike,
    y1: ArrayLike,
    x2: ArrayLike,
    y2: ArrayLike,
    style: Style,
    **options: Any,
) -> Layer:
    """Return a rectangle between each (x1, y1) and its opposite corner (x2, y2).

    Where two overlap, the fill cancels unless (x2 − x1)(y2 − y1) has the same sign in both.
    """
    x1, y1, x2, y2 = _broadcast_flat(x1, y1, x2, y2)
    x, y = np.array([x1, x1, x2, x2, x1]).T, np.array([y1, y2, y2, y1, y1]).T
    return create_curves(name, x, y, style, **options)


def _broadcast_flat(*values: ArrayLike) -> list[FloatArray]:
    return [np.asarray(array, dtype=float).ravel() for array in np.broadcast_arrays(*values)]

"""The layers that many views share: the points, a line, its residuals and their squares."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from slr_widgets.state.state import State
from slr_widgets.stats.line import Line

from . import theme
from .frame import Frame
from .scene import (
    MAX_SEPARATE_RECTANGLES,
    DragHandler,
    FloatArray,
    Layer,
    create_dots,
    create_rectangles,
    create_segments,
    create_text,
)
from .theme import Style

MAX_COLOURED_GROUPS = 12
_HANDLE_POSITIONS = (0.2, 0.8)  # normalized x
_LABEL_INSET, _LABEL_OFFSET = 0.02, 0.075  # from the edge, normalized; from the line, in units
_DUPLICATE_STYLE = theme.DATA.replace(size=0, opacity=0.35)


def create_point_layers(
    state: State,
    x: FloatArray | None = None,
    y: FloatArray | None = None,
    *,
    drag_handler: DragHandler | None = None,
    by_group: bool = True,
) -> list[Layer]:
    """Return the visible points, the discs behind duplicates, and the selection ring.

    By default the points are at the data's x and y, and can be dragged. Pass `x` and `y`, one
    value for each of `state.visible_indices`, to draw the same points in other coordinates. There
    they can be selected, and also dragged if `drag_handler` has a `move`.
    """
    indices, data = state.visible_indices, state.data
    if drag_handler is None:
        move = State.with_point_moved if x is None and y is None else None
        drag_handler = DragHandler(describe_point, move)
    x, y = data.x[indices] if x is None else x, data.y[indices] if y is None else y
    size = float(np.interp(state.initial.data.n, [30, 150, 1_000], [11, 8, 6]).round())
    layers = [_create_duplicate_discs(x, y, size)]
    for name, legend, style, members in _split_groups(state, by_group):
        options = {"legend": legend, "drag_handler": replace(drag_handler, points=indices[members])}
        layers.append(
            create_dots(name, x[members], y[members], style.replace(size=size), **options)
        )
    is_selected = indices == (-1 if state.selected is None else state.selected)
    return [*layers, create_dots("selected", x[is_selected], y[is_selected], theme.SELECTED)]


def get_group_styles(state: State) -> dict[str, Style]:
    """Return a style for each group, or none if there are more than `MAX_COLOURED_GROUPS`."""
    names = state.initial.group_names
    if len(names) > MAX_COLOURED_GROUPS:
        return {}
    return {name: theme.get_group_style(index) for index, name in enumerate(names)}


def _split_groups(state: State, by_group: bool) -> list[tuple[str, str, Style, Any]]:
    """Return the layer name, legend, style and mask of each group of visible points."""
    groups = state.data.groups
    styles = get_group_styles(state) if by_group else {}
    if groups is None or not styles:
        return [("points", "", theme.DATA, slice(None))]
    labels = np.array([groups[i] for i in state.visible_indices], dtype=object)
    named = [(f"group {name}", name, style, labels == name) for name, style in styles.items()]
    return [*named, ("points", "", theme.DATA, labels == "")]


def _create_duplicate_discs(x: FloatArray, y: FloatArray, dot_size: float) -> Layer:
    """Return a disc behind points that share a position, whose area grows with their count."""
    positions, counts = np.unique(x + 1j * y, return_counts=True)
    is_duplicate = (counts > 1) & ~np.isnan(positions)
    positions, counts = positions[is_duplicate], counts[is_duplicate]
    sizes = tuple(np.minimum(dot_size + 3.5 * np.sqrt(counts), 40).tolist())
    options = {"sizes": sizes, "legend": "repeated points (larger: more)"}
    return create_dots("stacks", positions.real, positions.imag, _DUPLICATE_STYLE, **options)


def get_point_name(state: State, index: int) -> str:
    names = state.data.names
    return (names[index] if names is not None else "") or f"Point {index + 1}"


def describe_point(state: State, index: int) -> str:
    data, name, indices = state.data, get_point_name(state, index), state.visible_indices
    group = data.groups[index] if data.groups is not None else ""
    x, y = data.x[index], data.y[index]
    duplicate_count = np.count_nonzero((data.x[indices] == x) & (data.y[indices] == y))
    return (
        f"{name}{f' ({group})' if group else ''}: "
        f"{data.x_label} {data.format_x(x)}, {data.y_label} {data.format_y(y)}"
        f"{f', one of {duplicate_count} here' if duplicate_count > 1 else ''}"
    )


def create_line(name: str, line: Line | None, frame: Frame, style: Style, **options: Any) -> Layer:
    """Return `line` across the whole frame, or an empty layer if it is ``None``."""
    if line is None:
        return create_segments(name, [], [], [], [], style, **options)
    x = np.array([frame.x.low, frame.x.high])
    y = line.predict(x)
    # A nearly vertical line is shortened, to keep its ends in the range that a browser can draw.
    clipped = y.clip(frame.y.denormalize_value(-100), frame.y.denormalize_value(100))
    if (clipped != y).any() and line.slope:
        x, y = x + (clipped - y) / line.slope, clipped
    return create_segments(name, x[0], y[0], x[1], y[1], style, **options)


def create_line_label(
    name: str,
    line: Line | None,
    frame: Frame,
    text: str,
    style: Style,
    end: Literal["left", "right"] = "right",
) -> Layer:
    """Return `text` in the colour of `style`, beside the `end` of the visible part of `line`.

    The text extends inwards, on the side that the line slopes away from. The layer is empty if
    `line` is ``None`` or outside the frame.
    """
    label_style = theme.LABEL.replace(
        colour=style.colour, align="end" if end == "right" else "start"
    )
    empty = create_text(name, [], [], [], label_style)
    if line is None:
        return empty
    left, right = frame.y.normalize_values(line.predict(np.array([frame.x.low, frame.x.high])))
    outer, rise = (right, left - right) if end == "right" else (left, right - left)
    # The normalized distance from the edge, and the height there, at which the label fits.
    offset = _LABEL_OFFSET / frame.height
    limit = 1.6 * offset
    height = np.clip(outer + rise * _LABEL_INSET, limit, 1 - limit)
    distance = (height - outer) / rise if abs(rise) > 1e-9 else _LABEL_INSET
    if not (0 <= distance <= 1 and 0 <= outer + rise * distance <= 1):
        return empty
    x = frame.x.denormalize_value(1 - distance if end == "right" else distance)
    y = frame.y.denormalize_value(height + (-offset if rise > 0.02 else offset))
    return create_text(name, x, y, [text], label_style)


def create_fitted_line(state: State, frame: Frame, *, hidden: bool = False) -> Layer:
    line = None if hidden else get_best_line(state)
    return create_line("line", line, frame, theme.FIT, legend="least-squares line")


def get_best_line(state: State) -> Line | None:
    return state.fit.line if state.fit else None


def compute_heights(state: State, line: Line | None) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return x, y and the prediction of `line` for each visible point; empty if it is ``None``."""
    indices = state.visible_indices if line else state.visible_indices[:0]
    x, y = state.data.x[indices], state.data.y[indices]
    return x, y, line.predict(x) if line else y


def create_residuals(
    name: str, state: State, line: Line | None, style: Style, **options: Any
) -> Layer:
    x, y, predicted = compute_heights(state, line)
    return create_segments(name, x, y, x, predicted, style, **options)


def create_squares(
    name: str,
    x: FloatArray,
    start: FloatArray,
    end: FloatArray,
    frame: Frame,
    style: Style,
    *,
    side: int = 1,
    **options: Any,
) -> Layer:
    """Return a shape that is square on screen on each vertical segment from `start` to `end`.

    The width is signed, so that a square shrinks smoothly through zero to the other side.
    """
    opposite_x = x - side * (start - end) * frame.x_per_y
    style = choose_rectangle_style(len(x), style)
    return create_rectangles(name, x, start, opposite_x, end, style, **options)


def choose_rectangle_style(count: int, style: Style) -> Style:
    """Few rectangles are separate, so that overlaps darken. Many are one path, outlined thinly."""
    if count <= MAX_SEPARATE_RECTANGLES:
        return style.replace(stacks=True, fill=style.fill / (1 if count <= 15 else 2))
    return style if count <= 100 else style.replace(width=0.4 if count <= 300 else 0.12)


def choose_square_side(state: State) -> int:
    """Return the `side` on which squares do not cross the initial line. No edit changes it."""
    fit = state.initial.state.fit
    return -1 if fit and fit.slope < 0 else 1


def create_mean_layers(state: State, frame: Frame) -> list[Layer]:
    """Return the point of means, and a guide from it to each axis."""
    x, y = ([state.fit.x_mean], [state.fit.y_mean]) if state.fit else ([], [])
    low_x, low_y = [frame.x.low] * len(x), [frame.y.low] * len(x)
    return [
        create_segments("mean guides", low_x + x, y + low_y, x + x, y + y, theme.MEAN),
        create_dots("means", x, y, theme.MEAN_POINT, legend="point of means"),
    ]


def create_guess_line(state: State, frame: Frame) -> Layer:
    """Return the learner's line. Dragging it changes the intercept alone."""

    def translate_guess(state: State, _: int, x: float, y: float) -> State:
        return state.with_guess(Line.at(x, y, slope=state.guess.slope)) if state.guess else state

    drag_handler = DragHandler(lambda *_: "Your line: drag to slide it", translate_guess)
    return create_line(
        "guess", state.guess, frame, theme.GUESS, legend="your line", drag_handler=drag_handler
    )


def create_guess_handles(state: State, frame: Frame) -> Layer:
    """Return two handles that rotate the learner's line. They are clamped to the frame."""
    axis = frame.x.replace(step=None, levels=None)
    handle_x = [axis.snap_value(axis.denormalize_value(it)) for it in _HANDLE_POSITIONS]

    def rotate_guess(state: State, item: int, _: float, y: float) -> State:
        if state.guess is None:
            return state
        pivot = handle_x[1 - item], state.guess.predict(handle_x[1 - item])
        return state.with_guess(Line.through(pivot, (handle_x[item], y)))

    def describe_handle(state: State, item: int) -> str:
        height = state.data.format_y(state.guess.predict(handle_x[item]) if state.guess else np.nan)
        return f"{('Left', 'Right')[item]} handle of your line: height {height}"

    x = np.array(handle_x if state.guess else [])
    y = state.guess.predict(x).clip(frame.y.low, frame.y.high) if state.guess else x
    drag_handler = DragHandler(describe_handle, rotate_guess, axes="y", is_primary=True)
    return create_dots("handles", x, y, theme.HANDLE, drag_handler=drag_handler)

"""The surface and slice panels of `ErrorSurface`."""

from collections.abc import Collection
from dataclasses import dataclass
from math import hypot, isfinite

import numpy as np
from numpy.typing import ArrayLike

from slr_widgets.canvas import theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import (
    DragHandler,
    FloatArray,
    Frames,
    Layer,
    create_curves,
    create_dots,
    create_segments,
    create_text,
)
from slr_widgets.canvas.theme import Style
from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import count_resolving_digits, format_number
from slr_widgets.state.state import State
from slr_widgets.stats.line import Line
from slr_widgets.stats.sse_surface import Coordinate, SseSurface

from .messages import format_scaled_sum, get_height_name, get_weighted_sum_name

WIDTH, HEIGHT, LOWER_HEIGHT = 1.15, 0.8, 0.4
COLOURS: dict[Coordinate, str] = {"height": "explained", "slope": "residual"}
_CONTOUR_FRACTIONS = np.arange(1, 9) / 9  # of the slope axis
_TANGENT_HALF_LENGTH = 0.16  # in the canvas's unit
_CONTOUR = Style("mean", width=1, opacity=0.7)
_SHADE = Style("fit", width=0, fill=0.07)
_MARKER = theme.HANDLE.replace(marker="circle", size=15)
_MINIMUM = theme.FIT.replace(fill=1, width=1, marker="cross", size=15)


@dataclass(frozen=True)
class SurfaceFrame(Frame):
    """Axes of height and slope, with the surface parameters that a drag must not change."""

    pivot: float = 0.0
    scale: float = 1.0
    slope_factor: float = 1.0  # the y coordinate is the slope times this
    is_mean_loss: bool = False  # whether contours are labelled with MSE instead of SSE
    contour_distance: float = 1.0  # the distance from the minimum that the contours subdivide

    def create_surface(self, state: State) -> SseSurface | None:
        return SseSurface.from_fit(state.fit, self.pivot, self.scale) if state.fit else None


def build_sse_frames(
    surface: SseSurface | None, guess: Line | None, data: Dataset, *, has_slices: bool
) -> Frames:
    """Return panels whose axes contain the minimum, the horizontal line at ȳ, and `guess`."""
    pivot, scale = (surface.pivot, surface.scale) if surface else (0.0, 1.0)
    heights: list[ArrayLike] = []
    slopes: list[ArrayLike] = []
    max_sse = 1.0
    if surface:
        radius = get_default_radius(surface)
        contour_heights, contour_slopes = surface.compute_contours([radius])
        heights.append(contour_heights)
        slopes.append(contour_slopes)
        max_sse = surface.compute_sse_at_distance(1.6 * radius)
        if guess:
            height, slope = surface.get_coordinates(guess)
            heights.append(height)
            slopes.append(slope)
            max_sse = max(filter(isfinite, (max_sse, 1.2 * surface.compute_sse(height, slope))))
    title = f"height at {data.x_label} = {data.format_x(pivot)}" if pivot else "intercept, a"
    x = Axis.from_values(*heights, pad=0.2, title=title)
    y = Axis.from_values(*slopes, pad=0.2, title="slope, b")
    frame = SurfaceFrame(x, y, WIDTH, HEIGHT, "SSE for every line", pivot=pivot, scale=scale)
    frames: Frames = {"surface": frame}
    if has_slices:
        title = "SSE" if scale == 1 else f"SSE/({format_number(scale)})²"
        sse = Axis(0, 1.5 * float(max_sse), title, required_range=(0, float(max_sse)))
        height_title = f"Only the {get_height_name(pivot)} moves"
        frames["height"] = Frame(x, sse, WIDTH, LOWER_HEIGHT, height_title)
        frames["slope"] = Frame(y, sse, WIDTH, LOWER_HEIGHT, "Only the slope moves")
    return frames


def get_default_radius(surface: SseSurface) -> float:
    """Return the distance from the minimum of a contour that the axes always contain."""
    return surface.y_spread or abs(surface.height) or 1.0


def build_surface_layers(
    surface: SseSurface,
    frame: SurfaceFrame,
    guess: Line | None,
    parts: Collection[str],
    *,
    path_layers: list[Layer],
    is_revealed: bool,
) -> list[Layer]:
    """Return the contours, `path_layers`, the minimum and the marker of `guess`."""
    layers = _create_contour_layers(surface, frame) if "contours" in parts else []
    if "zero_lines" in parts:
        layers[-1:-1] = _create_zero_lines(surface, frame)  # behind the contours' labels
    heights, slopes = get_coordinate_arrays(surface, [guess] if guess else [])
    if "slices" in parts:
        horizontal, vertical = (Style(colour, width=1.25) for colour in COLOURS.values())
        layers += [
            create_segments("height cut", frame.x.low, slopes, frame.x.high, slopes, horizontal),
            create_segments("slope cut", heights, frame.y.low, heights, frame.y.high, vertical),
        ]
    factor, loss_name = frame.slope_factor, "MSE" if frame.is_mean_loss else "SSE"
    minimum = ([surface.height], [surface.slope * factor]) if is_revealed else ([], [])
    return [
        *layers,
        *path_layers,
        create_dots("minimum", *minimum, _MINIMUM, legend=f"least {loss_name}"),
        create_dots(
            "marker",
            heights,
            slopes * factor,
            _MARKER,
            legend="your line, as one point",
            drag_handler=_create_drag_handler(surface, None, factor),
        ),
    ]


def create_path_layer(heights: ArrayLike, slopes: ArrayLike) -> Layer:
    style = Style("guess", width=1.5)
    return create_curves("path", heights, slopes, style, legend="your steps", smooth=False)


def get_coordinate_arrays(surface: SseSurface, lines: list[Line]) -> tuple[FloatArray, FloatArray]:
    heights, slopes = np.array([surface.get_coordinates(line) for line in lines]).reshape(-1, 2).T
    return heights, slopes


def build_slice_layers(
    surface: SseSurface, frame: Frame, guess: Line, coordinate: Coordinate
) -> list[Layer]:
    """Return the parabola along `coordinate`, with the marker of `guess` and its tangent."""
    height, slope = surface.get_coordinates(guess)
    x = np.linspace(frame.x.low, frame.x.high, 97)
    by_height, by_slope = surface.compute_gradient(height, slope)
    if coordinate == "height":
        position, derivative, curve = height, by_height, surface.compute_sse(x, slope)
    else:
        position, derivative, curve = slope, by_slope, surface.compute_sse(height, x)
    sse = surface.compute_sse(height, slope)
    # The tangent has the same length on screen at any angle.
    dx = np.array([-1, 1]) * _TANGENT_HALF_LENGTH * frame.x.span / frame.width
    dx /= hypot(1, derivative * frame.x_per_y)
    tangent, drag_handler = Style("ink", width=1.5), _create_drag_handler(surface, coordinate)
    return [
        create_curves("curve", x, curve, Style(COLOURS[coordinate], width=2)),
        create_curves("tangent", position + dx, sse + derivative * dx, tangent, legend="tangent"),
        create_dots("marker", position, sse, _MARKER.replace(size=13), drag_handler=drag_handler),
    ]


def _create_contour_layers(surface: SseSurface, frame: SurfaceFrame) -> list[Layer]:
    span = frame.contour_distance if frame.is_mean_loss else frame.y.span * surface.x_spread
    distances, factor = _CONTOUR_FRACTIONS * span, frame.slope_factor
    heights, slopes = surface.compute_contours(distances)
    # Labels run across the long axis of the contours, clear of the zero lines along it.
    angle = np.pi * (0.25 if surface.x_offset >= 0 else 0.75)
    # On equal axes the contours of an uncentred x are close, so the labels are further apart.
    labelled_distances = distances[[3, 7] if frame.is_mean_loss and surface.x_offset else [1, 3]]
    label_heights, label_slopes = surface.compute_contours(labelled_distances, [angle])
    divisor, name = (surface.n, "MSE") if frame.is_mean_loss else (1, "SSE")
    minimum, *levels = surface.compute_sse_at_distance(np.r_[0, labelled_distances]) / divisor
    texts = [format_number(it, count_resolving_digits(it, it - minimum, 3)) for it in levels]
    label_style = theme.LABEL.replace(size=11)
    return [
        *(create_curves(f"shade {i}", heights[i], slopes[i] * factor, _SHADE) for i in range(3)),
        create_curves("contours", heights, slopes * factor, _CONTOUR, legend=f"equal {name}"),
        create_text("levels", label_heights, label_slopes * factor, texts, label_style),
    ]


def _create_zero_lines(surface: SseSurface, frame: Frame) -> list[Layer]:
    """Return the two lines on which one partial derivative is 0."""
    heights, slopes = (np.array([axis.low, axis.high]) for axis in (frame.x, frame.y))
    name, weighted_sum = get_height_name(surface.pivot), get_weighted_sum_name(surface.pivot)
    return [
        create_curves(
            "height zero",
            surface.compute_best_height(slopes),
            slopes,
            Style(COLOURS["height"], width=2, dash="dashed"),
            legend=f"best {name} for each slope: Σe = 0",
        ),
        create_curves(
            "slope zero",
            heights,
            surface.compute_best_slope(heights),
            Style(COLOURS["slope"], width=2.5, dash="dotted"),
            legend=f"best slope for each {name}: {weighted_sum} = 0",
        ),
    ]


def _create_drag_handler(
    surface: SseSurface, coordinate: Coordinate | None, slope_factor: float = 1.0
) -> DragHandler:
    """Return a handler that changes one `coordinate` of the guess, or both if it is None."""

    def move_guess(state: State, _: int, x: float, y: float) -> State:
        if state.guess is None:
            return state
        height, slope = surface.get_coordinates(state.guess)
        targets = {None: (x, y / slope_factor), "height": (x, slope), "slope": (height, x)}
        return state.with_guess(surface.create_line(*targets[coordinate]))

    def describe_guess(state: State, _: int) -> str:
        height, slope = surface.get_coordinates(state.guess) if state.guess else (np.nan, np.nan)
        sse = format_scaled_sum(surface.compute_sse(height, slope), surface.scale)
        return (
            f"Your line: {get_height_name(surface.pivot)} {state.data.format_y(height)}, "
            f"slope {format_number(slope)}, SSE {sse}"
        )

    return DragHandler(describe_guess, move_guess, axes="x" if coordinate else "xy")

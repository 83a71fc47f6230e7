"""The panels of `ErrorSurface` in gradient descent: the path on the surface, and loss by step."""

import numpy as np
from numpy.typing import NDArray

from slr_widgets.canvas import theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import Frames, Layer, create_curves, create_dots
from slr_widgets.formatting.numbers import format_number
from slr_widgets.stats.gradient_descent import DescentPath

from .messages import get_weight_names
from .scene import HEIGHT, LOWER_HEIGHT, WIDTH, SurfaceFrame, create_path_layer, get_default_radius

_MAX_AXIS_STRETCH = 5
_CONSECUTIVE_STEP_COUNT, _SAMPLED_STEP_COUNT, _DOTTED_STEP_COUNT = 300, 200, 30
_STEP_DOT = theme.HANDLE.replace(marker="circle", size=5, width=1)


def build_descent_frames(path: DescentPath) -> Frames:
    """Return the surface and loss panels. Only the loss panel's axes depend on the steps."""
    surface, factor = path.surface, path.x_divisor
    heights, slopes = surface.compute_contours([get_default_radius(surface)])
    x_title, y_title = get_weight_names(path)
    x = Axis.from_values(heights, path.heights[0], pad=0.15, title=x_title)
    y = Axis.from_values(slopes * factor, path.slopes[0] * factor, pad=0.15, title=y_title)
    contour_distance = y.span / factor * surface.x_spread
    # With equal units on both axes, the contours have the shape that the descent experiences.
    unit = max(x.span / WIDTH, y.span / HEIGHT)
    x, y = _widen_axis(x, unit * WIDTH), _widen_axis(y, unit * HEIGHT)
    surface_frame = SurfaceFrame(
        x,
        y,
        WIDTH,
        HEIGHT,
        "Loss for every line",
        pivot=surface.pivot,
        scale=surface.scale,
        slope_factor=factor,
        is_mean_loss=True,
        contour_distance=contour_distance,
    )
    step_limit = max(10, path.step_count)
    max_loss = float(_compute_scaled_losses(path).max()) or 1.0
    title = "MSE" if surface.scale == 1 else f"MSE/({format_number(surface.scale)})²"
    loss_frame = Frame(
        Axis(-0.015 * step_limit, 1.03 * step_limit),
        Axis(0, 1.12 * min(max_loss, 1e300), title, reserved_label="000000"),
        2 * WIDTH,
        LOWER_HEIGHT,
        "Loss by step",
        elastic=True,
    )
    return {"surface": surface_frame, "loss": loss_frame}


def create_descent_layers(path: DescentPath) -> list[Layer]:
    """Return the path on the surface, with a dot for each of its first steps."""
    steps = _sample_steps(path.step_count)
    heights, weights = path.heights[steps], path.slopes[steps] * path.x_divisor
    dotted = slice(min(len(steps) - 1, _DOTTED_STEP_COUNT))
    return [
        create_path_layer(heights, weights),
        create_dots("steps", heights[dotted], weights[dotted], _STEP_DOT, smooth=False),
    ]


def build_loss_layers(path: DescentPath, frame: Frame) -> list[Layer]:
    steps, surface = _sample_steps(path.step_count), path.surface
    losses = _compute_scaled_losses(path)[steps]
    least_loss = surface.compute_sse_at_distance(0) / surface.n
    floor_style = theme.FIT.replace(width=1.25, dash="dashed")
    return [
        create_curves("least", [frame.x.low, frame.x.high], least_loss, floor_style),
        create_curves("curve", steps, losses, theme.Style("guess", width=2), smooth=False),
        create_dots("latest", steps[-1], losses[-1], _STEP_DOT.replace(size=9), smooth=False),
    ]


def _compute_scaled_losses(path: DescentPath) -> NDArray[np.float64]:
    return path.surface.compute_sse(path.heights, path.slopes) / path.surface.n


def _sample_steps(step_count: int) -> NDArray[np.intp]:
    """Return the steps to draw: all the early ones, where the path bends, and a sample after."""
    early = np.arange(min(step_count, _CONSECUTIVE_STEP_COUNT) + 1)
    return np.union1d(
        early, np.linspace(early[-1], step_count, _SAMPLED_STEP_COUNT).astype(np.intp)
    )


def _widen_axis(axis: Axis, span: float) -> Axis:
    padding = (min(span, _MAX_AXIS_STRETCH * axis.span) - axis.span) / 2
    return axis.replace(low=axis.low - padding, high=axis.high + padding, required_range=None)

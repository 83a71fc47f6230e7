"""The frames and layers of `CorrelationPlot`: the data about its means, and the axis of r."""

from collections.abc import Collection

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import (
    Layer,
    create_dots,
    create_rectangles,
    create_segments,
    create_text,
)
from slr_widgets.canvas.theme import Style
from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.formatting.numbers import format_number
from slr_widgets.state.state import State
from slr_widgets.stats.correlation import StandardUnits

_R_FRAME = Frame(Axis(-1.04, 1.04, "correlation, r"), height=0.13, elastic=True)
X_ON_Y = Style("accent", width=2.5, dash="dashed")
_POSITIVE = Style("explained", width=1, fill=0.16, opacity=0.8)
_NEGATIVE = Style("residual", width=1, fill=0.16, dash="dashed")
_SD_LINE = Style("ink", width=1.5, dash="dotted")
_TICK_INDICES = np.arange(-5, 6)


def create_r_frame(data_frame: Frame) -> Frame:
    return _R_FRAME.replace(width=data_frame.width)


def create_standard_frame(frame: Frame, state: State, units: StandardUnits) -> Frame:
    """Return a square frame centred on the means, with one SD equally long in x and y.

    It keeps data coordinates, so that dragging and adding points need no conversion.
    The scale in standard units is drawn as layers, and stretches as a drag changes the SDs.
    """
    data = state.data
    scores = units.standardize_point(np.array(data.x_extent), np.array(data.y_extent))
    radius = max(2, np.ceil(1.15 * np.abs(scores).max() - 0.6)) + 0.6  # no label in a corner
    x, y = (
        Axis(float(low), float(high), f"{label} (standard units)", has_ticks=False, step=axis.step)
        for (low, high), label, axis in zip(
            units.unstandardize_point(*[np.array([-radius, radius])] * 2),
            (data.x_label, data.y_label),
            (frame.x, frame.y),
            strict=True,
        )
    )
    return frame.replace(x=x, y=y, width=1.0, height=1.0)


def create_standard_grid(frame: Frame, units: StandardUnits) -> list[Layer]:
    scores = _TICK_INDICES * choose_round_step(max(1, frame.x.span / units.x_sd / 4.5))
    x, y = units.unstandardize_point(scores, scores)
    left, right, bottom, top = (
        np.full(len(scores), end) for axis in (frame.x, frame.y) for end in (axis.low, axis.high)
    )
    grid = np.r_[x, left], np.r_[bottom, y], np.r_[x, right], np.r_[top, y]
    labels = np.r_[x, left + 0.03 * frame.x.span], np.r_[bottom + 0.025 * frame.y.span, y]
    return [
        create_segments("grid", *grid, Style("grid", width=1)),
        create_text("scores", *labels, [format_number(score) for score in scores] * 2),
    ]


def create_mean_axes(state: State, frame: Frame) -> list[Layer]:
    x, y = ([state.fit.x_mean], [state.fit.y_mean]) if state.fit else ([], [])
    left, right, bottom, top = (
        [end] * len(x) for axis in (frame.x, frame.y) for end in (axis.low, axis.high)
    )
    segments = x + left, bottom + y, x + right, top + y
    return [
        create_segments("means", *segments, theme.MEAN.replace(dash="solid"), legend="the means")
    ]


def create_signed_rectangles(state: State, frame: Frame) -> list[Layer]:
    """Return a positive and a negative layer. Each point has zero area in one of them."""
    fit = state.fit
    x, y, _ = layers.compute_heights(state, layers.get_best_line(state))
    x_mean, y_mean = (fit.x_mean, fit.y_mean) if fit else (0.0, 0.0)
    signs, result = np.sign(x - x_mean) * np.sign(y - y_mean), []
    for name, sign, style in (("positive", 1, _POSITIVE), ("negative", -1, _NEGATIVE)):
        opposite = np.where(signs == sign, x, x_mean), np.where(signs == sign, y, y_mean)
        legend = f"(x − x̄)(y − ȳ) is {name}"
        fractions = np.array([0.08, 0.92] if fit else [])
        positions = (
            frame.x.low + fractions * frame.x.span,
            frame.y.low + fractions[::sign] * frame.y.span,
        )
        sign_style = theme.LABEL.replace(colour=style.colour, size=22)
        style = layers.choose_rectangle_style(len(x), style)
        result.append(create_rectangles(name, x_mean, y_mean, *opposite, style, legend=legend))
        result.append(
            create_text(
                f"{name} sign", *positions, ["+" if sign > 0 else "−"] * len(fractions), sign_style
            )
        )
    return result


def create_extra_lines(units: StandardUnits, frame: Frame, show: Collection[str]) -> list[Layer]:
    """Return the x-on-y line and the SD line, as segments since either can be vertical."""
    limits = units.standardize_point(
        np.array([frame.x.low, frame.x.high]), np.array([frame.y.low, frame.y.high])
    )
    y_scores, result = limits[1].clip(-1e3, 1e3), []
    lines = (
        ("sd_line", -1 if units.r < 0 else 1, _SD_LINE, "SD line: one SD of y for each SD of x"),
        ("x_on_y", units.r, X_ON_Y, "line that predicts x from y"),
    )
    for part, x_per_y, style, legend in lines:
        if part in show:
            x, y = units.unstandardize_point(x_per_y * y_scores, y_scores)
            result.append(create_segments(part, x[0], y[0], x[1], y[1], style, legend=legend))
    return result


def create_slope_triangle(units: StandardUnits) -> list[Layer]:
    """Return a step from the point of means: 1 SD in x, then r SDs in y."""
    x, y = units.unstandardize_point(np.array([0, 1, 1]), np.array([0, 0, units.r]))
    direction = -1 if units.r < 0 else 1
    positions = units.unstandardize_point(
        np.array([0.5, 1.15]), np.array([-0.17 * direction, units.r / 2])
    )
    return [
        create_segments("step", x[:2], y[:2], x[1:], y[1:], Style("ink", width=2.5)),
        create_text(
            "step labels", *positions, ["1", "r"], theme.LABEL.replace(colour="ink", size=15)
        ),
    ]


def create_balance_bars(areas: tuple[float, float] | None) -> list[Layer]:
    """Return a bar from 0 for the larger of `areas`, and one back to r for the smaller."""
    positive, negative = (np.array([area]) for area in areas) if areas else (np.empty(0),) * 2
    r = positive - negative
    turning_point = np.where(r >= 0, positive, -negative)
    result = []
    for name, style, is_larger in (("positive", _POSITIVE, r >= 0), ("negative", _NEGATIVE, r < 0)):
        start, bottom = np.where(is_larger, 0, r), np.where(is_larger, 0.64, 0.3)
        result.append(
            create_rectangles(
                name, start, bottom, turning_point, bottom + 0.32, style.replace(fill=0.4)
            )
        )
    return [*result, *create_r_marker(r)]


def create_r_marker(r: np.ndarray) -> list[Layer]:
    style = Style("ink", fill=1, width=1, marker="triangle-down", size=10)
    return [
        create_segments("r guide", r, 0.1, r, 0.96, Style("ink", width=1.5)),
        create_dots("r", r, 0.13, style, legend="r"),
    ]

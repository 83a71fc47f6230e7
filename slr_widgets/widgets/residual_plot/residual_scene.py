"""The four views of the residuals in ``ResidualPlot``, each a frame and its layers."""

import math

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import (
    DragHandler,
    FloatArray,
    Layer,
    create_curves,
    create_dots,
    create_rectangles,
    create_segments,
)
from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.formatting.numbers import format_number
from slr_widgets.state.state import State
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.normality import (
    compute_normal_curve,
    compute_normal_scores,
    compute_quartile_line,
    compute_ranks,
)

VIEWS = {
    "x": "Residuals against x",
    "fitted": "Residuals against fitted values",
    "histogram": "Histogram of residuals",
    "quantiles": "Normal quantile plot",
}
_ZERO = theme.FIT.replace(width=1.5)
_NORMAL = theme.MEAN
_NORMAL_LEGEND = "if the errors were normal"


def build_residual_frame(view: str, state: State, fit: Fit | None, data_x: Axis) -> Frame:
    """Return the frame of `view`. `data_x` is the axis of the fitted x, which it may share."""
    max_residual, unit = 1.0, ""
    if fit:
        max_residual = np.abs(fit.residuals).max() or np.ptp(fit.data.y_extent) / 4 or 1.0
        unit = f" ({fit.data.y_unit})" if fit.data.y_unit else ""
    residual = Axis.from_values(-max_residual, max_residual, pad=0.15, title=f"residual{unit}")
    if view == "histogram":
        edges = _choose_bin_edges(residual, state.data.n)
        max_count = (
            max(
                _count_residuals(fit.residuals, edges).max(),
                _compute_expected_counts(fit, edges)[1].max(initial=0),
            )
            if fit
            else 1
        )
        counts = Axis(0, max(1.25 * max_count, 6), "number of points")
        return Frame(residual.replace(required_range=None), counts)
    if view == "quantiles":
        n = max(state.data.n, 2)
        return Frame(
            Axis.from_values(compute_normal_scores(np.array([0, n - 1]), n), title="normal score"),
            residual,
        )
    if view == "fitted":
        fitted = fit.predict(fit.data.x_extent) if fit else ()
        return Frame(Axis.from_values(fitted, pad=0.15, title=f"fitted value{unit}"), residual)
    return Frame(data_x, residual)


def build_residual_layers(view: str, state: State, fit: Fit | None, frame: Frame) -> list[Layer]:
    if fit is None:
        return []
    if view == "histogram":
        return _create_histogram_layers(state, fit, frame)
    residuals, x_limits = (
        fit.residuals[state.visible_indices],
        np.array([frame.x.low, frame.x.high]),
    )
    if view == "quantiles":
        sorted_residuals = np.sort(fit.residuals)
        x_values = compute_normal_scores(compute_ranks(sorted_residuals, residuals), fit.n)
        guide = create_curves(
            "normal",
            x_limits,
            compute_quartile_line(sorted_residuals, x_limits),
            _NORMAL,
            legend=_NORMAL_LEGEND,
        )
    else:
        x = fit.data.x[state.visible_indices]
        x_values = x if view == "x" else fit.predict(x)
        guide = create_curves("zero", x_limits, 0, _ZERO)

    def describe_residual(state: State, index: int) -> str:
        return (
            f"{layers.describe_point(state, index)}, residual {format_number(fit.residuals[index])}"
        )

    # The axes are fixed during a drag, so a point beyond them is clamped to the edge.
    x_values = x_values if view == "x" else x_values.clip(*x_limits)
    y_values = residuals.clip(frame.y.low, frame.y.high)
    is_selected = state.visible_indices == state.selected
    stem = create_segments(
        "stem",
        x_values[is_selected],
        0,
        x_values[is_selected],
        y_values[is_selected],
        theme.RESIDUAL.replace(width=2.5),
    )
    background = [guide] if view == "quantiles" else [guide, stem]
    return [
        *background,
        *layers.create_point_layers(
            state, x_values, y_values, drag_handler=DragHandler(describe_residual)
        ),
    ]


def _choose_bin_edges(axis: Axis, n: int) -> FloatArray:
    """Return round bin edges that cover `axis`. They depend on nothing that a drag changes."""
    width = choose_round_step(axis.span / min(max(math.sqrt(n), 5), 25))
    return np.arange(math.floor(axis.low / width), math.ceil(axis.high / width) + 1.0) * width


def _count_residuals(residuals: FloatArray, edges: FloatArray) -> np.ndarray:
    return np.histogram(residuals.clip(edges[0], edges[-1]), edges)[0]


def _compute_expected_counts(fit: Fit, edges: FloatArray) -> tuple[FloatArray, FloatArray]:
    x = np.linspace(edges[0], edges[-1], 0 if fit.is_exact else 121)
    return x, compute_normal_curve(x, fit.residual_sd or 1, edges[1] - edges[0], fit.n)


def _create_histogram_layers(state: State, fit: Fit, frame: Frame) -> list[Layer]:
    edges = _choose_bin_edges(frame.x, fit.n)
    style = theme.RESIDUAL_AREA.replace(fill=0.3)
    bars = create_rectangles(
        "bars",
        edges[:-1],
        0,
        edges[1:],
        _count_residuals(fit.residuals, edges),
        style,
        smooth=False,
    )
    residuals, tick = fit.residuals[state.visible_indices], frame.y.denormalize_value(0.035)
    selected = residuals[state.visible_indices == state.selected]
    return [
        bars,
        create_curves(
            "normal", *_compute_expected_counts(fit, edges), _NORMAL, legend=_NORMAL_LEGEND
        ),
        create_segments(
            "rug", residuals, 0, residuals, tick, theme.DATA.replace(fill=0, width=1.25)
        ),
        create_dots("selected point", selected, tick / 2, theme.DATA),
        create_dots("selected", selected, tick / 2, theme.SELECTED),
    ]

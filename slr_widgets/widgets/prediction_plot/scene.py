"""The layers of `PredictionPlot`."""

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import (
    DragHandler,
    Layer,
    create_curves,
    create_dots,
    create_rectangles,
)
from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.state.state import State
from slr_widgets.stats.prediction import Band, Prediction, compute_band
from slr_widgets.stats.transformed_fit import TransformedFit
from slr_widgets.widgets.base.transform_controls import create_curve_layer

_STRAIGHT_BAND_VERTEX_COUNT = 41
# The style of each band, and of its interval at the marker.
_BAND_STYLES = {
    "prediction": (
        theme.RESIDUAL_AREA.replace(fill=0.09, dash="dashed"),
        theme.RESIDUAL.replace(width=3),
    ),
    "confidence": (theme.FIT.replace(fill=0.2, width=0.75), theme.FIT.replace(width=8)),
}
_EXTRAPOLATION_STYLE = theme.TOTAL_AREA.replace(fill=0.13, width=0)


def get_marker_x(state: State) -> float:
    """Return the x to predict at: by default a round value that no edit of the points changes."""
    if state.at is not None:
        return state.at
    data = state.initial.data
    axis = Axis.from_values(data.x_extent, pad=0, levels=data.x_levels)
    axis = axis.replace(step=choose_round_step(axis.span / 8))
    return axis.snap_value(axis.denormalize_value(0.75))


_MARKER_HANDLER = DragHandler(
    lambda state, _: f"Predict at {state.data.x_label} {state.data.format_x(get_marker_x(state))}",
    lambda state, _, x, y: state.with_at(x),
    axes="x",
)


def create_extrapolation_layer(state: State, frame: Frame) -> Layer:
    inner = state.data.x_extent if state.fit and not state.data.x_levels else ()
    outer = (frame.x.denormalize_value(-1), frame.x.denormalize_value(2)) if inner else ()
    bounds = inner, frame.y.low, outer, frame.y.high
    return create_rectangles("extrapolation", *bounds, _EXTRAPOLATION_STYLE, legend="extrapolation")


def create_band_layer(
    fit: TransformedFit, prediction: Prediction, band: Band, frame: Frame
) -> Layer:
    if fit.is_transformed:
        x = fit.sample_x(frame.x.low, frame.x.high)
    else:
        x = np.linspace(frame.x.low, frame.x.high, _STRAIGHT_BAND_VERTEX_COUNT)
    low, high = compute_band(prediction.curve, band, x, prediction.level)
    subject = "one new case" if band == "prediction" else f"the {prediction.center_name}"
    outline = np.r_[x, x[::-1]], np.r_[low, high[::-1]]
    legend = f"{band} band, for {subject}"
    return create_curves(f"{band} band", *outline, _BAND_STYLES[band][0], legend=legend)


def create_interval_layer(prediction: Prediction, band: Band) -> Layer:
    bounds = prediction.compute_interval(band)
    return create_curves(f"{band} interval", prediction.x, bounds, _BAND_STYLES[band][1])


def create_fit_layer(state: State, fit: TransformedFit, frame: Frame, *, is_hidden: bool) -> Layer:
    """Return the least-squares line, or with a transform, its curve in the original units."""
    if fit.is_transformed and not is_hidden:
        return create_curve_layer(fit, frame)
    return layers.create_fitted_line(state, frame, hidden=is_hidden)


def create_guide_layer(prediction: Prediction | None, frame: Frame) -> Layer:
    """Return the guides from the x axis up to the prediction, and across to the y axis."""
    x, y = [], []
    if prediction:
        height = prediction.value
        x, y = [prediction.x, prediction.x, frame.x.low], [frame.y.low, height, height]
    return create_curves("guide", x, y, theme.GUESS.replace(width=1.25))


def create_marker_layers(state: State, prediction: Prediction | None, frame: Frame) -> list[Layer]:
    """Return the handle on the x axis and the dot on the line. Dragging either moves both."""
    x, heights = get_marker_x(state), [prediction.value] if prediction else []
    handle, dot = theme.HANDLE.replace(size=18), theme.HANDLE.replace(marker="circle", size=11)
    handle_y = frame.y.denormalize_value(0.04)
    return [
        create_dots("marker", x, handle_y, handle, drag_handler=_MARKER_HANDLER),
        create_dots("predicted", x, heights, dot, drag_handler=_MARKER_HANDLER),
    ]

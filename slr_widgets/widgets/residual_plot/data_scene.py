"""The data panel of `ResidualPlot`: a line in transformed units, or a curve in the original."""

from math import isfinite, nan

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import DragHandler, Layer, create_segments
from slr_widgets.canvas.transformed_axis import TransformedAxis
from slr_widgets.state.state import State
from slr_widgets.stats.transformed_fit import TransformedFit
from slr_widgets.stats.transforms import IDENTITY, Transform
from slr_widgets.widgets.base.transform_controls import (
    create_curve_layer,
    create_invalid_points_layer,
)


def transform_frame(frame: Frame, fit: TransformedFit) -> Frame:
    """Return `frame`, which is in the original units, with each transformed axis replaced."""
    data = fit.data
    assert data is not None
    return frame.replace(
        x=_transform_axis(frame.x, fit.x_transform, data.x_title, data.x_extent),
        y=_transform_axis(frame.y, fit.y_transform, data.y_title, data.y_extent),
    )


def _transform_axis(
    original: Axis, transform: Transform, title: str, extent: tuple[float, float]
) -> Axis:
    if transform is IDENTITY:
        return original
    axis = TransformedAxis.from_values(
        extent, title=title, transform=transform, data_step=original.step
    )
    if original.required_range is not None:
        return axis
    # Fixed limits are kept where they are in the transform's domain.
    limits = [
        float(transform(limit)) if limit >= transform.minimum else nan
        for limit in (original.low, original.high)
    ]
    low, high = limits if transform.is_increasing else limits[::-1]
    low, high = low if isfinite(low) else axis.low, high if isfinite(high) else axis.high
    return axis.replace(low=low, high=high, required_range=None) if low < high else axis


def build_data_layers(
    state: State, frame: Frame, fit: TransformedFit, parts: frozenset[str]
) -> list[Layer]:
    """Return the layers in the units of `frame`, which are fixed even if a drag leaves a domain."""
    x_transform, y_transform = (getattr(axis, "transform", IDENTITY) for axis in (frame.x, frame.y))
    indices, linear_fit = state.visible_indices, fit.fit
    x, y = x_transform(state.data.x[indices]), y_transform(state.data.y[indices])
    background = []
    if "residuals" in parts and linear_fit:
        fitted, legend = linear_fit.predict(linear_fit.data.x[indices]), "residuals"
        if y_transform is not fit.y_transform:
            fitted, legend = fit.y_transform.invert(fitted), "misses from the curve"
        style = theme.RESIDUAL
        background.append(create_segments("residuals", x, y, x, fitted, style, legend=legend))
    if "line" in parts and (x_transform, y_transform) == (fit.x_transform, fit.y_transform):
        line, legend = linear_fit.line if linear_fit else None, "least-squares line"
        background.append(layers.create_line("line", line, frame, theme.FIT, legend=legend))
    elif "line" in parts:
        background.append(create_curve_layer(fit, frame))

    def move_point(state: State, index: int, x: float, y: float) -> State:
        """Move point `index`. An unmoved coordinate keeps its exact value."""
        data = state.data
        return state.with_point_moved(
            index,
            None if x == x_transform(data.x[index]) else frame.x.to_data_units(x),
            None if y == y_transform(data.y[index]) else frame.y.to_data_units(y),
        )

    drag_handler = DragHandler(layers.describe_point, move_point)
    return [
        *background,
        create_invalid_points_layer(state, fit, x, y),
        *layers.create_point_layers(state, x, y, drag_handler=drag_handler),
    ]

"""The `x_transform` and `y_transform` settings of a plot: their menus, and the fit they select."""

from functools import partial

import numpy as np

from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import FloatArray, Layer, create_curves, create_dots
from slr_widgets.canvas.theme import FIT, Style
from slr_widgets.state.state import State
from slr_widgets.stats.prediction import compute_curve
from slr_widgets.stats.transformed_fit import TransformedFit
from slr_widgets.stats.transforms import TRANSFORMS, validate_transform

from .controls import Select
from .plot import Plot
from .setting import Setting

_INVALID_POINT_STYLE = Style("guess", width=2, marker="square", size=19)


def create_curve_layer(fit: TransformedFit, frame: Frame) -> Layer:
    """Return the fitted line as a curve in the original units."""
    x = y = np.empty(0)
    if fit.curve:
        x = fit.sample_x(frame.x.low, frame.x.high)
        y = compute_curve(fit.curve, x)
    return create_curves("line", x, y, FIT, legend="the line, in the original units")


def create_invalid_points_layer(
    state: State, fit: TransformedFit, x: FloatArray, y: FloatArray
) -> Layer:
    """Return a box around each visible point, at (`x`, `y`), that cannot be transformed."""
    mask = fit.find_invalid_points(state.visible_indices)
    legend = "cannot be transformed"
    return create_dots("invalid", x[mask], y[mask], _INVALID_POINT_STYLE, legend=legend)


def create_transform_setting(name: str) -> Setting[str | None]:
    doc = 'None, "log", "log10", "sqrt", "reciprocal" or "square".'
    return Setting(partial(validate_transform, name), doc)


class TransformControls:
    """A component of a plot that declares both settings with `create_transform_setting`."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._cached_fit = TransformedFit(plot.data, original_fit=plot.fit)

    def build_controls(self) -> list[Select]:
        return [
            self._plot.create_select(
                f"{axis}_transform",
                f"Use for {axis}",
                {transform.format_label(axis): name for name, transform in TRANSFORMS.items()},
            )
            for axis in "xy"
        ]

    def get_transformed_fit(self, state: State) -> TransformedFit:
        """Return the fit to the transformed data. The frames, scene and readout share one."""
        names, cached = (self._plot.x_transform, self._plot.y_transform), self._cached_fit
        cached_names = cached.x_transform_name, cached.y_transform_name
        if cached.original is not state.data or cached_names != names:
            cached = self._cached_fit = TransformedFit(state.data, *names, state.fit)
        return cached

    def create_no_line_readout(self, state: State) -> Readout:
        """Return why the transformed data has no line, unless the original has none either."""
        fit = self.get_transformed_fit(state)
        if state.no_line_reason and not fit.domain_error:
            return Readout()
        headline = [("guess", "", "No line with this transform")]
        return Readout(headline=headline, notes=[fit.no_line_reason])

    def format_labels(self) -> list[str]:
        """Return the transforms in use, such as ["ln(y)"]."""
        names = {"x": self._plot.x_transform, "y": self._plot.y_transform}
        return [TRANSFORMS[name].format_label(axis) for axis, name in names.items() if name]

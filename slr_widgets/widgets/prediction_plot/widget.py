"""`PredictionPlot`: a prediction at a draggable x, with the confidence and prediction bands."""

from collections.abc import Mapping
from math import isnan, nan
from typing import Any, ClassVar, Unpack

import numpy as np

from slr_widgets.canvas import layers
from slr_widgets.canvas.frame import Axis
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene
from slr_widgets.data.arrays import MAX_MAGNITUDE
from slr_widgets.formatting.numbers import format_number, format_percent
from slr_widgets.formatting.parsing import parse_number
from slr_widgets.state.state import State
from slr_widgets.stats.curve import CurveFit
from slr_widgets.stats.prediction import (
    Band,
    Prediction,
    compute_band,
    compute_curve,
    count_points_in_band,
)
from slr_widgets.widgets.base.controls import TextInput, create_options_menu
from slr_widgets.widgets.base.level import create_level_select, create_level_setting
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.plot import Plot, PlotOptions
from slr_widgets.widgets.base.transform_controls import (
    TransformControls,
    create_invalid_points_layer,
    create_transform_setting,
)

from . import scene
from .scene import get_marker_x

_BANDS: tuple[Band, ...] = ("confidence", "prediction")
_BAND_COLOURS = {"confidence": "fit", "prediction": "residual"}
_EXTRAPOLATION_PADDING = 0.3  # of the range of x, on each side
_MAX_CURVE_PADDING = 0.6  # of the range of y, on each side


class PredictionPlot(Plot):
    """What the line predicts at any x, with intervals for the mean and for a new case.

    Parameters
    ----------
    x, y, data, editable, x_range, y_range, step
        As for ``RegressionPlot``. The marker can be moved even when the points are locked.
    at : float, date or level, optional
        The x to predict at. By default a round value within the data.
    level : float
        The confidence level of both bands.
    x_transform, y_transform : {None, "log", "log10", "sqrt", "reciprocal", "square"}
        Fit the line to these, as ``fit_curve`` does, and draw it and its bands in the original
        units. The model's data and ``fit`` are unchanged; ``curve_fit`` is the curve in view.
    show : list of str, optional
        From "line", "equation", "confidence" and "prediction" (each a band, with its interval
        and sentence), "extrapolation", "coverage" (how many points lie in each band), and the
        menus "transforms".

    Examples
    --------
    >>> plot = PredictionPlot([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], at=6)
    >>> plot.prediction
    38.0
    """

    PARTS: ClassVar[Mapping[str, bool]] = {
        "line": True,
        "equation": True,
        "confidence": True,
        "prediction": True,
        "extrapolation": True,
        "coverage": False,
        "transforms": True,
    }
    level = create_level_setting()
    x_transform = create_transform_setting("x_transform")
    y_transform = create_transform_setting("y_transform")

    def __init__(
        self,
        *args: Any,
        at: Any = None,
        level: float = 0.95,
        x_transform: str | None = None,
        y_transform: str | None = None,
        **options: Unpack[PlotOptions],
    ) -> None:
        self.level, self.x_transform, self.y_transform = level, x_transform, y_transform
        super().__init__(*args, **options)
        self._transforms = TransformControls(self)
        if at is not None:
            self.at = at
        self.assemble()

    @property
    def at(self) -> float:
        """The x to predict at (in days, if x is dates). Assign a number, date or level."""
        return get_marker_x(self.model.state)

    @at.setter
    def at(self, x: Any) -> None:
        self.model.at = x

    @property
    def prediction(self) -> float:
        """ŷ at ``at``, in the original units, or NaN when no line exists."""
        prediction = self._create_prediction(self.model.state)
        return prediction.value if prediction else nan

    @property
    def curve_fit(self) -> CurveFit | None:
        """The fit in view, with its transforms, or ``None`` if there is none."""
        return self._transforms.get_transformed_fit(self.model.state).curve

    def build_controls(self) -> Node:
        data = self.data
        is_numeric = data.x_origin is None and data.x_levels is None
        text, size = data.format_x(self.at), 6 if is_numeric else 10
        options: list[Node] = [
            self._transforms.build_controls() if "transforms" in self.show else None,
            self.create_part_checkboxes(coverage="Count points inside"),
        ]
        return [
            TextInput("Predict at", self._set_at_from_text, value=text, size=size),
            create_level_select(self) if self.offered_parts & set(_BANDS) else None,
            self.create_part_checkboxes(confidence="Confidence band", prediction="Prediction band"),
            create_options_menu(options) if self.offers_all_parts else options,
        ]

    def get_hint(self) -> str:
        return "Drag the diamond along the axis, and on past the data."

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        at = get_marker_x(state)
        padded = Axis.from_values(state.initial.data.x_extent, pad=_EXTRAPOLATION_PADDING)
        # The axis grows when the marker is released at its edge.
        margin = Axis.from_values(padded.low, padded.high, at, pad=0).span * 0.08
        x = self.build_data_frame(
            state, 0.02, [padded.low, padded.high, at - margin, at + margin]
        ).x
        frame = self.build_data_frame(state, 0.06, also_y=self._get_required_heights(state, x))
        return {"data": frame.replace(x=x, width=1.7)}

    def build_scene(self, state: State, frames: Frames) -> Scene:
        frame, prediction = frames["data"], self._create_prediction(state)
        fit = self._transforms.get_transformed_fit(state)
        background, intervals = [], []
        if "extrapolation" in self.show:
            background.append(scene.create_extrapolation_layer(state, frame))
        if prediction:
            for band in reversed(self._get_visible_bands(prediction)):
                background.append(scene.create_band_layer(fit, prediction, band, frame))
                intervals.append(scene.create_interval_layer(prediction, band))
        x, y = state.data.x[state.visible_indices], state.data.y[state.visible_indices]
        return {
            "data": [
                *background,
                scene.create_fit_layer(state, fit, frame, is_hidden="line" not in self.show),
                scene.create_guide_layer(prediction, frame),
                *intervals,
                create_invalid_points_layer(state, fit, x, y),
                *layers.create_point_layers(state),
                *scene.create_marker_layers(state, prediction, frame),
            ]
        }

    def build_readout(self, state: State, frames: Frames) -> Readout:
        if (prediction := self._create_prediction(state)) is None:
            return self._transforms.create_no_line_readout(state)
        readout, curve = Readout(), prediction.curve
        bands = self._get_visible_bands(prediction)
        readout.headline.append(("guess", f"At {prediction.condition}", prediction.format_value()))
        if bands and not isnan(prediction.value):
            label = f"{format_percent(self.level)} {bands[-1]} interval"
            bounds = " to ".join(prediction.format_bounds(bands[-1]))
            readout.headline.append((_BAND_COLOURS[bands[-1]], label, bounds))
        if "equation" in self.show:
            readout.equations.append(("fit", "", curve.equation))
        if "coverage" in self.show:
            for band in bands:
                count, total = count_points_in_band(curve, band, self.level), state.data.n
                text = f"{count:,} of {total:,} ({format_percent(count / total, 3)})"
                readout.statistics.append((f"Points inside the {band} band", text))
        readout.notes.append(prediction.describe_domain())
        if "extrapolation" in self.show:
            readout.notes.append(prediction.describe_extrapolation())
        if bands:
            readout.notes.append(prediction.describe_back_transform())
        readout.notes += [prediction.describe_interval(it) for it in _BANDS if it in self.show]
        if not frames["data"].x.low <= prediction.x <= frames["data"].x.high:
            readout.notes.append("The marker is beyond the axis.")
        return readout

    def format_repr_fields(self) -> str:
        state, transforms = self.model.state, self._transforms.format_labels()
        fields = [f"n={state.data.n}", *transforms]
        if (prediction := self._create_prediction(state)) is None:
            return ", ".join([*fields, "no line"]) if transforms else super().format_repr_fields()
        fields += [f"at={state.data.format_x(self.at)}", f"ŷ={format_number(prediction.value)}"]
        if bands := self._get_visible_bands(prediction):
            fields.append(f"level={format_percent(self.level)}")
        for band in bands:
            low, high = map(format_number, prediction.compute_interval(band))
            name = prediction.center_name if band == "confidence" else "new"
            fields.append(f"{name}=({low}, {high})")
        return ", ".join(fields)

    def _set_at_from_text(self, text: str) -> None:
        data = self.data
        if text != data.format_x(self.at):  # the box shows a rounded value
            is_numeric = data.x_origin is None and data.x_levels is None
            self.at = (
                float(parse_number(text, percent_is_unit=True, unit=data.x_unit))
                if is_numeric
                else text.strip()
            )

    def _create_prediction(self, state: State) -> Prediction | None:
        curve = self._transforms.get_transformed_fit(state).curve
        return Prediction(curve, get_marker_x(state), self.level) if curve else None

    def _get_visible_bands(self, prediction: Prediction) -> list[Band]:
        is_defined = not isnan(prediction.curve.linear_fit.residual_sd)
        return [band for band in _BANDS if is_defined and band in self.show]

    def _get_required_heights(self, state: State, x_axis: Axis) -> Any:
        """Return the values that the y axis must contain besides the data."""
        if (prediction := self._create_prediction(state)) is None:
            return ()
        curve, limits = prediction.curve, np.array([x_axis.low, x_axis.high])
        at = np.clip(prediction.x, *limits)
        at_marker = compute_curve(curve, at), *compute_band(curve, "prediction", at, self.level)
        # A fixed level frames the band, so that another level is seen to widen or narrow it.
        x = np.r_[limits, state.data.x_extent]
        band = np.ravel([compute_curve(curve, x), *compute_band(curve, "prediction", x, 0.95)])
        if curve.x_transform or curve.y_transform:  # a curve can grow enough to flatten the data
            padded = Axis.from_values(state.data.y_extent, pad=_MAX_CURVE_PADDING)
            band = band.clip(padded.low, padded.high)
        heights = np.r_[band, at_marker]
        return heights[np.abs(heights) <= MAX_MAGNITUDE]

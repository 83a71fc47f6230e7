"""Curves: a least-squares line on a transformed scale, read in the original units."""

from dataclasses import dataclass
from math import log
from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_compatible_dataset, to_dataset
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import MINUS, format_number
from slr_widgets.formatting.report import Report

from .equation import (
    EQUATION_TOLERANCE,
    format_expression,
    format_predictor_name,
    format_response_name,
)
from .fit import Fit, least_squares
from .prediction_errors import PredictionErrors
from .summary import create_brief_report
from .transforms import (
    TRANSFORMS,
    explain_invalid_values,
    format_x_name,
    transform_dataset,
    validate_transform,
)

# The natural log of the base of each logarithmic transform.
_LOG_BASES: dict[str | None, float] = {"log": 1.0, "log10": log(10)}
_MAX_EXPONENT = 700


def fit_curve(
    *args: Any,
    x: Any = None,
    y: Any = None,
    data: Any = None,
    x_transform: str | None = None,
    y_transform: str | None = "log",
) -> CurveFit:
    """Fit a least-squares line to transformed data, and predict in the original units.

    Parameters
    ----------
    *args, x, y, data
        As for `least_squares`.
    x_transform, y_transform : {"log", "log10", "sqrt", "reciprocal", "square", None}
        A log of y gives the exponential y = a·bˣ. Logs of both give the power law y = a·xᵇ.

    Returns
    -------
    CurveFit

    Raises
    ------
    DataError
        If a value is outside the domain of its transform, or there is no line.

    Examples
    --------
    >>> fit_curve([0, 1, 2, 3], [5, 10, 20, 40]).equation
    'ŷ = 5·2ˣ'
    """
    x_transform = validate_transform("x_transform", x_transform)
    y_transform = validate_transform("y_transform", y_transform)
    data = to_dataset(*args, x=x, y=y, data=data)
    transformed = transform_dataset(data, TRANSFORMS[x_transform], TRANSFORMS[y_transform])
    return CurveFit(data, least_squares(transformed), x_transform, y_transform)


@dataclass(frozen=True, repr=False)
class CurveFit:
    """A curve, as `fit_curve` returns it.

    With y transformed, the curve estimates the median of y at each x, not its mean.

    Attributes
    ----------
    data : Dataset
        In the original units.
    linear_fit : Fit
        The line on the transformed scale, with its tests and diagnostics.
    x_transform, y_transform : str or None
    """

    data: Dataset
    linear_fit: Fit
    x_transform: str | None
    y_transform: str | None

    @property
    def a(self) -> float:
        """a in y = a·bˣ or y = a·xᵇ. For any other curve, the intercept of the line."""
        intercept = self.linear_fit.intercept
        return self._invert_y(intercept) if self._is_exponential or self._is_power else intercept

    @property
    def b(self) -> float:
        """b in y = a·bˣ or y = a·xᵇ. For any other curve, the slope of the line."""
        slope = self.linear_fit.slope
        if self._is_power:
            return slope * _LOG_BASES[self.y_transform] / _LOG_BASES[self.x_transform]
        return self._invert_y(slope) if self._is_exponential else slope

    @property
    def equation(self) -> str:
        """The curve as text, in the data's names: "ŷ = 5·2ˣ", "ŷ = 3·x^1.5", "ŷ = (1 + 2x)²"."""
        expression = self._format_product() if self._is_exponential or self._is_power else None
        if expression is None:
            linear = format_expression(self.linear_fit.line, self.linear_fit.data)
            expression = TRANSFORMS[self.y_transform].inverse_template.format(linear)
        return f"{format_response_name(self.data)} = {expression}"

    def predict(self, x: Any) -> Any:
        """Return the curve's y at `x`: a float for one number or date, an array for a sequence."""
        return self._invert_y(self.linear_fit.predict(self._transform_x(x)))

    def confidence_interval(self, x: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the interval for the curve at `x`: with y transformed, for the median of y."""
        return self.invert_interval(
            self.linear_fit.confidence_interval(self._transform_x(x), level)
        )

    def prediction_interval(self, x: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the interval for one new y at `x`, as (low, high) in the original units."""
        return self.invert_interval(
            self.linear_fit.prediction_interval(self._transform_x(x), level)
        )

    def invert_interval(self, interval: tuple[Any, Any]) -> tuple[Any, Any]:
        """Return an `interval` of transformed y as (low, high) in the original units."""
        first, second = map(self._invert_y, interval)
        return (first, second) if TRANSFORMS[self.y_transform].is_increasing else (second, first)

    def compute_errors(
        self, *args: Any, x: Any = None, y: Any = None, data: Any = None
    ) -> PredictionErrors:
        """Return the MSE, RMSE and MAE in the original units, as `Fit.compute_errors` does."""
        if not args and x is None and y is None and data is None:
            data = self.data
        data = to_compatible_dataset(self.data, *args, x=x, y=y, data=data)
        return PredictionErrors.from_data(data, self.predict)

    def __repr__(self) -> str:
        return str(self._create_report())

    def _repr_html_(self) -> str:
        return self._create_report().to_html()

    @property
    def _is_exponential(self) -> bool:
        return self.y_transform in _LOG_BASES and self.x_transform is None

    @property
    def _is_power(self) -> bool:
        return self.y_transform in _LOG_BASES and self.x_transform in _LOG_BASES

    def _create_report(self) -> Report:
        linear = create_brief_report(self.linear_fit)
        return Report(self.equation, (f"Fitted as the line: {linear.heading}", *linear.parts))

    def _transform_x(self, x: Any) -> Any:
        x, transform = self.data.to_x_number(x), TRANSFORMS[self.x_transform]
        name = format_x_name(self.data)
        if reason := explain_invalid_values(x, transform, name, is_response=False):
            raise DataError(f"{reason} The curve does not exist there.")
        return transform(x)

    def _invert_y(self, values: Any) -> Any:
        result = TRANSFORMS[self.y_transform].invert(values)
        return result if np.ndim(result) else float(result)

    def _format_product(self) -> str | None:
        """Format a·bˣ or a·xᵇ with enough digits to reproduce the curve. None if none suffice."""
        fit, y_base = self.linear_fit, _LOG_BASES[self.y_transform]
        if max(abs(fit.intercept), abs(fit.slope)) * y_base > _MAX_EXPONENT:
            return None
        log_y_range = (fit.data.y_extent[1] - fit.data.y_extent[0]) * y_base
        tolerance = EQUATION_TOLERANCE * min(log_y_range or 1, 1)
        for digits in range(4, 16):
            a_text, b_text = format_number(self.a, digits), format_number(self.b, digits)
            a, b = (float(text.replace(MINUS, "-")) for text in (a_text, b_text))
            slope = b * _LOG_BASES[self.x_transform] if self._is_power else log(b)
            errors = (log(a) + slope * x - fit.predict(x) * y_base for x in fit.data.x_extent)
            if max(map(abs, errors)) <= tolerance:
                break
        else:
            return None
        name = format_predictor_name(self.data)
        name = name if name.isidentifier() or name != self.data.x_label else f"({name})"
        if self._is_power:
            return f"{a_text}·{name}^{b_text}"
        base = f"({b_text})" if "e" in b_text else b_text
        return f"{a_text}·{base}{'ˣ' if name == 'x' else f'^{name}'}"

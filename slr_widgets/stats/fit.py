"""The least-squares line, and every statistic that follows from it.

With dx = x − x̄ and dy = y − ȳ, the line ŷ = a + bx minimizes SSE = Σ(y − ŷ)² where both of
SSE's partial derivatives are zero:

    Σ(y − ŷ) = 0      so the line passes through the point of means, and a = ȳ − b·x̄;
    Σx(y − ŷ) = 0     so b = Σdx·dy / Σdx², that is Sxy / Sxx.

A line through the origin has the same formulas, with deviations measured from (0, 0).

The deviations are divided by ``sums.x.scale`` and ``sums.y.scale``, which are 1 for all ordinary
data. They differ only for values such as 1e170, whose squares would overflow.
"""

import sys
from dataclasses import dataclass, field
from functools import cached_property
from math import copysign, inf, nan, sqrt
from typing import Any

import numpy as np

from slr_widgets.data.arrays import FloatArray, make_read_only
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.frames import create_pandas_frame
from slr_widgets.data.inputs import to_compatible_dataset, to_dataset
from slr_widgets.data.validation import validate_choice
from slr_widgets.errors import NoLineError
from slr_widgets.formatting.roundoff import remove_roundoff

from . import hypothesis, student_t, undefined
from .calibration import Calibration
from .equation import format_equation
from .hypothesis import Alternative, HypothesisTest, Method
from .influence import Influence
from .line import Line
from .prediction_errors import PredictionErrors
from .roundoff import is_data_roundoff
from .summary import Summary, create_brief_report, create_summary
from .sums import Sums, compute_sums_about_means, compute_sums_about_origin


def least_squares(
    *args: Any, x: Any = None, y: Any = None, data: Any = None, through_origin: bool = False
) -> Fit:
    """Fit the line that minimizes the sum of the squared residuals.

    Parameters
    ----------
    *args, x, y, data
        Two sequences, ``(x, y)``; a frame and two column names, ``(frame, x="a", y="b")`` or
        ``("a", "b", data=frame)``; or one Dataset, model or widget.
    through_origin : bool
        Fix the intercept at 0. SST and R² are then measured from 0, not from the mean of y.

    Returns
    -------
    Fit

    Raises
    ------
    NoLineError
        If there are too few points, or they all have the same x.
    DataError
        If the input is not two equally long columns of finite numbers.

    Examples
    --------
    >>> least_squares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47]).equation
    'ŷ = 14 + 4x'
    """
    data = to_dataset(*args, x=x, y=y, data=data)
    if reason := undefined.explain_no_line(data, through_origin):
        raise NoLineError(reason)
    sums = compute_sums_about_origin(data) if through_origin else compute_sums_about_means(data)
    return Fit(data, compute_line(sums, data), through_origin, sums)


def compute_line(sums: Sums, data: Dataset) -> Line:
    """Return the line with slope Sxy / Sxx through the point of means."""
    slope = sums.xy / sums.xx * sums.y.scale / sums.x.scale

    if sums.xy != 0 and not _is_normal_float(slope):
        raise NoLineError("The slope overflows or underflows a float. Change the units of x or y.")
    return Line.from_center(sums, slope, data)


@dataclass(frozen=True, repr=False)
class Fit:
    """A least-squares line with its statistics, as `least_squares` returns it.

    Each statistic is computed on first use. One that is undefined for this data is NaN, and
    `why_undefined` gives the reason. One that is only round-off error is exactly 0.

    Attributes
    ----------
    variables : Dataset
        The labels, units and extents of x and y. For the points, use `data`.
    line : Line
    through_origin : bool
    """

    variables: Dataset
    line: Line
    through_origin: bool
    _sums: Sums = field(compare=False)

    # The line

    @property
    def data(self) -> Dataset:
        """The points that were fitted."""
        return self.variables

    @property
    def has_points(self) -> bool:
        """False for a fit from summary statistics."""
        return True

    @property
    def n(self) -> int:
        """The number of points."""
        return self._sums.n

    @property
    def slope(self) -> float:
        """b: the change in ŷ for each unit of x (for each day, if x is dates)."""
        return self.line.slope

    @property
    def intercept(self) -> float:
        """a: ŷ at x = 0."""
        return self.line.intercept

    @property
    def equation(self) -> str:
        """The line as text, in the data's names."""
        return format_equation(self.line, self.variables)

    def predict(self, x: Any) -> Any:
        """Return ŷ at `x`: a float for one number, date or level, an array for a sequence."""
        return self.line.predict(self.variables.to_x_number(x))

    @cached_property
    def fitted(self) -> FloatArray:
        """ŷ for each point."""
        return make_read_only(self.line.predict(self.data.x))

    @cached_property
    def residuals(self) -> FloatArray:
        """Observed minus predicted, for each point."""
        data = self.data
        return make_read_only(np.zeros(data.n) if self.is_exact else self.line.residuals(data))

    def refit(self, data: Dataset) -> Fit:
        """Fit `data` with the same options."""
        return least_squares(data, through_origin=self.through_origin)

    # The two variables, independent of the line

    @property
    def x_mean(self) -> float:
        """x̄."""
        return self._sums_about_means.x.get_value(self.x_sd)

    @property
    def y_mean(self) -> float:
        """ȳ."""
        return self._sums_about_means.y.get_value(self.y_sd)

    @property
    def x_sd(self) -> float:
        """The sample standard deviation of x, √(Sxx / (n − 1))."""
        return sqrt(_divide(self._sums_about_means.xx, self.n - 1)) * self._sums.x.scale

    @property
    def y_sd(self) -> float:
        """The sample standard deviation of y, √(Syy / (n − 1))."""
        return sqrt(_divide(self._sums_about_means.yy, self.n - 1)) * self._sums.y.scale

    @property
    def r(self) -> float:
        """Pearson's correlation, Sxy / √(Sxx·Syy), from −1 to 1."""
        sums = self._sums_about_means
        r = _divide(sums.xy, sqrt(sums.xx * sums.yy))
        return copysign(1.0, r) if abs(r) > 1 or (abs(r) > 0.999 and self.is_exact) else r

    # Variation: SST = explained + SSE

    @property
    def ss_total(self) -> float:
        """SST = Σ(y − ȳ)²; through the origin, Σy²."""
        return self._unscale_squares(self._sums.yy)

    @property
    def ss_explained(self) -> float:
        """Σ(ŷ − ȳ)² = b²·Sxx; through the origin, Σŷ²."""
        return self._unscale_squares(self._explained)

    @property
    def ss_residual(self) -> float:
        """SSE = Σ(y − ŷ)²."""
        return self._unscale_squares(self._sse)

    @property
    def r_squared(self) -> float:
        """The fraction of the variation in y that the line explains, from 0 to 1."""
        return _divide(self._explained, self._explained + self._sse)

    @property
    def adjusted_r_squared(self) -> float:
        """1 − s² / (the variance of y): R² corrected for the slope's degree of freedom."""
        excess = remove_roundoff(self._explained - self._mean_square, self._explained)
        return _divide(excess, self._explained + self._sse)

    @property
    def is_exact(self) -> bool:
        """Whether every point lies on the line, to within round-off error."""
        return self._sse == 0

    def compute_errors(
        self, *args: Any, x: Any = None, y: Any = None, data: Any = None
    ) -> PredictionErrors:
        """Return the MSE, RMSE and MAE on any data, such as a test set. By default, on its own."""
        if not args and x is None and y is None and data is None:
            data = self.data
        data = to_compatible_dataset(self.variables, *args, x=x, y=y, data=data)
        return PredictionErrors.from_data(data, self.line.predict)

    # Inference

    @property
    def degrees_of_freedom(self) -> int:
        """n, less one for each coefficient that was fitted."""
        return self._sums.n - (1 if self.through_origin else 2)

    @property
    def residual_sd(self) -> float:
        """s = √(SSE / degrees of freedom): the typical size of a residual."""
        return sqrt(self._mean_square) * self._sums.y.scale

    @property
    def slope_se(self) -> float:
        """The standard error of the slope, s / √Sxx."""
        sums = self._sums
        return sqrt(self._mean_square / sums.xx) * sums.y.scale / sums.x.scale

    @property
    def intercept_se(self) -> float:
        """The standard error of the intercept, which is that of ŷ at x = 0."""
        return nan if self.through_origin else float(self.residual_sd * self.compute_relative_se(0))

    def compute_relative_se(self, x: Any) -> Any:
        """Return √(1/n + dx²/Sxx): the standard error of ŷ at the number `x`, divided by s."""
        at_center = 0.0 if self.through_origin else sqrt(1 / self.n)
        return np.hypot(at_center, self._sums.x.compute_deviations(x) / sqrt(self._sums.xx))

    @property
    def t_value(self) -> float:
        """The slope divided by its standard error."""
        return _divide(self.slope, self.slope_se)

    @property
    def p_value(self) -> float:
        """The probability of a t at least this far from 0, either way, if the true slope is 0."""
        return student_t.compute_two_sided_p_value(self.t_value, self.degrees_of_freedom)

    @property
    def f_value(self) -> float:
        """The explained variation over the residual mean square, which equals t²."""
        return _divide(self._explained, self._mean_square)

    def slope_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the confidence interval for the true slope, as (low, high)."""
        return self._compute_interval(self.slope, self.slope_se, level)

    def intercept_interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the confidence interval for the true intercept, as (low, high)."""
        return self._compute_interval(self.intercept, self.intercept_se, level)

    def confidence_interval(self, x: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the interval for the mean of y at `x`, as (low, high). `x` is as for `predict`."""
        x = self.variables.to_x_number(x)
        standard_error = self.residual_sd * self.compute_relative_se(x)
        return self._compute_interval(self.predict(x), standard_error, level)

    def prediction_interval(self, x: Any, level: float = 0.95) -> tuple[Any, Any]:
        """Return the interval for one new y at `x`, as (low, high). `x` is as for `predict`."""
        x = self.variables.to_x_number(x)
        # A new point adds its own variance, s², to that of the line.
        standard_error = self.residual_sd * np.hypot(1, self.compute_relative_se(x))
        return self._compute_interval(self.predict(x), standard_error, level)

    def estimate_x(self, y: float, level: float = 0.95) -> Calibration:
        """Return the x for one measured `y`, and an interval from the inverted prediction band."""
        return Calibration.from_fit(self, y, level)

    def test_slope(
        self, null_value: float = 0, alternative: Alternative = "two-sided", level: float = 0.95
    ) -> HypothesisTest:
        """Test H₀: slope = `null_value`. `alternative` is "two-sided", "less" or "greater"."""
        return hypothesis.run_coefficient_test(self, "slope", null_value, alternative, level)

    def test_intercept(
        self, null_value: float = 0, alternative: Alternative = "two-sided", level: float = 0.95
    ) -> HypothesisTest:
        """Test H₀: intercept = `null_value`. `alternative` is as for `test_slope`."""
        return hypothesis.run_coefficient_test(self, "intercept", null_value, alternative, level)

    def test_correlation(
        self,
        method: Method = "pearson",
        alternative: Alternative = "two-sided",
        level: float = 0.95,
    ) -> HypothesisTest:
        """Test H₀: correlation = 0. `method` is "pearson", or "spearman" for that of the ranks."""
        fit = self
        if validate_choice(method, "method", hypothesis.METHODS) == "spearman":
            ranks = map(hypothesis.compute_average_ranks, (self.data.x, self.data.y))
            fit = self.refit(Dataset(*ranks))
        if fit.through_origin and not undefined.explain_no_line(fit.data):
            fit = least_squares(fit.data)
        return hypothesis.run_correlation_test(fit, self.variables, method, alternative, level)

    # Diagnostics for each point, computed in influence.py

    @property
    def leverage(self) -> FloatArray:
        """h = 1/n + dx²/Sxx: the change in a point's ŷ when its own y rises by 1."""
        return self._influence.leverage

    @property
    def standardized_residuals(self) -> FloatArray:
        """Each residual over its standard error, s·√(1 − h). R calls this ``rstandard``."""
        return self._influence.standardized_residuals

    @property
    def studentized_residuals(self) -> FloatArray:
        """As standardized, with s from the other points alone. R calls this ``rstudent``."""
        return self._influence.studentized_residuals

    @property
    def cooks_distance(self) -> FloatArray:
        """The standardized change in all the fitted values when the point is removed."""
        return self._influence.cooks_distance

    # Output

    def why_undefined(self, name: str, index: int | None = None) -> str | None:
        """Return the reason that a statistic is NaN, or None if it has a value.

        Parameters
        ----------
        name : str
            The name of a statistic or an interval, such as "p_value".
        index : int, optional
            For a statistic of each point, which point. By default the first that is NaN.
        """
        return undefined.explain_undefined(self, name, index)

    def summary(self, level: float = 0.95, style: str | None = None) -> Summary:
        """Return the coefficient and ANOVA tables, with intervals at `level`.

        `style` selects the layout of "r", "minitab" or "excel". The result shows as HTML, prints
        as text, and has ``to_frame()``, ``to_markdown()`` and ``to_latex()``.
        """
        return create_summary(self, level, style)

    def to_frame(self) -> Any:
        """Return a pandas frame of the points and their diagnostics, on the caller's row labels."""
        columns = [
            *self.data.get_columns(),
            ("fitted", self.fitted),
            ("residual", self.residuals),
            ("leverage", self.leverage),
            ("standardized_residual", self.standardized_residuals),
            ("studentized_residual", self.studentized_residuals),
            ("cooks_distance", self.cooks_distance),
        ]
        return create_pandas_frame(columns, self.data.row_labels)

    def __repr__(self) -> str:
        return str(create_brief_report(self))

    def _repr_html_(self) -> str:
        return create_brief_report(self).to_html()

    # Intermediate values, in the scale of the sums

    @property
    def _sums_about_means(self) -> Sums:
        return compute_sums_about_means(self.data) if self.through_origin else self._sums

    @property
    def _explained(self) -> float:
        b = self.slope * self._sums.x.scale / self._sums.y.scale
        return b * b * self._sums.xx

    @cached_property
    def _sse(self) -> float:
        # Summed from the residuals: SST − explained would lose every digit of a close fit.
        data, n, scale = self.data, self.n, self._sums.y.scale
        sse = self.line.ss_residual(data, scale=scale)
        rms_residual, y_spread = sqrt(sse / n) * scale, sqrt(self._sums.yy / n) * scale
        is_roundoff = is_data_roundoff(rms_residual, data, self.slope, y_spread)
        return 0.0 if is_roundoff or self.degrees_of_freedom == 0 else sse

    @property
    def _mean_square(self) -> float:
        return _divide(self._sse, self.degrees_of_freedom)

    @cached_property
    def _influence(self) -> Influence:
        return Influence(self)

    def _unscale_squares(self, total: float) -> float:
        value = total * self._sums.y.scale * self._sums.y.scale
        return value if total == 0 or _is_normal_float(value) else nan

    def _compute_interval(
        self, estimate: Any, standard_error: Any, level: float
    ) -> tuple[Any, Any]:
        margin = student_t.compute_critical_value(level, self.degrees_of_freedom) * standard_error
        margin = margin if np.ndim(margin) else float(margin)
        return estimate - margin, estimate + margin


def _is_normal_float(value: float) -> bool:
    return sys.float_info.min <= abs(value) < inf


def _divide(numerator: float, denominator: float) -> float:
    """Return the quotient, or NaN if `denominator` is 0."""
    return numerator / denominator if denominator else nan

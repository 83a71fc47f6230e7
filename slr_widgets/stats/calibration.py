"""Calibration: the x that produced a measured y, by inverting the prediction band."""

from dataclasses import dataclass
from math import hypot, isnan, nan, sqrt

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_finite_number
from slr_widgets.formatting.numbers import format_interval, format_number, format_percent
from slr_widgets.formatting.report import Report
from slr_widgets.formatting.roundoff import remove_roundoff

from .protocols import FitLike
from .student_t import compute_critical_value


@dataclass(frozen=True, repr=False)
class Calibration:
    """The x for one measured `y`, as `Fit.estimate_x` returns it.

    Attributes
    ----------
    estimate : float
        The x at which the line has the height `y`.
    interval : (float, float)
        The range of x whose prediction interval, at `level`, contains `y`.
    is_extrapolation : bool
        Whether the estimate is outside the range of the fitted x.
    undefined_reason : str or None
        Why the estimate or the interval is NaN, if one is.
    """

    y: float
    level: float
    estimate: float
    interval: tuple[float, float]
    is_extrapolation: bool
    undefined_reason: str | None
    variables: Dataset

    @classmethod
    def from_fit(cls, fit: FitLike, y: float, level: float) -> Calibration:
        """Solve (y − ŷ)² = t*²·s²·(1 + 1/n + dx²/Sxx), a quadratic in dx = x − x̄."""
        y = validate_finite_number(y, "y")
        t_critical = compute_critical_value(level, fit.degrees_of_freedom)
        if fit.slope == 0:
            reason: str | None = "The slope is 0, so y carries no information about x."
            return cls(y, level, nan, (nan, nan), False, reason, fit.variables)
        x_center, y_center = (0.0, 0.0) if fit.through_origin else (fit.x_mean, fit.y_mean)
        dx = (y - y_center) / fit.slope
        estimate = remove_roundoff(x_center + dx, abs(x_center))
        relative_margin = t_critical * fit.slope_se / abs(fit.slope)
        leading_coefficient = (1 - relative_margin) * (1 + relative_margin)
        interval, reason = (nan, nan), fit.why_undefined("residual_sd")
        if leading_coefficient > 0:
            y_margin = t_critical * fit.residual_sd * hypot(1, fit.compute_relative_se(x_center))
            root = hypot(y_margin / fit.slope * sqrt(leading_coefficient), relative_margin * dx)
            low, high = (x_center + (dx + sign * root) / leading_coefficient for sign in (-1, 1))
            interval = low, high
        elif not reason:
            reason = (
                f"The {format_percent(level)} interval for the slope includes 0, "
                "so the interval for x is unbounded."
            )
        x_min, x_max = fit.variables.x_extent
        is_extrapolation = fit.has_points and not x_min <= estimate <= x_max
        return cls(y, level, estimate, interval, is_extrapolation, reason, fit.variables)

    def __repr__(self) -> str:
        return str(self._create_report())

    def _repr_html_(self) -> str:
        return self._create_report().to_html()

    def _create_report(self) -> Report:
        data = self.variables
        estimate, interval = format_number(self.estimate), format_interval(*self.interval)
        if data.x_origin is not None:
            estimate = data.format_x(self.estimate)
            if not isnan(self.interval[0]):
                interval = " to ".join(map(data.format_x, self.interval))
        lines = [f"{format_percent(self.level)} interval: {interval}"]
        if self.undefined_reason:
            lines.append(self.undefined_reason)
        if self.is_extrapolation:
            lines.append("This is extrapolation: the estimate is outside the range of the data.")
        heading = f"{data.x_title} = {estimate}, for {data.y_title} = {data.format_y(self.y)}"
        return Report(heading, (*lines, *data.remarks))

"""A prediction at one x, with its two intervals, as numbers and as sentences."""

from dataclasses import dataclass
from math import isinf, isnan
from typing import Any, Literal

import numpy as np

from slr_widgets.formatting.numbers import count_resolving_digits, format_number, format_percent

from .curve import CurveFit
from .transforms import TRANSFORMS

Band = Literal["confidence", "prediction"]


# A plot samples up to the limit of a domain, where a reciprocal overflows.
@np.errstate(over="ignore", invalid="ignore")
def compute_curve(curve: CurveFit, x: Any) -> Any:
    """Return `curve` at the stored `x`, with NaN outside the domain of its x transform."""
    linear = curve.linear_fit.predict(TRANSFORMS[curve.x_transform](x))
    return TRANSFORMS[curve.y_transform].invert(linear)


@np.errstate(over="ignore", invalid="ignore")
def compute_band(curve: CurveFit, band: Band, x: Any, level: float) -> tuple[Any, Any]:
    """Return the lower and upper bounds of `band` at `x`, as `compute_curve` does the curve."""
    compute_interval = getattr(curve.linear_fit, f"{band}_interval")
    return curve.invert_interval(compute_interval(TRANSFORMS[curve.x_transform](x), level))


def count_points_in_band(curve: CurveFit, band: Band, level: float) -> int:
    """Return how many of the fitted points lie within `band`."""
    data = curve.data
    if curve.linear_fit.is_exact:  # round-off must not put a point outside a band of no width
        return data.n
    low, high = compute_band(curve, band, data.x, level)
    return int(np.count_nonzero((low <= data.y) & (data.y <= high)))


@dataclass(frozen=True)
class Prediction:
    """What `curve` predicts at the stored `x`, in the original units. A line has no transforms."""

    curve: CurveFit
    x: float
    level: float

    @property
    def value(self) -> float:
        return float(compute_curve(self.curve, self.x))

    def compute_interval(self, band: Band) -> tuple[float, float]:
        return compute_band(self.curve, band, self.x, self.level)

    @property
    def condition(self) -> str:
        """Such as "speed = 21 mph"."""
        return f"{self.curve.data.x_label} = {self._format_x(self.x)}"

    @property
    def center_name(self) -> str:
        """What the curve estimates. A monotonic transform preserves medians, but not means."""
        return "median" if self.curve.y_transform else "mean"

    def format_value(self) -> str:
        unit = "" if isnan(self.value) else self.curve.data.y_unit
        return f"{self._format_y(self.value)} {unit}".rstrip()

    def format_bounds(self, band: Band) -> list[str]:
        return [self._format_y(bound) for bound in self.compute_interval(band)]

    def describe_interval(self, band: Band) -> str:
        """Return the interval as a sentence in the data's names, or why it is undefined."""
        data, fit = self.curve.data, self.curve.linear_fit
        if isnan(self.value):
            return ""
        if reason := fit.why_undefined("confidence_interval"):
            return f"The intervals are undefined. {reason}"
        if fit.is_exact:
            return "The points lie exactly on the line, so the intervals have no width."
        if band == "confidence":
            subject = f"the {self.center_name} {data.y_label} of all cases with {self.condition} is"
        else:
            subject = f"the {data.y_label} of one new case with {self.condition} will be"
        low, high = self.format_bounds(band)
        span = f"above {low}" if high == "∞" else f"between {low} and {high}"
        return (
            f"{band.capitalize()} interval: we are {format_percent(self.level)} confident that "
            f"{subject} {f'{span} {data.y_unit}'.rstrip()}."
        )

    def describe_back_transform(self) -> str:
        """Return what back-transformed intervals do and do not cover, or "" for a line."""
        if not self.curve.y_transform:
            return ""
        label = self.curve.data.y_label
        return (
            f"Transformed back, the curve and the confidence interval are for the median {label}: "
            "they do not cover its mean. The prediction interval still covers one new case."
        )

    def describe_domain(self) -> str:
        """Return why the curve has no finite value at this x, or ""."""
        if isnan(self.value):
            label = self.curve.linear_fit.data.x_label
            return f"There is no prediction at {self.condition}, where {label} is undefined."
        return f"The curve has no finite value at {self.condition}." if isinf(self.value) else ""

    def describe_extrapolation(self) -> str:
        """Return a warning if x is outside the data, or ""."""
        data = self.curve.data
        low, high = data.x_extent
        if low <= self.x <= high:
            return ""
        shape = "curve" if self.curve.x_transform or self.curve.y_transform else "line"
        return (
            f"This is extrapolation: the data covers only {data.format_x(low)} to "
            f"{self._format_x(high)}. The prediction and its intervals assume that the {shape} "
            "carries on, and the data cannot tell you that it does."
        )

    def _format_x(self, x: float) -> str:
        data = self.curve.data
        return f"{data.format_x(x)} {data.x_unit if data.x_origin is None else ''}".rstrip()

    def _format_y(self, y: float) -> str:
        """Format `y` with enough digits to distinguish the bounds of the narrower interval."""
        low, high = self.compute_interval("confidence")
        y_min, y_max = self.curve.data.y_extent
        spread = high - low if high > low else y_max - y_min
        return format_number(y, max(4, count_resolving_digits(y, spread, 3)))

"""Classification of a point by its leverage, its residual and its influence."""

from dataclasses import dataclass
from math import inf, isnan

import numpy as np
from numpy.typing import ArrayLike

from slr_widgets.data.arrays import FloatArray
from slr_widgets.formatting.roundoff import remove_roundoff

from .fit import Fit
from .influence import Influence

# Rules of thumb. Books differ, so a display of a classification shows its threshold too.
OUTLIER_THRESHOLD = 3.0
INFLUENCE_THRESHOLD = 0.5


def compute_leverage_threshold(n: int) -> float:
    """Return twice the mean leverage, 2/n, or if less, the midpoint of that mean and 1.

    Leverage cannot exceed 1, so for n below 6 the usual 4/n would flag little or nothing.
    """
    return min(4 / n, 0.5 + 1 / n)


def compute_outlier_scores(fit: Fit, indices: ArrayLike) -> FloatArray:
    """Return studentized residuals, with ±∞ where the other points are exactly collinear."""
    influence = Influence(fit, indices)
    t, standardized = influence.studentized_residuals, influence.standardized_residuals
    if fit.degrees_of_freedom < 2:
        return t
    return np.where(np.isnan(t) & ~np.isnan(standardized), np.copysign(inf, standardized), t)


def compute_cooks_contour(
    distance: float, studentized: FloatArray, degrees_of_freedom: int
) -> FloatArray:
    """Return the leverage at which each studentized residual has this Cook's distance.

    D = r²h / 2(1 − h), where r is the standardized residual and r² = t²·df / (df − 1 + t²).
    """
    squared = studentized**2
    r_squared = squared * degrees_of_freedom / (degrees_of_freedom - 1 + squared)
    return 2 * distance / (2 * distance + r_squared)


@dataclass(frozen=True)
class OutlierClassification:
    """Which thresholds one point exceeds. None where the diagnostic is undefined."""

    has_leverage: bool
    is_outlier: bool | None
    is_influential: bool | None

    @classmethod
    def from_fit(cls, fit: Fit, index: int) -> OutlierClassification:
        point, t = Influence(fit, [index]), compute_outlier_scores(fit, [index])[0]
        leverage, distance = point.leverage[0], point.cooks_distance[0]
        excess_leverage = remove_roundoff(leverage - compute_leverage_threshold(fit.n), 1)
        return cls(
            has_leverage=bool(excess_leverage > 0 or leverage == 1),
            is_outlier=None if isnan(t) else bool(abs(t) > OUTLIER_THRESHOLD),
            is_influential=None if isnan(distance) else bool(distance > INFLUENCE_THRESHOLD),
        )

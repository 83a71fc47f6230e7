"""Leave-one-out diagnostics: leverage, studentized residuals and Cook's distance.

The usual formulas derive these from the full fit by subtraction, as in 1 − h. Where a subtraction
would cancel nearly everything, the point is removed and the line refitted. Only a few points can
be that extreme at once, so the cost stays linear in n.
"""

from functools import cached_property
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from slr_widgets.data.arrays import FloatArray, make_read_only
from slr_widgets.errors import NoLineError

from .protocols import FitLike

# A subtraction whose result is below this fraction of its operands has lost too many digits.
_CANCELLATION_THRESHOLD = 1e-3


def fit_without_point[F: FitLike](fit: F, index: int) -> F:
    """Refit to every point but `index`. Raise NoLineError if those have no line."""
    return fit.refit(fit.data.without_point(index))


class Influence:
    """The diagnostics of the points at `indices`, by default all. `Fit` documents them."""

    def __init__(self, fit: FitLike, indices: ArrayLike | None = None) -> None:
        self._fit = fit
        self._indices = np.arange(fit.data.n) if indices is None else np.asarray(indices)
        leverage = fit.compute_relative_se(fit.data.x[self._indices]) ** 2
        self._complements = 1 - leverage
        self._residuals = fit.residuals[self._indices]
        for i in np.flatnonzero(self._complements < _CANCELLATION_THRESHOLD).tolist():
            self._complements[i], self._residuals[i] = self._compute_by_refit(int(self._indices[i]))
            leverage[i] = 1 - np.nan_to_num(self._complements[i])
        self.leverage = make_read_only(leverage)

    @cached_property
    def standardized_residuals(self) -> FloatArray:
        return make_read_only(
            self._residuals / np.sqrt(self._complements) / (self._fit.residual_sd or nan)
        )

    @cached_property
    def cooks_distance(self) -> FloatArray:
        coefficient_count = self._fit.n - self._fit.degrees_of_freedom
        return make_read_only(
            self.standardized_residuals**2 * self.leverage / self._complements / coefficient_count
        )

    @cached_property
    def studentized_residuals(self) -> FloatArray:
        df = self._fit.degrees_of_freedom
        if df < 2:
            return make_read_only(np.full(len(self._indices), nan))
        remaining_sse_fraction = 1 - self.standardized_residuals**2 / df
        # s without the point, divided by s with it.
        sd_ratio = np.sqrt(np.abs(remaining_sse_fraction) * df / (df - 1))
        for i in np.flatnonzero(remaining_sse_fraction < _CANCELLATION_THRESHOLD).tolist():
            reduced_fit = fit_without_point(self._fit, int(self._indices[i]))
            sd_ratio[i] = (reduced_fit.residual_sd or nan) / self._fit.residual_sd
        return make_read_only(self.standardized_residuals / sd_ratio)

    def _compute_by_refit(self, index: int) -> tuple[float, float]:
        """Return 1 − h and the residual of point `index`, from the fit to the other points."""
        try:
            reduced_fit = fit_without_point(self._fit, index)
        except NoLineError:  # the point alone determines the slope: its leverage is exactly 1
            return nan, nan
        data = self._fit.data
        root = 1 / float(np.hypot(1, reduced_fit.compute_relative_se(data.x[index])))
        complement = root * root or nan
        return complement, complement * float(reduced_fit.line.residuals(data)[index])

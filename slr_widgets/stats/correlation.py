"""Standard units, and the correlation as a sum of signed products."""

from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from slr_widgets.formatting.roundoff import remove_roundoff

from .fit import Fit
from .sums import split_into_blocks


@dataclass(frozen=True)
class StandardUnits:
    """Each variable as standard deviations from its mean. The least-squares slope is then r.

    Examples
    --------
    >>> StandardUnits.from_fit(least_squares([1, 2, 3], [10, 30, 50])).unstandardize_point(1, 0.5)
    (3.0, 40.0)
    """

    x_mean: float
    y_mean: float
    x_sd: float
    y_sd: float
    r: float

    @classmethod
    def from_fit(cls, fit: Fit | None) -> StandardUnits | None:
        """Return None if there is no fit, or either variable is constant."""
        if fit is None or isnan(fit.r):
            return None
        return cls(fit.x_mean, fit.y_mean, fit.x_sd, fit.y_sd, fit.r)

    def standardize_point(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Convert (`x`, `y`) from the data's units to z-scores."""
        return (x - self.x_mean) / self.x_sd, (y - self.y_mean) / self.y_sd

    def unstandardize_point(self, x_score: Any, y_score: Any) -> tuple[Any, Any]:
        """Convert z-scores to the data's units."""
        return self.x_mean + x_score * self.x_sd, self.y_mean + y_score * self.y_sd


def sum_signed_products(fit: Fit | None) -> tuple[float, float] | None:
    """Return the sums of the positive and of the negative z-score products, over n − 1.

    Each is from 0 to 1, and the first less the second is r. None where r is undefined.
    """
    units = StandardUnits.from_fit(fit)
    if fit is None or units is None:
        return None
    blocks = (units.standardize_point(x, y) for x, y in split_into_blocks(fit.data.x, fit.data.y))
    total = sum(float(np.abs(x).dot(np.abs(y))) for x, y in blocks) / (fit.n - 1)
    # Standardizing multiplies the round-off error of a value by its magnitude over its SD.
    scale = 1 + abs(units.x_mean) / units.x_sd + abs(units.y_mean) / units.y_sd
    positive, negative = (remove_roundoff((total + sign * units.r) / 2, scale) for sign in (1, -1))
    return positive, negative

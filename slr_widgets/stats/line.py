"""`Line`: any straight line ŷ = a + bx, and its residuals on a Dataset."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import starmap
from math import hypot, sqrt
from typing import Any

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_dataset
from slr_widgets.data.validation import validate_finite_number
from slr_widgets.errors import DataError
from slr_widgets.formatting.roundoff import ROUNDOFF_TOLERANCE, is_roundoff, remove_roundoff

from .roundoff import MAX_ROUNDOFF_FRACTION, compute_error_scale, is_data_roundoff
from .sums import Sums, split_into_blocks

_NUMERIC_VARIABLES = Dataset([], [])


@dataclass(frozen=True, kw_only=True)
class Line:
    """The line ŷ = intercept + slope · x.

    Examples
    --------
    >>> Line(intercept=14, slope=4).predict(6)
    38.0
    """

    intercept: float
    slope: float
    # Far from x = 0, a + bx cancels catastrophically. So predictions are computed from an anchor
    # (x, y, offset) near the data: ŷ = y + (offset + b · (distance from x)).
    _anchor: tuple[float, float, float] = field(init=False, repr=False, compare=False)
    # The magnitude beside which a prediction is round-off.
    _y_scale: float = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        a = validate_finite_number(self.intercept, "The intercept")
        b = validate_finite_number(self.slope, "The slope")
        vars(self).update(intercept=a, slope=b, _anchor=(0.0, a, 0.0), _y_scale=abs(a))

    @classmethod
    def at(cls, x: float, y: float, *, slope: float) -> Line:
        """Create the line with this `slope` through the point (x, y)."""
        x, y, b = float(x), float(y), validate_finite_number(slope, "The slope")
        return cls._from_anchor(remove_roundoff(y - b * x, abs(y)), b, (x, y, 0.0), abs(y))

    @classmethod
    def through(cls, first: tuple[float, float], second: tuple[float, float]) -> Line:
        """Create the line through two points, each given as (x, y)."""
        x1, y1, x2, y2 = (
            validate_finite_number(value, "Each coordinate") for value in (*first, *second)
        )
        if x1 == x2:
            raise DataError("Both points have the same x, so the line is vertical. Move one.")
        return cls.at(x1, y1, slope=(y2 - y1) / (x2 - x1))

    @classmethod
    def from_center(cls, sums: Sums, slope: float, data: Dataset) -> Line:
        """Create the line with this `slope` through the centre of the `sums` of `data`."""
        x, y = sums.x, sums.y
        offset = y.low - slope * x.low
        intercept = (y.high - slope * x.high) + offset
        y_spread = sqrt(sums.yy / sums.n) * y.scale
        amplification = hypot(1, x.high / x.scale / sqrt(sums.xx / sums.n))
        if is_data_roundoff(intercept, data, slope, y_spread, amplification):
            intercept = 0.0
        anchor = (x.high, y.high, offset)
        return cls._from_anchor(intercept, slope + 0.0, anchor, abs(y.high) + y_spread)

    @classmethod
    def _from_anchor(
        cls, intercept: float, slope: float, anchor: tuple[float, float, float], y_scale: float
    ) -> Line:
        intercept = validate_finite_number(intercept, "The intercept")
        line = object.__new__(cls)
        vars(line).update(intercept=intercept, slope=slope, _anchor=anchor, _y_scale=y_scale)
        return line

    def predict(self, x: Any) -> Any:
        """Return ŷ at `x`: a float for a number, an array for a sequence."""
        x_anchor, y_anchor, offset = self._anchor
        dx = _NUMERIC_VARIABLES.to_x_number(x) - x_anchor
        return remove_roundoff(y_anchor + (offset + self.slope * dx), self._y_scale)

    def residuals(self, data: Any) -> FloatArray:
        """Return observed minus predicted, for each point of a Dataset, a model or a Fit."""
        data = to_dataset(data)
        residuals = self._compute_residuals(data.x, data.y)
        if data.n == 0:
            return residuals
        largest = float(np.abs(residuals).max())
        y_range = data.y_extent[1] - data.y_extent[0]
        scale = compute_error_scale(data, self.slope, y_range / sqrt(data.n))
        if not is_roundoff(largest, scale):  # real scatter keeps its small residuals
            scale = min(scale, MAX_ROUNDOFF_FRACTION * largest / ROUNDOFF_TOLERANCE)
        return remove_roundoff(residuals, scale)

    def residual_sum(self, data: Any) -> float:
        """Return the sum of the signed residuals."""
        return sum((float(block.sum()) for block in self._iterate_residuals(data)), 0.0)

    def absolute_sum(self, data: Any) -> float:
        """Return the sum of the absolute residuals."""
        return sum((float(np.abs(block).sum()) for block in self._iterate_residuals(data)), 0.0)

    def ss_residual(self, data: Any, *, scale: float = 1.0) -> float:
        """Return SSE, the sum of the squared residuals, each first divided by `scale`."""
        total = 0.0
        for block in self._iterate_residuals(data):
            if scale != 1:
                block /= scale
            total += float(np.vdot(block, block))  # unlike dot, overflows to ∞ with no warning
        return total

    def _iterate_residuals(self, data: Any) -> Iterator[FloatArray]:
        data = to_dataset(data)
        return starmap(self._compute_residuals, split_into_blocks(data.x, data.y))

    def _compute_residuals(self, x: FloatArray, y: FloatArray) -> FloatArray:
        x_anchor, y_anchor, offset = self._anchor
        rise = x - x_anchor
        rise *= self.slope
        residuals = y - y_anchor
        residuals -= rise
        residuals -= offset
        return residuals

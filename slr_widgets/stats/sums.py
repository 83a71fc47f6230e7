"""Sums of squares and of products, free of overflow and cancellation, and fast for any n."""

from dataclasses import dataclass
from math import frexp, ldexp, sqrt

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.roundoff import remove_roundoff

from .roundoff import MAX_ROUNDOFF_FRACTION, is_data_roundoff

# A block fits in the processor's cache, and is too short for BLAS to start other threads.
_BLOCK_SIZE = 8192
_ONES = np.ones(_BLOCK_SIZE)


def split_into_blocks(x: FloatArray, y: FloatArray) -> list[tuple[FloatArray, FloatArray]]:
    """Return matching slices of `x` and `y`, so that no temporary array is large."""
    if len(x) <= _BLOCK_SIZE:
        return [(x, y)]
    starts = range(0, len(x), _BLOCK_SIZE)
    return [(x[start : start + _BLOCK_SIZE], y[start : start + _BLOCK_SIZE]) for start in starts]


@dataclass(slots=True)
class Center:
    """The origin of a variable's deviations, and the `scale` by which they are divided.

    One float holds a mean near 1.7e9 only to 1e-7, so the origin is the sum `high` + `low`.
    """

    high: float
    low: float
    scale: float

    def get_value(self, spread: float) -> float:
        """Return the origin as one float. `spread` is the variable's standard deviation."""
        return remove_roundoff(self.high + self.low, spread)

    def compute_deviations(self, values: FloatArray) -> FloatArray:
        """Return the deviations of `values` from the origin, divided by `scale`."""
        return ((values - self.high) - self.low) / self.scale


@dataclass(slots=True)
class Sums:
    """Σdx², Σdx·dy and Σdy² over n points, where dx and dy are scaled deviations."""

    n: int
    xx: float
    xy: float
    yy: float
    x: Center
    y: Center


def compute_sums_about_means(data: Dataset) -> Sums:
    """Return the sums of deviations from the point of means."""
    x, x_scale = _rescale_values(data.x, data.x_extent)
    y, y_scale = _rescale_values(data.y, data.y_extent)
    x_high, y_high = _estimate_mean(x, data.x_extent), _estimate_mean(y, data.y_extent)
    xx, xy, yy, x_sum, y_sum = _accumulate_sums(x, y, x_high, y_high)
    # Deviations from the true means sum to 0, so these sums measure the error of the estimates.
    n = len(x)
    if x_sum * x_sum > n * xx / 2 or y_sum * y_sum > n * yy / 2:  # the correction would cancel
        x_high, y_high = x_high + x_sum / n, y_high + y_sum / n
        xx, xy, yy, x_sum, y_sum = _accumulate_sums(x, y, x_high, y_high)
    x_low, y_low = x_sum / n, y_sum / n
    sums = Sums(
        n,
        xx - x_sum * x_low,
        xy - x_sum * y_low,
        yy - y_sum * y_low,
        Center(x_high * x_scale, x_low * x_scale, x_scale),
        Center(y_high * y_scale, y_low * y_scale, y_scale),
    )
    return _remove_product_roundoff(sums, data)


def compute_sums_about_origin(data: Dataset) -> Sums:
    """Return the sums of deviations from (0, 0)."""
    x, x_scale = _rescale_values(data.x, data.x_extent)
    y, y_scale = _rescale_values(data.y, data.y_extent)
    xx, xy, yy, _, _ = _accumulate_sums(x, y, 0.0, 0.0)
    sums = Sums(len(x), xx, xy, yy, Center(0.0, 0.0, x_scale), Center(0.0, 0.0, y_scale))
    return _remove_product_roundoff(sums, data)


def choose_scale(magnitude: float) -> float:
    """Return a divisor for values of this `magnitude` that keeps their squares in float range.

    It is 1 for all ordinary data, and otherwise a power of two, which divides exactly.
    """
    return 1.0 if 1e-50 < magnitude < 1e50 or magnitude == 0 else ldexp(1.0, frexp(magnitude)[1])


def _remove_product_roundoff(sums: Sums, data: Dataset) -> Sums:
    """Set Sxy to 0 if it is only round-off, which makes the slope, r and R² exactly 0."""
    if 0 < abs(sums.xy) < MAX_ROUNDOFF_FRACTION * sqrt(sums.xx * sums.yy):
        r = sums.xy / sqrt(sums.xx * sums.yy)
        x_spread = sqrt(sums.xx / sums.n) * sums.x.scale
        y_spread = sqrt(sums.yy / sums.n) * sums.y.scale
        if is_data_roundoff(r * y_spread, data, y_spread / x_spread, y_spread):
            sums.xy = 0.0
    return sums


def _rescale_values(values: FloatArray, extent: tuple[float, float]) -> tuple[FloatArray, float]:
    scale = choose_scale(abs(extent[0]) + abs(extent[1]))
    return (values if scale == 1 else values / scale), scale


def _estimate_mean(values: FloatArray, extent: tuple[float, float]) -> float:
    """Return the mean of a short array, or of a strided sample of a long one."""
    if extent[0] == extent[1]:  # 0.1, 0.1 and 0.1 must deviate by exactly 0
        return values.item(0)
    sample = values[:: len(values) // _BLOCK_SIZE + 1]
    return float(sample.dot(_ONES[: len(sample)])) / len(sample)


def _accumulate_sums(
    x: FloatArray, y: FloatArray, x_origin: float, y_origin: float
) -> tuple[float, ...]:
    """Return Σdx², Σdx·dy, Σdy², Σdx and Σdy, for deviations from the given origins."""
    xx = xy = yy = x_sum = y_sum = 0.0
    for x_block, y_block in split_into_blocks(x, y):
        dx, dy, ones = x_block - x_origin, y_block - y_origin, _ONES[: len(x_block)]
        xx += float(dx.dot(dx))
        xy += float(dx.dot(dy))
        yy += float(dy.dot(dy))
        x_sum += float(dx.dot(ones))
        y_sum += float(dy.dot(ones))
    return xx, xy, yy, x_sum, y_sum

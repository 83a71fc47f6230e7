"""The round-off rule of `formatting.roundoff`, scaled for statistics of a Dataset.

The points (0.1, 0.3), (0.2, 0.6) and (0.3, 0.9) are collinear, but the floats nearest to them are
not. Residuals of 1e-17 would give a t of 1e16, and would classify one point as an outlier.
"""

import sys

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.roundoff import ROUNDOFF_TOLERANCE, is_roundoff

# A value above this fraction of the spread of y is never round-off, however coarse the floats.
MAX_ROUNDOFF_FRACTION = 1e-4


def is_data_roundoff(
    value: float, data: Dataset, slope: float, spread: float, amplification: float = 1.0
) -> bool:
    """Return whether `value`, in the units of y, could be round-off from a line through `data`.

    `spread` is the typical deviation of y. `amplification` is the growth of the error under
    extrapolation.
    """
    if abs(value) > MAX_ROUNDOFF_FRACTION * spread:
        return False
    return is_roundoff(value, amplification * compute_error_scale(data, slope, spread))


def compute_error_scale(data: Dataset, slope: float, spread: float) -> float:
    """Return the `scale` for `is_roundoff` of a residual: its arithmetic and storage errors."""
    x_error = _compute_storage_error(data.x, data.x_extent)
    y_error = _compute_storage_error(data.y, data.y_extent)
    return spread + (y_error + abs(slope) * x_error) / ROUNDOFF_TOLERANCE


def _compute_storage_error(values: FloatArray, extent: tuple[float, float]) -> float:
    """Return a bound on the error of storing `values` as floats, which is 0 for integers."""
    magnitude = max(-extent[0], extent[1])
    may_be_integers = extent[0].is_integer() and magnitude <= 2**53
    is_exact = may_be_integers and np.array_equal(values, np.rint(values))
    return 0.0 if is_exact else sys.float_info.epsilon * magnitude

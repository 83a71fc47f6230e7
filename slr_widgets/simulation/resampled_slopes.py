"""The slopes of a batch of resamples, computed so that round-off error changes no conclusion."""

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray

from .base import compute_row_dots
from .random_bits import Indices

type Exponents = NDArray[np.intc]

_EPSILON = np.finfo(float).eps
_UNDERFLOW_THRESHOLD = 1e-200


class BootstrapSlopes:
    """Computes the slopes of selections of the pairs (x, y)."""

    def __init__(self, x: FloatArray, y: FloatArray) -> None:
        self._x, self._y, self._ones = x, y, np.ones(x.size)
        (self._dx, x_exponent), (self._dy, y_exponent) = _center_on_median(x), _center_on_median(y)
        self._exponent = y_exponent - x_exponent

    def compute_slopes(self, indices: Indices) -> FloatArray:
        """Return a slope for each row of `indices`; NaN where the selected x are all equal."""
        slopes, is_accurate = self._fit_rows(
            _take_values(self._dx, indices), _take_values(self._dy, indices)
        )
        np.ldexp(slopes, self._exponent, out=slopes, where=is_accurate)
        if not is_accurate.all():
            slopes[~is_accurate] = self._refit_rows(indices[~is_accurate])
        return slopes

    def _refit_rows(self, indices: Indices) -> FloatArray:
        """Return slopes that are accurate for any selection, and 0 if they are round-off error."""
        x, y = _take_values(self._x, indices), _take_values(self._y, indices)
        # Relative to the selection's own first point, equal values are exactly 0, and the scale
        # does not depend on an outlier that was not selected.
        dx, x_exponents = _normalize_rows(x - x[:, :1])
        dy, y_exponents = _normalize_rows(y - y[:, :1])
        errors = _compute_error_bounds(x, dx, x_exponents) + _compute_error_bounds(
            y, dy, y_exponents
        )
        slopes, _ = self._fit_rows(dx, dy)
        slopes[abs(slopes) <= errors.max(axis=1)] = 0
        return np.ldexp(slopes, y_exponents - x_exponents)

    def _fit_rows(self, x: FloatArray, y: FloatArray) -> tuple[FloatArray, NDArray[np.bool_]]:
        """Return each row's Sxy / Sxx, and whether it is free of cancellation and underflow."""
        n = x.shape[1]
        x_sum, y_sum = compute_row_dots(x, self._ones), compute_row_dots(y, self._ones)
        xx_sum = compute_row_dots(x, x)
        sxx, sxy = xx_sum - x_sum**2 / n, compute_row_dots(x, y) - x_sum * y_sum / n
        cancelled_term = abs(y_sum) * np.sqrt(xx_sum / n)
        is_accurate = (sxx > xx_sum / 8 + _UNDERFLOW_THRESHOLD) & (
            abs(sxy) > cancelled_term / 1e4 + _UNDERFLOW_THRESHOLD
        )
        with np.errstate(all="ignore"):
            return sxy / sxx, is_accurate


class PermutationSlopes:
    """Computes the slopes on x of permutations of ``y[initial_order]``.

    A slope that equals ±`observed_slope` in exact arithmetic is returned as exactly that, and every
    other slope lies on the correct side of it, so ``>=`` and ``<=`` select the tails.
    """

    def __init__(
        self, x: FloatArray, y: FloatArray, observed_slope: float, initial_order: Indices
    ) -> None:
        self._observed_slope, self._initial_order = observed_slope, initial_order
        (self._x, x_exponent), (self._y, y_exponent) = _center_on_median(x), _center_on_median(y)
        self._x_error = _compute_error_bounds(x, self._x, x_exponent)
        self._y_error = _compute_error_bounds(y, self._y, y_exponent)
        self._exponent = y_exponent - x_exponent
        # The means and Sxx are invariant, which leaves one dot product for each permutation.
        self._dx, dy = self._x - self._x.mean(), self._y - self._y.mean()
        self._sxx, self._sxy = compute_row_dots(self._dx, self._dx), compute_row_dots(self._dx, dy)
        self._initial_dy = dy[initial_order]
        norm = np.linalg.norm
        self._sxy_error = norm(self._x_error) * norm(self._y) + norm(self._x) * norm(self._y_error)

    def compute_slopes(self, permutations: Indices) -> FloatArray:
        """Return a slope for each row of `permutations`."""
        sxy = compute_row_dots(_take_values(self._initial_dy, permutations), self._dx)
        slopes = np.ldexp(sxy / self._sxx, self._exponent)
        slopes[abs(sxy) <= self._sxy_error] = 0
        # The factor allows for the round-off error of the observed slope itself.
        is_close = abs(abs(sxy) - abs(self._sxy)) <= 1000 * self._sxy_error
        if is_close.any():
            slopes[is_close] = self._resolve_ties(sxy[is_close], permutations[is_close])
        return slopes

    def _resolve_ties(self, sxy: FloatArray, permutations: Indices) -> FloatArray:
        """Return the slopes of `permutations` whose `sxy` is close to ± the observed Sxy."""
        excess = abs(sxy) - abs(self._sxy)
        is_near_tie = abs(excess) <= self._sxy_error
        excess[is_near_tie] = 0
        is_negative = sxy < 0
        if abs(self._sxy) <= self._sxy_error:
            # The observed slope is 0 up to round-off error, so the sign of a tie is arbitrary.
            is_negative[is_near_tie] = self._observed_slope < 0
        elif (is_ambiguous := is_near_tie & (sxy * self._sxy > 0)).any():
            changes = self._compute_sxy_changes(self._initial_order[permutations[is_ambiguous]])
            excess[is_ambiguous] = np.sign(self._sxy) * changes

        magnitudes = np.ldexp(abs(sxy) / self._sxx, self._exponent)
        observed = abs(self._observed_slope)
        magnitudes = np.where(
            excess < 0,
            np.minimum(magnitudes, np.nextafter(observed, 0)),
            np.maximum(magnitudes, np.nextafter(observed, np.inf)),
        )
        magnitudes[excess == 0] = observed
        return np.where(is_negative, -magnitudes, magnitudes)

    def _compute_sxy_changes(self, orders: Indices) -> FloatArray:
        """Return Sxy of ``y[order]`` minus the observed Sxy for each row, or 0 for a tie.

        Only the y that changed contribute to the error bound, so an outlier that keeps its x does
        not turn every permutation of the other points into a tie.
        """
        y_changes = self._y[orders] - self._y
        y_change_error = (self._y_error[orders] + self._y_error) * (y_changes != 0)
        changes = compute_row_dots(y_changes, self._x)
        error = compute_row_dots(abs(y_changes), self._x_error)
        error += compute_row_dots(y_change_error, abs(self._x))
        return np.where(abs(changes) <= error, 0, changes)


def _take_values(values: FloatArray, indices: Indices) -> FloatArray:
    """Return ``values[indices]`` for indices known to be in range, in half the time."""
    return values.take(indices.astype(np.intp, copy=False), mode="clip")


def _normalize_rows(values: FloatArray) -> tuple[FloatArray, Exponents]:
    """Scale each row into (−1, 1) by a power of two, which is exact. Also return the exponents."""
    _, exponents = np.frexp(abs(values).max(axis=-1))
    return np.ldexp(values, -exponents[..., None]), exponents


def _center_on_median(values: FloatArray) -> tuple[FloatArray, Exponents]:
    """Return the normalized deviations from the median, which is robust to outliers."""
    middle = values.size // 2
    return _normalize_rows(values - np.partition(values, middle)[middle])


def _compute_error_bounds(
    values: FloatArray, deviations: FloatArray, exponent: Exponents
) -> FloatArray:
    """Bound the round-off error of each normalized deviation of `values`."""
    # 0.1 has a representation error; an integer such as a timestamp has none.
    is_exact = (values == np.rint(values)) & (abs(values) <= 2**53)
    representation_error = np.ldexp(
        np.where(is_exact, 0, np.spacing(abs(values))), -exponent[..., None]
    )
    summation_error = 4 * _EPSILON * np.sqrt(values.shape[-1]) * abs(deviations)
    return representation_error + summation_error

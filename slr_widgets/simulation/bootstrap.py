"""The pairs bootstrap of the slope."""

import math
from typing import Any

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_dataset
from slr_widgets.formatting.numbers import format_count, format_interval, format_number
from slr_widgets.stats.fit_arguments import reject_unsupported_fits
from slr_widgets.stats.student_t import validate_level

from .base import compute_sample_sd
from .progress import Progress
from .random_bits import Indices, RandomBits, Stream, convert_to_indices, split_into_uint32
from .resampled_slopes import BootstrapSlopes
from .resampling import Resampling
from .slope_histogram import SlopeHistogram, bin_slopes


def bootstrap(
    *args: Any,
    x: Any = None,
    y: Any = None,
    data: Any = None,
    n_resamples: int = 10_000,
    seed: int | None = None,
    progress: Progress = True,
) -> Bootstrap:
    """Estimate the sampling distribution of the slope by resampling the pairs with replacement.

    Parameters
    ----------
    *args, x, y, data
        The data, in any form that `least_squares` takes.
    n_resamples : int, default 10,000
        At most 1,000,000, and at most 10¹⁰ points in total.
    seed : int, optional
        The same seed gives the same resamples, on any version of NumPy.
    progress : bool or callable, default True
        True reports on stderr once a run has taken three seconds. A callable is called as
        ``progress(completed, total)``.

    Returns
    -------
    Bootstrap
        With `slopes`, `interval(level)`, `slope_se` and `left_out`, the number of resamples
        that have no slope because their x are all equal.

    Examples
    --------
    >>> low, high = bootstrap([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], seed=1).interval()
    """
    reject_unsupported_fits(*args, x, data)
    result = Bootstrap(to_dataset(*args, x=x, y=y, data=data), seed=seed)
    return result.with_draws_added(n_resamples, progress=progress)


class Bootstrap(Resampling):
    """The result of `bootstrap`. A new instance has no resamples; see `with_draws_added`."""

    _draw_name = "resamples"
    _stream = Stream.BOOTSTRAP

    def __init__(self, data: Dataset, *, seed: int | None = None) -> None:
        super().__init__(data, math.ceil(data.n / 2), seed)
        self._calculator = BootstrapSlopes(data.x, data.y)

    @property
    def slope_se(self) -> float:
        """The standard deviation of the slopes; NaN for fewer than two."""
        return compute_sample_sd(self.slopes)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the percentile interval at `level`, or (NaN, NaN) if there are no slopes."""
        tail, slopes = (1 - validate_level(level)) / 2, self.slopes
        if slopes.size == 0:
            return math.nan, math.nan
        low, high = np.quantile(slopes, [tail, 1 - tail])
        return float(low), float(high)

    def compute_histogram(self, level: float = 0.95) -> SlopeHistogram:
        """Bin the slopes, marking those outside the interval at `level`."""
        (low, high), slopes = self.interval(level), self.slopes
        is_outside = (slopes < low) | (slopes > high)
        return bin_slopes(slopes, is_outside, center=self.fit.slope, sd=self.fit.slope_se)

    def _compute_source_indices(self, bits: RandomBits) -> Indices:
        return convert_to_indices(split_into_uint32(bits, self.n), self.n)

    def _compute_statistics(self, bits: RandomBits) -> FloatArray:
        return self._calculator.compute_slopes(self._compute_source_indices(bits))

    def _create_dataset(self, source_indices: Indices) -> Dataset:
        data = self.data
        names, groups = (
            None if labels is None else [labels[index] for index in source_indices]
            for labels in (data.names, data.groups)
        )
        x, y = data.x[source_indices], data.y[source_indices]
        row_labels = np.asarray(data.row_labels)[source_indices]
        return data.replace(x=x, y=y, names=names, groups=groups, row_labels=row_labels)

    def _format_summary(self) -> list[str]:
        slope = format_number(self.fit.slope)
        lines = [
            f"Bootstrap of the slope {slope}, with {format_count(len(self), 'resample')}",
            f"95% percentile interval: {format_interval(*self.interval())}",
        ]
        if self.left_out:
            lines.append(f"Resamples left out because their x are all equal: {self.left_out:,}")
        return lines

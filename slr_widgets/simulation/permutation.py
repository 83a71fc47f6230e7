"""The permutation test of the slope."""

import math
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_dataset
from slr_widgets.formatting.numbers import format_count, format_number, format_p_value
from slr_widgets.stats.fit_arguments import reject_unsupported_fits
from slr_widgets.stats.hypothesis import validate_alternative

from .progress import Progress
from .random_bits import Indices, RandomBits, Stream, convert_to_permutations, split_into_uint32
from .resampled_slopes import PermutationSlopes
from .resampling import Resampling
from .slope_histogram import SlopeHistogram, bin_slopes

# How a slope in the tail compares with the observed one, for each alternative.
TAIL_DESCRIPTIONS = {
    "two-sided": "at least as far from 0",
    "greater": "at least as high",
    "less": "at least as low",
}

# Permutations are made by sorting random keys. For these n, 32-bit keys halve the time. Below the
# range a run takes milliseconds either way; above it the index leaves too few random bits.
_SHORT_KEY_SIZES = range(257, 2**18)


def permutation_test(
    *args: Any,
    x: Any = None,
    y: Any = None,
    data: Any = None,
    alternative: str = "two-sided",
    n_resamples: int = 10_000,
    seed: int | None = None,
    progress: Progress = True,
) -> PermutationTest:
    """Test the null hypothesis that y is independent of x, by permuting y.

    Parameters
    ----------
    *args, x, y, data, n_resamples, seed, progress
        As for `bootstrap`.
    alternative : {"two-sided", "less", "greater"}, default "two-sided"
        The alternative hypothesis: the true slope is nonzero, negative or positive.

    Returns
    -------
    PermutationTest
        With `slopes` and `p_value`, which is (1 + the number of slopes at least as extreme as the
        observed one) / (1 + `n_resamples`). Ties are counted despite round-off error.

    Examples
    --------
    >>> p = permutation_test([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], seed=1).p_value
    """
    reject_unsupported_fits(*args, x, data)
    dataset = to_dataset(*args, x=x, y=y, data=data)
    result = PermutationTest(dataset, alternative=alternative, seed=seed)
    return result.with_draws_added(n_resamples, progress=progress)


class PermutationTest(Resampling):
    """The result of `permutation_test`. A new instance has no shuffles; see `with_draws_added`.

    Attributes
    ----------
    alternative : {"two-sided", "less", "greater"}
    """

    _draw_name = "shuffles"
    _stream = Stream.PERMUTATION

    def __init__(
        self, data: Dataset, *, alternative: str = "two-sided", seed: int | None = None
    ) -> None:
        self.alternative = validate_alternative(alternative)
        self._has_short_keys = data.n in _SHORT_KEY_SIZES
        super().__init__(data, math.ceil(data.n / 2) if self._has_short_keys else data.n, seed)
        self._initial_order: Indices = np.arange(self.n)
        if self._has_short_keys:
            # Short keys can collide, and colliding keys keep their order. Starting from a random
            # order makes each permutation uniform nonetheless, even if the data is sorted.
            generator = Stream.INITIAL_PERMUTATION.create_generator(self.seed)
            self._initial_order = convert_to_permutations(generator.random_raw(self.n))
        self._calculator = PermutationSlopes(data.x, data.y, self.fit.slope, self._initial_order)

    def with_alternative(self, alternative: str) -> Self:
        """Return a copy that tests another `alternative` on the same shuffles."""
        result = copy(self)
        result.alternative = validate_alternative(alternative)
        return result

    @property
    def extreme(self) -> NDArray[np.bool_]:
        """For each slope, whether it is at least as extreme as the observed one."""
        slopes, observed = self.slopes, self.fit.slope
        if self.alternative == "two-sided":
            return abs(slopes) >= abs(observed)
        return slopes >= observed if self.alternative == "greater" else slopes <= observed

    @property
    def n_extreme(self) -> int:
        """The number of slopes at least as extreme as the observed one."""
        return int(self.extreme.sum())

    @property
    def p_value(self) -> float:
        """(1 + `n_extreme`) / (1 + `n_resamples`), or NaN if there are no shuffles.

        The added 1 counts the observed order, which is as likely as any other permutation.
        """
        return (1 + self.n_extreme) / (1 + len(self)) if len(self) else math.nan

    def compute_histogram(self) -> SlopeHistogram:
        """Bin the slopes, marking the extreme ones."""
        fit = self.fit
        sd = fit.y_sd / fit.x_sd / math.sqrt(self.n - 1)  # exact, over all permutations
        return bin_slopes(self.slopes, self.extreme, center=0, sd=sd, threshold=abs(fit.slope))

    def _compute_permutations(self, bits: RandomBits) -> Indices:
        keys = split_into_uint32(bits, self.n) if self._has_short_keys else bits
        return convert_to_permutations(keys)

    def _compute_source_indices(self, bits: RandomBits) -> Indices:
        return self._initial_order[self._compute_permutations(bits)]

    def _compute_statistics(self, bits: RandomBits) -> FloatArray:
        return self._calculator.compute_slopes(self._compute_permutations(bits))

    def _create_dataset(self, source_indices: Indices) -> Dataset:
        return self.data.replace(y=self.data.y[source_indices])

    def _format_summary(self) -> list[str]:
        slope, shuffles = format_number(self.fit.slope), format_count(len(self), "shuffle")
        label = "p-value" if self.alternative == "two-sided" else "One-sided p-value"
        return [
            f"Permutation test of the slope {slope}, with {shuffles}",
            f"Shuffled slopes {TAIL_DESCRIPTIONS[self.alternative]}: {self.n_extreme:,}",
            f"{label}: {format_p_value(self.p_value)}",
        ]

"""Comparison of residuals with a normal distribution. The conventions are those of R's qqnorm."""

from math import pi, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray

from .normal import compute_normal_quantiles


def compute_normal_scores(ranks: NDArray[np.intp], n: int) -> FloatArray:
    """Return the expected normal quantile of each of `ranks`, from 0, in a sample of `n`."""
    shift = 3 / 8 if n <= 10 else 1 / 2
    return compute_normal_quantiles((ranks + 1 - shift) / (n + 1 - 2 * shift))


def compute_ranks(sorted_values: FloatArray, subset: FloatArray) -> NDArray[np.intp]:
    """Return the rank of each of `subset` in `sorted_values`. Ties get consecutive ranks."""
    order = np.argsort(subset, kind="stable")
    sorted_subset = subset[order]
    tie_offsets = np.arange(len(subset)) - np.searchsorted(sorted_subset, sorted_subset)
    ranks = np.empty_like(order)
    ranks[order] = np.searchsorted(sorted_values, sorted_subset) + tie_offsets
    return ranks


def compute_quartile_line(values: FloatArray, scores: FloatArray) -> FloatArray:
    """Return the line through the quartiles of `values`, evaluated at each of `scores`."""
    lower, upper = np.quantile(values, [0.25, 0.75])
    return (lower + upper) / 2 + (upper - lower) / 2 * scores / NormalDist().inv_cdf(0.75)


def compute_normal_curve(values: FloatArray, sd: float, bin_width: float, n: int) -> FloatArray:
    """Return the expected count of `n` normal residuals in a bin at each of `values`."""
    return n * (bin_width / sd) * np.exp(-0.5 * (values / sd) ** 2) / sqrt(2 * pi)

"""A histogram of simulated slopes whose bin edges stay fixed as draws are added."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray

_BINS_PER_SD = 4
_MAX_BIN_COUNT = 80


@dataclass(frozen=True, eq=False)
class SlopeHistogram:
    """Bin counts of slopes.

    Attributes
    ----------
    edges : ndarray
        Evenly spaced. There is one more edge than there are bins.
    counts : ndarray
        The number of slopes in each bin.
    marked_counts : ndarray
        The number of those that are highlighted, such as the slopes in a tail.
    """

    edges: FloatArray
    counts: NDArray[np.intp]
    marked_counts: NDArray[np.intp]

    @property
    def area(self) -> float:
        """The total area of the bars, which scales a probability density to the counts."""
        return float(self.counts.sum() * (self.edges[1] - self.edges[0]))


def bin_slopes(
    slopes: FloatArray,
    is_marked: NDArray[np.bool_],
    *,
    center: float,
    sd: float,
    threshold: float = 0.0,
) -> SlopeHistogram:
    """Bin `slopes`, whose distribution has about the given `center` and `sd`.

    The bins cover ``center ± 4 * sd`` and every slope; their width doubles until there are about 80
    at most. ``center ± threshold`` are edges, unless `threshold` is less than the width. If `sd` is
    0 or NaN, one narrow bin is centered on `center`.
    """
    bins_per_sd = _BINS_PER_SD
    if not sd > 1e-12 * abs(center):
        sd, bins_per_sd = abs(center) / 10 or 1.0, 2 * _BINS_PER_SD
        center -= sd / bins_per_sd / 2
    offsets = slopes - center
    radius = max(4 * sd, threshold)
    low, high = offsets.min(initial=-radius), offsets.max(initial=radius)
    width = sd / bins_per_sd
    width *= 2 ** max(0, np.ceil(np.log2((high - low) / width / _MAX_BIN_COUNT)))
    if threshold >= width:
        width = threshold / round(threshold / width)

    def find_bins(offsets: FloatArray) -> NDArray[np.intp]:
        # A slope on an edge goes to the outer bin, so that ties join their tail on both sides.
        distances = np.floor(abs(offsets) / width + 1e-9).astype(np.intp)
        return np.where(offsets < 0, -1 - distances, distances)

    first, last = find_bins(np.array([low, high]))
    bins, bin_count = find_bins(offsets) - first, last - first + 1
    return SlopeHistogram(
        edges=center + width * np.arange(first, last + 2),
        counts=np.bincount(bins, minlength=bin_count),
        marked_counts=np.bincount(bins[is_marked], minlength=bin_count),
    )

"""Selects the points to draw when there are too many to draw smoothly. The fit uses them all."""

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.dataset import Dataset
from slr_widgets.stats.fit import Fit

MAX_VISIBLE_POINTS = 1_000
_POINTS_PER_CRITERION = 25


def select_visible_indices(
    data: Dataset, fit: Fit | None, initial_data: Dataset, selected: int | None
) -> NDArray[np.intp]:
    """Return the extreme, influential and edited points, and a deterministic sample of the rest."""
    if data.n <= MAX_VISIBLE_POINTS:
        return np.arange(data.n)
    count = _POINTS_PER_CRITERION
    notable = [[int(end(values)) for values in (data.x, data.y) for end in (np.argmin, np.argmax)]]
    if fit is not None:
        # NaN sorts last, which is correct: a point with an undefined distance determines the line.
        scores = fit.cooks_distance, np.abs(fit.residuals)
        notable += [np.argpartition(score, -count)[-count:].tolist() for score in scores]
    if data.n == initial_data.n:
        edited = np.flatnonzero((data.x != initial_data.x) | (data.y != initial_data.y))
        notable.append(edited[:count].tolist())
    else:
        notable.append(list(range(data.n - count, data.n)))  # added points come last
    required = np.concatenate([*notable, [] if selected is None else [selected]]).astype(np.intp)
    return np.union1d(required, _sample_by_hash(data, MAX_VISIBLE_POINTS - 4 * count))


def _sample_by_hash(data: Dataset, size: int) -> NDArray[np.intp]:
    """Return the `size` distinct points with the lowest hash, a sample that one edit preserves."""
    hashes = np.zeros(data.n, dtype=np.uint64)
    for bits in (data.x.view(np.uint64), data.y.view(np.uint64), np.uint64(1)):
        hashes ^= bits
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    # Sorting a few thousand candidates is enough, unless most are duplicates.
    for fraction in (4 * size / data.n, 1.0):
        candidates = np.flatnonzero(hashes <= min(int(fraction * 2**64), 2**64 - 1))
        _, first_indices = np.unique(hashes[candidates], return_index=True)
        if len(first_indices) >= size:
            break
    return candidates[first_indices[:size]]

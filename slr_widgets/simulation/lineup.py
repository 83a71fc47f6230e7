"""A line-up: the real residuals, among sets simulated under the normal linear model."""

from dataclasses import dataclass

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.stats.fit import Fit, least_squares
from slr_widgets.stats.normal import compute_normal_quantiles

from .random_bits import Stream, convert_to_uniform

PANEL_COUNT = 12
MAX_POINTS = 200  # more would overplot in a small panel


def choose_real_panel(seed: int, attempt: int) -> int:
    """Return the index of the panel with the real residuals. It is independent of the data."""
    return int(_create_generator(seed, attempt).random_raw() % PANEL_COUNT)


@dataclass(frozen=True, eq=False)
class Lineup:
    """A row of ``residuals`` for each panel, all at the x of ``fit``.

    Each simulated row is the residuals of normal noise, scaled to the real SSE. If the errors are
    independent and normal with equal variance, the real row has the same distribution.
    """

    fit: Fit
    residuals: FloatArray

    @classmethod
    def from_fit(cls, fit: Fit, seed: int, attempt: int = 0) -> Lineup:
        generator = _create_generator(seed, attempt).advance(1)
        if fit.n > MAX_POINTS:
            fit = _fit_stratified_sample(fit.data, generator)
        if fit.n < 4 or fit.is_exact:
            raise DataError("A line-up needs four or more points that are not all on one line.")
        noise = compute_normal_quantiles(
            convert_to_uniform(generator.random_raw((PANEL_COUNT, fit.n)))
        )
        simulated_fits = [least_squares(fit.data.x, row) for row in noise]
        rows = np.array(
            [each.residuals / each.residual_sd * fit.residual_sd for each in simulated_fits]
        )
        rows[choose_real_panel(seed, attempt)] = fit.residuals
        return cls(fit, rows)


def _fit_stratified_sample(data: Dataset, generator: np.random.PCG64) -> Fit:
    """Fit one row from each equal stratum, plus the extremes of x so that the line is defined."""
    edges = np.linspace(0, data.n, MAX_POINTS - 1).astype(np.intp)
    sampled = edges[:-1] + generator.random_raw(MAX_POINTS - 2) % np.diff(edges).astype(np.uint64)
    indices = np.union1d(sampled.astype(np.intp), [data.x.argmin(), data.x.argmax()])
    return least_squares(data.x[indices], data.y[indices])


def _create_generator(seed: int, attempt: int) -> np.random.PCG64:
    return Stream.LINEUP.create_generator(seed).jumped(attempt)

"""The base class of the bootstrap and the permutation test."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.stats.fit import least_squares
from slr_widgets.stats.line import Line

from .base import Simulation
from .random_bits import Indices, RandomBits


@dataclass(frozen=True, eq=False)
class Resample:
    """One bootstrap resample or permutation.

    Attributes
    ----------
    data : Dataset
    line : Line or None
        The least-squares line, or None if the x are all equal.
    source_indices : ndarray
        For each pair, the index of the original point (bootstrap) or of its y (permutation).
    """

    data: Dataset
    line: Line | None
    source_indices: NDArray[np.intp]

    @property
    def draw_counts(self) -> NDArray[np.intp]:
        """How many times each original point was drawn."""
        return np.bincount(self.source_indices, minlength=self.data.n)


class Resampling(Simulation):
    """The slopes of resamples of one dataset.

    Attributes
    ----------
    fit : Fit
        The least-squares fit to the original data.
    """

    def __init__(self, data: Dataset, uint64s_per_draw: int, seed: int | None) -> None:
        super().__init__(data.n, uint64s_per_draw, seed)
        self.fit = least_squares(data)

    @abstractmethod
    def _compute_source_indices(self, bits: RandomBits) -> Indices:
        """Return a row of indices into the original points for each row of `bits`."""

    @abstractmethod
    def _create_dataset(self, source_indices: Indices) -> Dataset:
        """Return the resample that one row of indices selects."""

    @abstractmethod
    def _format_summary(self) -> list[str]:
        """Return the lines of the repr."""

    @property
    def data(self) -> Dataset:
        """The original data."""
        return self.fit.data

    @property
    def n_resamples(self) -> int:
        """The number of resamples drawn, including those in `left_out`."""
        return len(self)

    @property
    def slopes(self) -> FloatArray:
        """The slope of each resample that has one, in the order drawn."""
        return self._statistics[~np.isnan(self._statistics)]

    @property
    def left_out(self) -> int:
        """The number of resamples that have no slope because their x are all equal."""
        return int(np.isnan(self._statistics).sum())

    def get_resample(self, index: int = -1) -> Resample:
        """Regenerate resample `index`, by default the last. Those in `left_out` are counted."""
        indices = self._compute_source_indices(self._regenerate_bits(index))[0].astype(np.intp)
        data, slope = self._create_dataset(indices), float(self._statistics[0, index])
        line = None if math.isnan(slope) else Line.at(data.x.mean(), data.y.mean(), slope=slope)
        return Resample(data, line, indices)

    def __repr__(self) -> str:
        return "\n".join([*self._format_summary(), *self.data.remarks])

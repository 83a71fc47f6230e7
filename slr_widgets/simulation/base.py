"""The base class of the simulations: seeded draws, computed in batches of bounded size.

Each draw consumes a fixed segment of its random stream, so results do not depend on how the draws
were split into runs, and any single draw can be regenerated from its index.
"""

import secrets
from abc import ABC, abstractmethod
from copy import copy
from functools import reduce
from numbers import Integral
from typing import ClassVar, Self

import numpy as np

from slr_widgets.data.arrays import FloatArray, make_read_only
from slr_widgets.data.validation import validate_integer
from slr_widgets.errors import DataError

from .progress import Progress, ProgressReporter
from .random_bits import RandomBits, Stream

MAX_DRAWS = 1_000_000
MAX_POINTS_PER_RUN = 10_000_000_000

_POINTS_PER_BATCH = 40_000  # keeps the temporary arrays in the CPU cache
_MAX_BLAS_DOT_LENGTH = 8192  # above this BLAS uses threads, which stall on a loaded machine


def validate_seed(seed: int | None) -> int:
    """Return `seed` as an int, or a random seed if it is None."""
    if seed is None:
        return secrets.randbits(48)  # exact as a JavaScript number, so it survives saved state
    if not isinstance(seed, Integral) or seed < 0:
        raise DataError(f"seed must be a non-negative integer, such as 1, not {seed!r}.")
    return int(seed)


def compute_row_dots(left: FloatArray, right: FloatArray) -> FloatArray:
    """Return the dot products along the last axis.

    Unlike ``@`` and ``einsum``, the round-off error does not depend on the number of rows.
    """
    blocks = (
        slice(start, start + _MAX_BLAS_DOT_LENGTH)
        for start in range(0, left.shape[-1], _MAX_BLAS_DOT_LENGTH)
    )
    return reduce(np.add, (np.vecdot(left[..., block], right[..., block]) for block in blocks))


def compute_sample_sd(values: FloatArray) -> float:
    """Return the sample standard deviation, or NaN for fewer than two values."""
    if values.size < 2:
        return np.nan
    # hypot avoids the overflow and underflow of squaring.
    return float(np.hypot.reduce(values - values.mean()) / np.sqrt(values.size - 1))


class Simulation(ABC):
    """An immutable sequence of draws of `n` points each. A new instance has no draws.

    Attributes
    ----------
    n : int
        The number of points in each draw.
    seed : int
        The seed that was passed or generated. It reproduces the draws.
    """

    _draw_name: ClassVar[str]  # plural
    _stream: ClassVar[Stream]
    _statistic_count: ClassVar[int] = 1

    def __init__(self, n: int, uint64s_per_draw: int, seed: int | None) -> None:
        self.n = n
        self.seed = validate_seed(seed)
        self._uint64s_per_draw = uint64s_per_draw
        self._statistics = make_read_only(np.empty((self._statistic_count, 0)))

    @abstractmethod
    def _compute_statistics(self, bits: RandomBits) -> FloatArray:
        """Return one column of statistics for each row of `bits`."""

    def __len__(self) -> int:
        return self._statistics.shape[1]

    def with_draws_added(self, count: int, *, progress: Progress = True) -> Self:
        """Return a copy with `count` more draws.

        Parameters
        ----------
        count : int
            The total may be at most 1,000,000.
        progress : bool or callable, default True
            True writes to stderr once the run has taken three seconds. A callable is called as
            ``progress(completed, count)`` about five times a second and at the end. An exception
            that it raises stops the run.
        """
        count = self._validate_count(count)
        reporter = ProgressReporter(progress, self._draw_name, count)
        statistics = np.empty((self._statistic_count, count))
        generator = self._create_generator(len(self))
        batch_size = max(1, _POINTS_PER_BATCH // self.n)
        # Freeing one large block raises glibc's trim threshold. Otherwise every batch returns its
        # memory to the system and page-faults it in again, which doubles the run time.
        np.empty(8 * batch_size * self.n)
        for start in range(0, count, batch_size):
            stop = min(start + batch_size, count)
            bits = generator.random_raw((stop - start, self._uint64s_per_draw))
            statistics[:, start:stop] = self._compute_statistics(bits)
            reporter.report_count(stop)
        result = copy(self)
        result._statistics = make_read_only(np.hstack([self._statistics, statistics]))
        return result

    def _validate_count(self, count: int) -> int:
        name = self._draw_name
        count = validate_integer(count, f"The number of {name}", 1, MAX_DRAWS)
        if len(self) + count > MAX_DRAWS:
            raise DataError(
                f"There are {len(self):,} {name} already, and the limit is {MAX_DRAWS:,}. "
                "Add fewer, or clear them."
            )
        if count * self.n > MAX_POINTS_PER_RUN:
            raise DataError(
                f"{count:,} {name} of {self.n:,} points exceed the limit of "
                f"{MAX_POINTS_PER_RUN:,} points. Request at most {MAX_POINTS_PER_RUN // self.n:,}."
            )
        return count

    def _create_generator(self, draw_index: int) -> np.random.PCG64:
        generator = self._stream.create_generator(self.seed)
        return generator.advance(draw_index * self._uint64s_per_draw)

    def _regenerate_bits(self, index: int) -> RandomBits:
        """Return the row of random bits of draw `index`, which may be negative."""
        if not -len(self) <= index < len(self):
            raise IndexError(
                f"There are {len(self):,} {self._draw_name}, so index {index} is out of range."
            )
        generator = self._create_generator(int(index) % len(self))
        return generator.random_raw((1, self._uint64s_per_draw))

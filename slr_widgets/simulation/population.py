"""A known true line with noise, and the samples drawn from it."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slr_widgets.data.arrays import MAX_POINTS, FloatArray, make_read_only
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_choice, validate_finite_number, validate_integer
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.stats.fit import Fit, least_squares
from slr_widgets.stats.line import Line
from slr_widgets.stats.normal import compute_normal_quantiles
from slr_widgets.stats.student_t import compute_critical_value

from .base import Simulation, compute_row_dots, compute_sample_sd, validate_seed
from .progress import Progress
from .random_bits import RandomBits, Stream, convert_to_uniform
from .slope_histogram import SlopeHistogram, bin_slopes

Noise = Literal["normal", "unequal", "skewed"]
NOISE_SHAPES: tuple[Noise, ...] = get_args(Noise)
MIN_SAMPLE_SIZE = 3  # for a standard error

# The ratio of the error SD at the two ends of x_range. Exponential growth by this factor lowers the
# coverage of the 95% interval to about 87%; linear growth would only lower it to 93%.
_UNEQUAL_SD_RATIO = 20.0


@dataclass(frozen=True, kw_only=True)
class Population:
    """A true line, y = intercept + slope × x + error, from which to draw samples.

    Parameters
    ----------
    intercept, slope : float
        The true line.
    noise_sd : float
        The standard deviation of the errors, 0 or more.
    noise : {"normal", "unequal", "skewed"}, default "normal"
        "unequal" errors are normal, but their SD grows twentyfold across `x_range`,
        with `noise_sd` as their root mean square. "skewed" errors are exponential, shifted to
        average 0.
    x_range : (float, float), default (0, 10)
        Every sample has the same x, evenly spaced over this range, as in a designed experiment.
    x_label, y_label, x_unit, y_unit : str, optional
        Passed on to the samples.

    Examples
    --------
    >>> population = Population(intercept=3, slope=2, noise_sd=4)
    >>> population.sample(20, seed=1).n
    20
    >>> coverage = population.samples(20, 1000, seed=1).coverage(0.95)
    """

    intercept: float
    slope: float
    noise_sd: float
    noise: Noise = "normal"
    x_range: tuple[float, float] = (0.0, 10.0)
    x_label: str = "x"
    y_label: str = "y"
    x_unit: str = ""
    y_unit: str = ""

    def __post_init__(self) -> None:
        for name in ("intercept", "slope"):
            object.__setattr__(self, name, validate_finite_number(getattr(self, name), name))
        object.__setattr__(self, "x_range", _validate_range(self.x_range))
        object.__setattr__(self, "noise_sd", validate_noise_sd(self.noise_sd))
        validate_noise(self.noise)

    @property
    def line(self) -> Line:
        """The true line."""
        return Line(intercept=self.intercept, slope=self.slope)

    def replace(self, **fields: Any) -> Population:
        """A copy with some fields changed."""
        return dataclasses.replace(self, **fields)

    def with_x_spread(self, factor: float) -> Population:
        """A copy whose `x_range` is `factor` times as wide, with the same midpoint."""
        low, high = self.x_range
        inset = (1 - validate_finite_number(factor, "The spread of x")) * (high - low) / 2
        return self.replace(x_range=(low + inset, high - inset))

    def compute_noise_sd(self, x: ArrayLike) -> FloatArray:
        """The standard deviation of the errors at each x."""
        return self.noise_sd * self._compute_relative_sd(np.asarray(x, dtype=float))

    def sample(self, n: int, *, seed: int | None = None) -> Dataset:
        """Draw `n` points. The same seed gives the same sample, on any version of NumPy."""
        x = self._create_x_values(n, minimum_n=2)
        bits = Stream.POPULATION.create_generator(validate_seed(seed)).random_raw(x.size)
        return self._create_dataset(x, self.noise_sd * self._compute_relative_errors(x, bits))

    def samples(
        self, n: int, count: int = 1000, *, seed: int | None = None, progress: Progress = True
    ) -> Samples:
        """Draw and fit `count` samples of `n` points. The first is ``sample(n, seed=seed)``."""
        return Samples(self, n, seed=seed).with_draws_added(count, progress=progress)

    def _create_x_values(self, n: int, minimum_n: int) -> FloatArray:
        return np.linspace(*self.x_range, validate_integer(n, "n", minimum_n, MAX_POINTS))

    def _compute_relative_sd(self, x: FloatArray) -> FloatArray:
        if self.noise != "unequal":
            return np.ones_like(x)
        low, high = self.x_range
        mean_square = (_UNEQUAL_SD_RATIO**2 - 1) / math.log(_UNEQUAL_SD_RATIO**2)
        return _UNEQUAL_SD_RATIO ** ((x - low) / (high - low)) / math.sqrt(mean_square)

    def _compute_relative_errors(self, x: FloatArray, bits: RandomBits) -> FloatArray:
        """Errors in units of `noise_sd`, one for each element of `bits`."""
        uniform = convert_to_uniform(bits)
        errors = (
            -np.log(uniform) - 1 if self.noise == "skewed" else compute_normal_quantiles(uniform)
        )
        return errors * self._compute_relative_sd(x)

    def _create_dataset(self, x: FloatArray, errors: FloatArray) -> Dataset:
        return Dataset(
            x,
            self.line.predict(x) + errors,
            x_label=self.x_label,
            y_label=self.y_label,
            x_unit=self.x_unit,
            y_unit=self.y_unit,
        )


@dataclass(frozen=True, eq=False)
class Sample:
    """One simulated sample.

    Attributes
    ----------
    fit : Fit
        Its least-squares fit, with its `line` and `residuals`.
    errors : ndarray
        Observed y minus the true line.
    """

    fit: Fit
    errors: FloatArray

    @property
    def data(self) -> Dataset:
        """Its points."""
        return self.fit.data


class Samples(Simulation):
    """The result of `Population.samples`. A new instance has no samples; see `with_draws_added`.

    Attributes
    ----------
    population : Population
    x : ndarray
        The x of every sample.
    slope_sd : float
        The exact standard deviation of the slope over all possible samples.
    """

    _draw_name = "samples"
    _stream = Stream.POPULATION
    _statistic_count = 3

    def __init__(self, population: Population, n: int, *, seed: int | None = None) -> None:
        self.population = population
        self.x = make_read_only(population._create_x_values(n, minimum_n=MIN_SAMPLE_SIZE))
        super().__init__(self.x.size, self.x.size, seed)
        dx = self.x - self.x[0]
        dx -= dx.mean()
        root_sxx = np.hypot.reduce(dx)
        # Working in units of √Sxx and noise_sd keeps every sum near 1, whatever the scales.
        self._dx = dx / root_sxx
        self._slope_unit = population.noise_sd / root_sxx
        relative_sd = np.linalg.norm(self._dx * population._compute_relative_sd(self.x))
        self.slope_sd = float(self._slope_unit * relative_sd)

    def _compute_statistics(self, bits: RandomBits) -> FloatArray:
        # Least squares is linear in y: the fitted line is the true line plus the errors' line.
        population = self.population
        errors = population._compute_relative_errors(self.x, bits)
        mean_error, scaled_slope = errors.mean(axis=1), compute_row_dots(errors, self._dx)
        residuals = errors - mean_error[:, None] - scaled_slope[:, None] * self._dx
        residual_sd = np.sqrt(compute_row_dots(residuals, residuals) / (self.n - 2))
        slope_error = scaled_slope * self._slope_unit
        intercept_error = mean_error * population.noise_sd - slope_error * self.x.mean()
        return np.array([intercept_error, slope_error, residual_sd * self._slope_unit])

    @property
    def intercepts(self) -> FloatArray:
        """Each sample's intercept, in the order drawn."""
        return self.population.intercept + self._statistics[0]

    @property
    def slopes(self) -> FloatArray:
        """Each sample's slope."""
        return self.population.slope + self._statistics[1]

    @property
    def slope_ses(self) -> FloatArray:
        """Each sample's standard error of the slope: its own estimate of `slope_sd`."""
        return self._statistics[2]

    @property
    def mean_slope(self) -> float:
        """The mean of the slopes drawn; NaN before the first."""
        return float(self.slopes.mean()) if len(self) else math.nan

    @property
    def observed_slope_sd(self) -> float:
        """The standard deviation of the slopes drawn; NaN with fewer than two."""
        return compute_sample_sd(self._statistics[1])

    def predict(self, x: ArrayLike) -> FloatArray:
        """Return the fitted values at `x`, with one row for each sample."""
        return self.intercepts[:, None] + self.slopes[:, None] * np.asarray(x, dtype=float)

    def compute_intervals(self, level: float = 0.95) -> tuple[FloatArray, FloatArray]:
        """Each sample's t interval for the slope, as (lows, highs)."""
        margins = self._compute_margins(level)
        return self.slopes - margins, self.slopes + margins

    def compute_coverage_mask(self, level: float = 0.95) -> NDArray[np.bool_]:
        """For each sample, whether its interval contains the true slope."""
        return abs(self._statistics[1]) <= self._compute_margins(level)

    def coverage(self, level: float = 0.95) -> float:
        """Return the fraction of intervals that contain the true slope; NaN with no samples."""
        is_covered = self.compute_coverage_mask(level)
        return float(is_covered.mean()) if len(self) else math.nan

    def compute_histogram(self, level: float = 0.95) -> SlopeHistogram:
        """Bin the slopes, marking those whose interval misses the true slope."""
        is_missed, center = ~self.compute_coverage_mask(level), self.population.slope
        return bin_slopes(self.slopes, is_missed, center=center, sd=self.slope_sd)

    def compute_slope_density(self) -> tuple[FloatArray, FloatArray]:
        """The slope's theoretical distribution, as (slopes, densities); empty with no noise.

        It is the normal curve with sd `slope_sd`: exact, except that for skewed noise only its
        mean and sd are. Multiply the densities by a histogram's `area` to draw it on the bars.
        """
        z = np.linspace(-4, 4, 161 if self.slope_sd else 0)
        densities = np.exp(-(z**2) / 2) / (self.slope_sd * math.sqrt(2 * math.pi))
        return self.population.slope + z * self.slope_sd, densities

    def get_sample(self, index: int = -1) -> Sample:
        """Regenerate sample `index`, by default the last."""
        population = self.population
        errors = population.noise_sd * population._compute_relative_errors(
            self.x, self._regenerate_bits(index)[0]
        )
        return Sample(least_squares(population._create_dataset(self.x, errors)), errors)

    def _compute_margins(self, level: float) -> FloatArray:
        return compute_critical_value(level, self.n - 2) * self.slope_ses

    def __repr__(self) -> str:
        covering_count = self.compute_coverage_mask().sum()
        return (
            f"{format_count(len(self), 'sample')} of {self.n:,} points; true slope "
            f"{format_number(self.population.slope)}\n"
            f"Slopes: mean {format_number(self.mean_slope)}, "
            f"sd {format_number(self.observed_slope_sd)} "
            f"(in theory {format_number(self.slope_sd)})\n"
            f"95% intervals that cover the true slope: {covering_count:,}"
        )


def validate_noise_sd(noise_sd: float) -> float:
    if validate_finite_number(noise_sd, "noise_sd") < 0:
        raise DataError(f"noise_sd must be 0 or more, not {noise_sd:g}.")
    return float(noise_sd)


def validate_noise(noise: object) -> str:
    return validate_choice(noise, "noise", NOISE_SHAPES)


def _validate_range(x_range: Any) -> tuple[float, float]:
    if np.shape(x_range) != (2,):
        raise DataError(f"x_range must be two numbers, such as (0, 10), not {x_range!r}.")
    low, high = (validate_finite_number(end, "Each end of x_range") for end in x_range)
    if low >= high:
        raise DataError(f"x_range must be (low, high) with low < high, not {x_range!r}.")
    return low, high

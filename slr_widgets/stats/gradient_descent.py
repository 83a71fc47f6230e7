"""Batch gradient descent on the mean squared error.

The model is ŷ = w₀ + w₁z, where the feature z is x, x − x̄, or (x − x̄) / σ. Each step is

    w ← w − learning rate × ∂MSE/∂w,    with ∂MSE/∂w₀ = −2·mean(e) and ∂MSE/∂w₁ = −2·mean(z·e).

MSE is quadratic, so a step multiplies the error along each eigenvector of its Hessian by
1 − learning rate × eigenvalue. That decides whether, and how fast, the descent converges.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, hypot, inf, log, log1p
from typing import Any, Literal

import numpy as np

from slr_widgets.data.arrays import FloatArray, make_read_only
from slr_widgets.data.validation import validate_choice, validate_finite_number, validate_integer
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number

from .fit import Fit, least_squares
from .fit_arguments import reject_unsupported_fits
from .line import Line
from .sse_surface import SseSurface

Scaling = Literal["centred", "standardised"] | None
Status = Literal["converged", "converging", "crawling", "diverging"]

MAX_STEP_COUNT = 10_000
_SCALINGS: tuple[Scaling, ...] = (None, "centred", "standardised")
# Converged: within this fraction of the SD of y of the least-squares line, in root mean square.
_CONVERGENCE_TOLERANCE = 1e-3
# Crawling: more than this many steps from convergence.
_CRAWLING_STEP_COUNT = 100
# A diverging descent ends once its distance has grown by this factor, long before it overflows.
_MAX_GROWTH = 1e6
_MAX_DISTANCE = 1e250  # a step that would go further is not taken
_ZERO_LINE = Line(intercept=0, slope=0)


def run_gradient_descent(
    *args: Any,
    x: Any = None,
    y: Any = None,
    data: Any = None,
    learning_rate: float,
    step_count: int = 100,
    x_scaling: Scaling = None,
    start: Line = _ZERO_LINE,
) -> DescentPath:
    """Minimize the mean squared error by gradient descent.

    Parameters
    ----------
    *args, x, y, data
        As for `least_squares`.
    learning_rate : float
    step_count : int
        Up to 10,000. A diverging descent ends early, once its error has grown a millionfold.
    x_scaling : {None, "centred", "standardised"}
        Descend on x, on x − x̄, or on that over the SD of x (with divisor n, as in scikit-learn).
    start : Line
        By default ŷ = 0.

    Returns
    -------
    DescentPath

    Examples
    --------
    >>> x, y = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
    >>> run_gradient_descent(x, y, learning_rate=0.01, step_count=1)
    DescentPath(1 step, intercept=0.6, slope=2.88, MSE=336.4, crawling)
    """
    reject_unsupported_fits(*args, x, data)
    if not isinstance(start, Line):
        raise DataError(f"start must be a Line(intercept=..., slope=...), not {start!r}.")
    return DescentPath(
        create_surface(least_squares(*args, x=x, y=y, data=data), validate_scaling(x_scaling)),
        start,
        validate_learning_rate(learning_rate),
        x_scaling,
        validate_step_count(step_count),
    )


def validate_learning_rate(value: Any) -> float:
    """Return `value` as a float. Raise DataError unless it is positive."""
    if (rate := validate_finite_number(value, "learning_rate")) <= 0:
        raise DataError(f"learning_rate must be above 0, not {value!r}.")
    return rate


def validate_scaling(value: Any) -> Scaling:
    return validate_choice(value, "x_scaling", _SCALINGS)


def validate_step_count(value: Any) -> int:
    return validate_integer(value, "step_count", 0, MAX_STEP_COUNT)


def create_surface(fit: Fit, x_scaling: Scaling) -> SseSurface:
    """Return the surface of `fit` on which a line's height is w₀."""
    return SseSurface.from_fit(fit, fit.x_mean if x_scaling else 0.0)


@dataclass(frozen=True, repr=False)
class DescentPath:
    """The lines that gradient descent visits. Index 0 of each array is the start.

    Attributes
    ----------
    surface : SseSurface
    start : Line
    learning_rate : float
    x_scaling : {None, "centred", "standardised"}
    requested_step_count : int
    """

    surface: SseSurface
    start: Line
    learning_rate: float
    x_scaling: Scaling
    requested_step_count: int

    @property
    def step_count(self) -> int:
        """The number of steps taken, which is fewer than requested if the descent diverged."""
        return len(self.slopes) - 1

    @property
    def heights(self) -> FloatArray:
        """w₀ after each step: the intercept, or with x scaled, ŷ at x̄."""
        return self._coordinates[0]

    @property
    def slopes(self) -> FloatArray:
        """The slope after each step, in the original units."""
        return self._coordinates[1]

    @property
    def intercepts(self) -> FloatArray:
        """The intercept after each step, in the original units."""
        return self.heights - self.slopes * self.surface.pivot

    @property
    def losses(self) -> FloatArray:
        """The mean squared error, SSE / n, after each step."""
        surface = self.surface
        with np.errstate(over="ignore"):
            mse = surface.compute_sse(self.heights, self.slopes) / surface.n
            return mse * surface.scale * surface.scale

    @property
    def line(self) -> Line:
        """The line after the last step."""
        return self.get_line(self.step_count)

    def get_line(self, step: int) -> Line:
        """Return the line after `step` steps."""
        if step == 0:
            return self.start
        return self.surface.create_line(self.heights[step], self.slopes[step])

    @property
    def x_divisor(self) -> float:
        """What x is divided by, so that w₁ is the slope times this."""
        return self.surface.x_spread if self.x_scaling == "standardised" else 1.0

    def compute_gradient(self, height: float, slope: float) -> tuple[float, float]:
        """Return ∂MSE/∂w₀ and ∂MSE/∂w₁ at the line with this `height` and `slope`."""
        mean, weighted_mean = self.surface.compute_moments(height, slope)
        return 2 * mean, 2 * weighted_mean * (self.surface.x_rms / self.x_divisor)

    @property
    def max_learning_rate(self) -> float:
        """The learning rate from which the descent no longer converges."""
        return 2 / self._eigenvalues[1]

    @property
    def is_overshooting(self) -> bool:
        """Whether each step passes the minimum along the steepest direction."""
        return self.learning_rate > self.max_learning_rate / 2

    @property
    def remaining_step_count(self) -> float:
        """An upper bound on the further steps to convergence: ∞ if the descent diverges."""
        surface = self.surface
        distance = float(surface.compute_distance(self.heights[-1], self.slopes[-1]))
        tolerance = _CONVERGENCE_TOLERANCE * (surface.y_spread or abs(surface.height) or 1.0)
        if distance <= tolerance:
            return 0
        low, high = (self.learning_rate * eigenvalue for eigenvalue in self._eigenvalues)
        contraction = min(low, 2 - high)  # 1 − the largest |1 − rate × eigenvalue|
        if not contraction > 0:
            return inf
        if contraction >= 1:
            return 1
        return max(1, ceil(min(log(tolerance / distance) / log1p(-contraction), 1e300)))

    @property
    def status(self) -> Status:
        """One of "converged", "converging", "crawling" (over 100 steps remain) or "diverging"."""
        remaining = self.remaining_step_count
        if remaining == 0:
            return "converged"
        if self.learning_rate >= self.max_learning_rate:
            return "diverging"
        return "crawling" if remaining > _CRAWLING_STEP_COUNT else "converging"

    def __repr__(self) -> str:
        intercept, slope, loss = map(
            format_number, (self.line.intercept, self.line.slope, self.losses[-1])
        )
        steps = format_count(self.step_count, "step")
        return (
            f"DescentPath({steps}, intercept={intercept}, slope={slope}, MSE={loss}, {self.status})"
        )

    @cached_property
    def _coordinates(self) -> FloatArray:
        surface, rate = self.surface, self.learning_rate
        height, slope = surface.get_coordinates(self.start)
        limit = _MAX_GROWTH * max(float(surface.compute_distance(height, slope)), surface.y_spread)
        coordinates = [(height, slope)]
        for _ in range(self.requested_step_count):
            by_w0, by_w1 = self.compute_gradient(height, slope)
            height, slope = height - rate * by_w0, slope - rate * by_w1 / self.x_divisor
            distance = hypot(*surface.compute_offsets(height, slope))
            if not distance < _MAX_DISTANCE:
                break
            coordinates.append((height, slope))
            if distance > limit:
                break
        return make_read_only(np.array(coordinates).T)

    @property
    def _eigenvalues(self) -> tuple[float, float]:
        """The eigenvalues of the Hessian of MSE, 2·[[1, mean(z)], [mean(z), mean(z²)]]."""
        surface = self.surface
        mean, sd, rms = (
            value / self.x_divisor for value in (surface.x_offset, surface.x_spread, surface.x_rms)
        )
        largest = 1 + rms * rms + hypot(1 - rms * rms, 2 * mean)
        return 4 * sd * (sd / largest), largest  # their product is the determinant, 4·sd²

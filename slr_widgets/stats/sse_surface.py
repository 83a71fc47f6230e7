"""SSE as a function of a line's two coefficients, from a few statistics of the fit.

A line is parameterized by its slope b and its height h at one x, the pivot. With the pivot at 0,
h is the intercept. If the line passes u above the point of means, and b̂ is the least-squares slope,

    SSE = minimum SSE + n·u² + Sxx·(b − b̂)².

So each contour is an ellipse and each slice a parabola. The further the pivot is from x̄, the
more a change of slope also changes u, and the more eccentric the contours are.
"""

from dataclasses import dataclass
from math import floor, hypot, log10, sqrt
from typing import Any, Literal

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.formatting.roundoff import remove_roundoff

from .fit import Fit
from .line import Line

Coordinate = Literal["height", "slope"]

# With x̄ this many standard deviations from the pivot, the contours have an axis ratio of 8.
_MAX_PIVOT_DISTANCE = 4.0
_FULL_CIRCLE = np.linspace(0, 2 * np.pi, 73)


@dataclass(frozen=True)
class SseSurface:
    """SSE over a line's height at `pivot` and its slope.

    SSE is divided by `scale` squared. The scale is 1 unless the square of y would overflow or
    underflow. The distance between two lines is the root mean square of their difference.

    Examples
    --------
    >>> surface = SseSurface.from_fit(least_squares([1, 2, 4, 5, 8], [20, 19, 34, 30, 47]))
    >>> round(surface.compute_sse(14, 4)), round(surface.compute_sse(30, 0))
    (46, 526)
    """

    n: int
    pivot: float
    height: float  # of the least-squares line, at the pivot
    slope: float
    x_offset: float  # x̄ − pivot
    x_spread: float  # root mean squares: of x − x̄, of y − ȳ, and of the residuals
    y_spread: float
    rms_residual: float
    scale: float

    @classmethod
    def from_fit(cls, fit: Fit, pivot: float = 0.0, scale: float | None = None) -> SseSurface:
        n = fit.n
        y_spread = fit.y_sd * sqrt(1 - 1 / n)
        return cls(
            n=n,
            pivot=pivot,
            height=fit.predict(pivot),
            slope=fit.slope,
            x_offset=fit.x_mean - pivot,
            x_spread=fit.x_sd * sqrt(1 - 1 / n),
            y_spread=y_spread,
            rms_residual=0.0 if fit.is_exact else fit.residual_sd * sqrt(1 - 2 / n),
            scale=scale or _choose_decimal_scale(y_spread or abs(fit.y_mean)),
        )

    @property
    def is_ill_conditioned(self) -> bool:
        """Whether the pivot is so far from the data that the contours are too thin to read."""
        return abs(self.x_offset) > _MAX_PIVOT_DISTANCE * self.x_spread

    @property
    def x_rms(self) -> float:
        """The root mean square of x − pivot."""
        return hypot(self.x_offset, self.x_spread)

    def get_coordinates(self, line: Line) -> tuple[float, float]:
        """Return the (height, slope) of `line`."""
        return line.predict(self.pivot), line.slope

    def create_line(self, height: float, slope: float) -> Line:
        return Line.at(self.pivot, height, slope=slope)

    def compute_sse(self, height: Any, slope: Any) -> Any:
        """Return SSE for one line, or for arrays of heights and slopes."""
        return self.compute_sse_at_distance(self.compute_distance(height, slope))

    def compute_line_sse(self, line: Line) -> float:
        return float(self.compute_sse(*self.get_coordinates(line)))

    def compute_distance(self, height: Any, slope: Any) -> Any:
        """Return the distance of each line from the least-squares line."""
        return np.hypot(*self.compute_offsets(height, slope))

    def compute_sse_at_distance(self, distance: Any) -> Any:
        """Return SSE for the lines at `distance` from the least-squares line."""
        with np.errstate(over="ignore"):
            return self.n * np.square(np.hypot(self.rms_residual, distance) / self.scale)

    def compute_gradient(self, height: float, slope: float) -> tuple[float, float]:
        """Return the partial derivatives of `compute_sse`: −2Σe and −2Σ(x − pivot)e."""
        by_height, by_slope = (
            2 * self.n * moment / self.scale for moment in self.compute_moments(height, slope)
        )
        return by_height / self.scale, by_slope * (self.x_rms / self.scale)

    def compute_moments(self, height: float, slope: float) -> tuple[float, float]:
        """Return −mean(e) and −mean((x − pivot)e) / `x_rms`, both in the units of y."""
        shift, tilt = self.compute_offsets(height, slope)
        x_rms = self.x_rms
        weighted = shift * (self.x_offset / x_rms) + tilt * (self.x_spread / x_rms)
        magnitude = abs(height) + abs(self.height) + abs(slope) * x_rms + self.y_spread
        return remove_roundoff(shift, magnitude), remove_roundoff(weighted, magnitude)

    def compute_best_height(self, slope: Any) -> Any:
        """Return the height at which Σe = 0 for `slope`: the line meets the point of means."""
        return self.height - (slope - self.slope) * self.x_offset

    def compute_best_slope(self, height: Any) -> Any:
        """Return the slope at which Σ(x − pivot)e = 0 for `height`."""
        return self.slope - (height - self.height) * (self.x_offset / self.x_rms) / self.x_rms

    def take_coordinate_step(self, line: Line) -> tuple[Coordinate, Line] | None:
        """Minimize SSE over the coordinate that lowers it more. Return None at the minimum."""
        height, slope = self.get_coordinates(line)
        if self.compute_moments(height, slope) == (0, 0):
            return None
        new_height, new_slope = self.compute_best_height(slope), self.compute_best_slope(height)
        if abs(new_height - height) >= abs(new_slope - slope) * self.x_rms:
            return "height", self.create_line(new_height, slope)
        return "slope", self.create_line(height, new_slope)

    def compute_contours(
        self, distances: Any, angles: Any = _FULL_CIRCLE
    ) -> tuple[FloatArray, FloatArray]:
        """Return a row of heights and a row of slopes for each of `distances`."""
        shift, tilt = np.outer(distances, np.cos(angles)), np.outer(distances, np.sin(angles))
        heights = self.height + shift - tilt * (self.x_offset / self.x_spread)
        return heights, self.slope + tilt / self.x_spread

    def compute_normal_equations(self) -> list[tuple[float, float, float]]:
        """Return (p, q, r) in p·height + q·slope = r, for each partial derivative set to 0."""
        sum_x = self.n * self.x_offset
        sum_xx = self.n * (self.x_offset * self.x_offset + self.x_spread * self.x_spread)
        rows = []
        for p, q in ((self.n, sum_x), (sum_x, sum_xx)):
            first, second = p * self.height, q * self.slope
            rows.append((p, q, remove_roundoff(first + second, abs(first) + abs(second))))
        return rows

    def compute_offsets(self, height: Any, slope: Any) -> tuple[Any, Any]:
        """Return a line's shift and tilt from the least-squares line, both in the units of y."""
        return height - self.compute_best_height(slope), (slope - self.slope) * self.x_spread


def choose_central_x(fit: Fit) -> float:
    """Return a round number near x̄, at which pivot the contours are nearly circular."""
    return round(fit.x_mean, -floor(log10(fit.x_sd / 5)))


def _choose_decimal_scale(magnitude: float) -> float:
    is_ordinary = magnitude == 0 or 1e-100 < magnitude < 1e100
    return 1.0 if is_ordinary else float(f"1e{floor(log10(magnitude))}")

"""The frames, layers and animation of `SamplingLab`."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import FloatArray, Layer, create_curves, create_dots, create_segments
from slr_widgets.canvas.theme import Style
from slr_widgets.canvas.transition import Tween
from slr_widgets.formatting.numbers import format_percent
from slr_widgets.simulation.population import Population, Samples
from slr_widgets.simulation.slope_histogram import SlopeHistogram
from slr_widgets.state.state import State
from slr_widgets.widgets.base.histogram_layers import (
    POINT_MOTION_MS,
    create_bar_layers,
    create_count_axis,
    create_latest_marker,
)

MAX_LINES = 100
MAX_INTERVALS = 50
PANEL_HEIGHT = 1.0
_TRUE_LINE = Style("explained", width=3, dash="dashed")
_BAND = Style("explained", width=0, fill=0.1)
_ERRORS = Style("explained", width=2.5, dash="dotted")
_RESIDUALS = theme.RESIDUAL.replace(width=2)
_EARLIER_LINES = Style("mean", width=1, opacity=0.35)
_CURVE = Style("ink", width=1.5)
_COVERING_INTERVAL, _MISSING_INTERVAL = Style("mean", width=1.5), Style("guess", width=3)


@dataclass(frozen=True, eq=False)
class SamplesView:
    """Caches the values that are derived from `samples` at `level`."""

    samples: Samples
    level: float

    @cached_property
    def histogram(self) -> SlopeHistogram:
        return self.samples.compute_histogram(self.level)

    @cached_property
    def curve(self) -> tuple[FloatArray, FloatArray]:
        """The slope's density on the scale of the counts; empty if there are no samples."""
        slopes, densities = self.samples.compute_slope_density()
        stop = None if len(self.samples) else 0
        return slopes[:stop], densities[:stop] * self.histogram.area

    @cached_property
    def latest_intervals(self) -> tuple[np.ndarray, ...]:
        """The lower bounds, the upper bounds, and whether each interval covers the true slope."""
        samples, level = self.samples, self.level
        columns = *samples.compute_intervals(level), samples.compute_coverage_mask(level)
        return tuple(column[-MAX_INTERVALS:] for column in columns)


def compute_y_extent(population: Population) -> FloatArray:
    """Return y values that bound nearly every point, so that new samples seldom move the axis."""
    x = np.array(population.x_range)
    mean, sd = population.line.predict(x), population.compute_noise_sd(x)
    return np.r_[mean - 3 * sd, mean + (4.5 if population.noise == "skewed" else 3) * sd]


def create_histogram_frame(view: SamplesView, initial_sd: float) -> Frame:
    edges, counts = view.histogram.edges, view.histogram.counts
    x = _create_slope_axis(view, initial_sd, 4, edges[:-1][counts > 0], edges[1:][counts > 0])
    y = create_count_axis(max(counts.max(), view.curve[1].max(initial=0)), 1.15)
    return Frame(x, y, 0.78, PANEL_HEIGHT, "Slopes of the samples")


def create_interval_frame(view: SamplesView, initial_sd: float) -> Frame:
    x = _create_slope_axis(view, initial_sd, 5.5, *view.latest_intervals[:2])
    title = f"{format_percent(view.level)} intervals"
    return Frame(x, Axis(has_ticks=False), 0.55, PANEL_HEIGHT, title)


def _create_slope_axis(
    view: SamplesView, initial_sd: float, sd_count: float, *required: FloatArray
) -> Axis:
    """Keep the initial width for up to a fivefold drop in the SD, so that the drop is visible."""
    sd, true_slope = view.samples.slope_sd, view.samples.population.slope
    radius = sd_count * max(sd, min(initial_sd, 5 * sd)) or np.ptp(view.histogram.edges) / 2
    limits = [true_slope - radius, true_slope + radius]
    return Axis.from_values(limits, *required, pad=0.02, title="slope")


def create_data_layers(
    view: SamplesView, state: State, frame: Frame, show: Collection[str]
) -> list[Layer]:
    true_line, fitted_line = view.samples.population.line, layers.get_best_line(state)
    # Offset when both are visible, since the longer segment would cover the shorter.
    offset = 0.003 * frame.x.span if "errors" in show and "residuals" in show else 0
    segments = []
    for name, line, style, dx, legend in (
        ("errors", true_line, _ERRORS, -offset, "errors (from the true line)"),
        ("residuals", fitted_line, _RESIDUALS, offset, "residuals (from the fitted line)"),
    ):
        x, y, line_y = layers.compute_heights(state, line if name in show else None)
        segments.append(create_segments(name, x + dx, y, x + dx, line_y, style, legend=legend))
    lines = [
        layers.create_line(name, line if name in show else None, frame, style, legend=legend)
        for name, line, style, legend in (
            ("true_line", true_line, _TRUE_LINE, "true line"),
            ("line", fitted_line, theme.FIT, "this sample's line"),
        )
    ]
    return [
        _create_band(view.samples.population, is_visible="band" in show),
        _create_earlier_lines(view.samples, frame, is_visible="lines" in show),
        *segments,
        *lines,
        *layers.create_point_layers(state),
    ]


def _create_band(population: Population, *, is_visible: bool) -> Layer:
    x = np.linspace(*population.x_range, 30 if is_visible else 0)
    mean, radius = population.line.predict(x), 2 * population.compute_noise_sd(x)
    outline = np.r_[x, x[::-1]], np.r_[mean + radius, (mean - radius)[::-1]]
    return create_curves("band", *outline, _BAND, legend="± 2 SD of the noise")


def _create_earlier_lines(samples: Samples, frame: Frame, *, is_visible: bool) -> Layer:
    rows = slice(-MAX_LINES, -1 if is_visible else 0)
    low, high = frame.x.low, frame.x.high
    left, right = (samples.intercepts[rows] + samples.slopes[rows] * x for x in (low, high))
    return create_segments("lines", low, left, high, right, _EARLIER_LINES, legend="earlier lines")


def create_histogram_layers(view: SamplesView, frame: Frame, show: Collection[str]) -> list[Layer]:
    samples = view.samples
    curve = view.curve if "curve" in show else (np.empty(0), np.empty(0))
    marked_legend = "interval misses the true slope" if "intervals" in show else ""
    latest_slope = float(samples.slopes[-1]) if len(samples) else None
    return [
        _create_true_slope_line(view, frame, show),
        *create_bar_layers(view.histogram, marked_legend),
        create_curves("curve", *curve, _CURVE, legend="normal curve from theory"),
        create_latest_marker(view.histogram, latest_slope, frame.y),
    ]


def create_interval_layers(view: SamplesView, frame: Frame, show: Collection[str]) -> list[Layer]:
    """Return the latest intervals, with the newest at the top."""
    lows, highs, is_covered = view.latest_intervals
    y = np.arange(1, len(lows) + 1) / (max(len(lows), 20) + 1)
    intervals = [
        create_segments(name, lows[mask], y[mask], highs[mask], y[mask], style)
        for name, mask, style in (
            ("covers", is_covered, _COVERING_INTERVAL),
            ("misses", ~is_covered, _MISSING_INTERVAL),
        )
    ]
    return [*intervals, _create_true_slope_line(view, frame, show)]


def _create_true_slope_line(view: SamplesView, frame: Frame, show: Collection[str]) -> Layer:
    x = [view.samples.population.slope] if "true_line" in show else []
    style = _TRUE_LINE.replace(width=2)
    return create_segments("true_slope", x, frame.y.low, x, frame.y.high, style)


def create_sample_tweens(
    previous_layers: list[Layer], samples: Samples, frame: Frame
) -> list[Tween]:
    """Move the points and their line from the previous sample, or else from the true line."""
    names = ("points", "line", "errors", "residuals")
    starts = [layer for layer in previous_layers if layer.name in names]
    if len(samples) == 1:
        true_line = samples.population.line
        starts = [
            create_dots("points", samples.x, true_line.predict(samples.x), theme.DATA),
            layers.create_line("line", true_line, frame, theme.FIT),
        ]
    return [Tween("data", start, duration_ms=POINT_MOTION_MS) for start in starts]

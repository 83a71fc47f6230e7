"""The histogram of slopes in SamplingLab and ResamplingLab, and the animation of one draw."""

import numpy as np

from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import Layer, create_dots, create_rectangles
from slr_widgets.canvas.theme import Style
from slr_widgets.canvas.transition import Tween
from slr_widgets.simulation.slope_histogram import SlopeHistogram

HISTOGRAM_PANEL = "slopes"
POINT_MOTION_MS = 450
_DROP_MS = 400
_BAR = Style("mean", width=0.5, fill=0.4)
_MARKED_BAR = Style("guess", width=0.5, fill=0.85)
_LATEST = Style("accent", fill=1, width=1, marker="triangle-down", size=12)
_COUNT_AXIS_GROWTH = 1.3


def create_count_axis(max_count: float | np.number, headroom: float) -> Axis:
    """Return an axis from 0 to at least 10. It grows in steps, so the bars visibly grow between."""
    step_count = np.ceil(np.log(max(1, max_count * headroom / 10)) / np.log(_COUNT_AXIS_GROWTH))
    return Axis(0, float(10 * _COUNT_AXIS_GROWTH**step_count), "count", reserved_label="999")


def create_bar_layers(histogram: SlopeHistogram | None, marked_legend: str) -> list[Layer]:
    """Return the bars, and their marked parts below. With no `marked_legend`, none is marked."""
    empty = np.zeros(0)
    edges, counts = (histogram.edges, histogram.counts) if histogram else (empty, empty)
    baseline = np.zeros_like(counts)
    marked_counts = histogram.marked_counts if histogram and marked_legend else baseline
    layers = []
    for name, low, high, style, legend in (
        ("bars", marked_counts, counts, _BAR, ""),
        ("marked", baseline, marked_counts, _MARKED_BAR, marked_legend),
    ):
        mask = high > low
        corners = edges[:-1][mask], low[mask], edges[1:][mask], high[mask]
        layers.append(create_rectangles(name, *corners, style, legend=legend, smooth=False))
    return layers


def create_latest_marker(
    histogram: SlopeHistogram | None, slope: float | None, count_axis: Axis
) -> Layer:
    """Return a marker just above the bar that contains `slope`."""
    if histogram is None or slope is None:
        return create_dots("latest", [], [], _LATEST)
    bin_index = np.searchsorted(histogram.edges[1:-1], slope)
    height = histogram.counts[bin_index] + 0.035 * count_axis.span
    return create_dots("latest", slope, height, _LATEST, legend="latest slope", smooth=False)


def create_drop_tweens(previous_layers: list[Layer], frame: Frame, slope: float) -> list[Tween]:
    """Once the points have moved, drop the marker at `slope`. The bars change when it lands."""
    start = create_dots("latest", slope, frame.y.denormalize_value(0.97), _LATEST)
    return [
        Tween(HISTOGRAM_PANEL, start, delay_ms=POINT_MOTION_MS, duration_ms=_DROP_MS),
        *(
            Tween(HISTOGRAM_PANEL, layer, delay_ms=POINT_MOTION_MS + _DROP_MS, duration_ms=0)
            for layer in previous_layers
            if layer.name in ("bars", "marked", "curve")
        ),
    ]

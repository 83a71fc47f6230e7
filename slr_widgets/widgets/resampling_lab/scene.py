"""The frames, layers and animation of `ResamplingLab`."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.canvas.scene import (
    FloatArray,
    Layer,
    create_dots,
    create_rectangles,
    create_segments,
    create_text,
)
from slr_widgets.canvas.theme import Style
from slr_widgets.canvas.transition import Tween
from slr_widgets.simulation.bootstrap import Bootstrap
from slr_widgets.simulation.permutation import TAIL_DESCRIPTIONS, PermutationTest
from slr_widgets.state.state import State
from slr_widgets.widgets.base.histogram_layers import (
    POINT_MOTION_MS,
    create_bar_layers,
    create_count_axis,
    create_latest_marker,
)

from .view import ResamplingView

_LATEST_LINE = Style("accent", width=2.5)
_EARLIER_LINES = Style("accent", width=1, opacity=0.35)
_DRAWN = theme.DATA.replace(size=0, opacity=0.75)
_NOT_DRAWN = Style("muted", width=1, opacity=0.6, size=7)
_TAILS = Style("guess", width=0, fill=0.1)
_OBSERVED, _MIRROR = Style("fit", width=2), Style("fit", dash="dashed")
# Each interval's style, and its normalized height in the panel.
_INTERVALS = {
    "percentile": (Style("guess", width=2.5), 0.88),
    "t": (Style("fit", width=2.5), 0.755),
}


def create_histogram_frame(view: ResamplingView | None, show: Collection[str]) -> Frame:
    if view is None:
        return Frame(Axis(-1, 1, "slope"), create_count_axis(0, 1))
    t_interval = view.intervals.get("t", ()) if "t" in show else ()
    x = Axis.from_values(view.histogram.edges, t_interval, pad=0.04, title="slope")
    headroom = 1.55 if isinstance(view.result, Bootstrap) else 1.2
    return Frame(x, create_count_axis(view.histogram.counts.max(), headroom))


def create_resample_layers(
    view: ResamplingView | None, state: State, frame: Frame, show: Collection[str]
) -> list[Layer]:
    """Return the latest resample. A dot's area is proportional to the number of its points."""
    is_bootstrap = view is not None and isinstance(view.result, Bootstrap)
    indices, x, y, counts = _locate_points(view, state)
    unit_size = np.interp(len(state.visible_indices), [30, 150, 1_000], [9, 6, 4])
    is_drawn = counts > 0
    sizes = tuple(np.minimum(unit_size * np.sqrt(counts[is_drawn]), 40).tolist())
    low, high = x_limits = np.array([frame.x.low, frame.x.high])
    lines = view.earlier_lines if view and "lines" in show else []
    left, right = np.reshape([line.predict(x_limits) for line in lines], (-1, 2)).T
    line_legend = f"latest {'resample' if is_bootstrap else 'shuffle'}'s line"
    point_legend = "drawn (larger: more often)" if is_bootstrap else ""
    texts = [] if indices.size else ["none yet"]
    center = ([axis.denormalize_value(0.5)] * len(texts) for axis in (frame.x, frame.y))
    result = [
        create_segments("earlier", low, left, high, right, _EARLIER_LINES, legend="earlier lines"),
        layers.create_line(
            "line", view.latest_line if view else None, frame, _LATEST_LINE, legend=line_legend
        ),
        create_dots("not drawn", x[~is_drawn], y[~is_drawn], _NOT_DRAWN, legend="not drawn"),
        create_dots("points", x[is_drawn], y[is_drawn], _DRAWN, sizes=sizes, legend=point_legend),
        create_text("placeholder", next(center), next(center), texts, theme.LABEL),
    ]
    return [replace(layer, smooth=False) for layer in result]


def _locate_points(
    view: ResamplingView | None, state: State
) -> tuple[NDArray[np.intp], FloatArray, FloatArray, FloatArray]:
    """Return the distinct positions of the visible points in the latest resample.

    For each: the index of one original point whose y it has, its x, its y, and its point count.
    """
    latest = view.latest if view else None
    indices = state.visible_indices if latest else state.visible_indices[:0]
    x, y = _get_x_by_source(view, state)[indices], state.data.y[indices]
    counts = latest.draw_counts[indices] if latest else np.zeros(0)
    positions, first, inverse = np.unique(x + 1j * y, return_index=True, return_inverse=True)
    return indices[first], positions.real, positions.imag, np.bincount(inverse, counts) * 1.0


def _get_x_by_source(view: ResamplingView | None, state: State) -> FloatArray:
    """Return the x that each original y is paired with in the latest resample."""
    if view is None or view.latest is None or isinstance(view.result, Bootstrap):
        return state.data.x
    x = np.empty(state.data.n)
    x[view.latest.source_indices] = state.data.x
    return x


def create_resample_tweens(
    previous: ResamplingView, current: ResamplingView, state: State, frame: Frame
) -> list[Tween]:
    """Slide each y to its new x in a shuffle, or in from the side of the data in a resample."""
    indices, _, y, counts = _locate_points(current, state)
    start_x = _get_x_by_source(previous, state)[indices]
    if isinstance(current.result, Bootstrap):
        start_x = np.full(len(indices), frame.x.low)
    start_line = previous.latest_line or layers.get_best_line(state)
    starts = [
        create_dots("points", start_x[counts > 0], y[counts > 0], _DRAWN),
        layers.create_line("line", start_line, frame, _LATEST_LINE),
    ]
    return [Tween("latest", start, duration_ms=POINT_MOTION_MS) for start in starts]


def create_histogram_layers(
    view: ResamplingView | None, state: State, frame: Frame, show: Collection[str]
) -> list[Layer]:
    """Return the histogram and the observed slope, and with "result" the tails or intervals."""
    histogram, line = (view.histogram, view.latest_line) if view else (None, None)
    result = view.result if view and "result" in show else None
    test = result if isinstance(result, PermutationTest) else None
    intervals = view.intervals if view and result else {}
    marked_legend = "outside the percentile interval" if result else ""
    if test:
        marked_legend = TAIL_DESCRIPTIONS[test.alternative]
    top = frame.y.denormalize_value(0.72 if intervals else 1)
    starts, stops = np.reshape(_find_tails(test, frame.x) if test else [], (-1, 2)).T
    observed = [state.fit.slope] if state.fit else []
    mirror = [-test.fit.slope] if test and test.alternative == "two-sided" else []
    return [
        create_rectangles("tails", starts, 0, stops, top, _TAILS),
        *create_bar_layers(histogram, marked_legend),
        create_segments("mirror", mirror, 0, mirror, top, _MIRROR, legend="its mirror image"),
        create_segments("observed", observed, 0, observed, top, _OBSERVED, legend="observed slope"),
        *_create_interval_layers("percentile", intervals.get("percentile"), frame),
        *_create_interval_layers("t", intervals.get("t") if "t" in show else None, frame),
        create_latest_marker(histogram, line.slope if line else None, frame.y),
    ]


def _find_tails(test: PermutationTest, axis: Axis) -> list[tuple[float, float]]:
    slope = test.fit.slope
    return {
        "less": [(axis.low, slope)],
        "greater": [(slope, axis.high)],
        "two-sided": [(axis.low, -abs(slope)), (abs(slope), axis.high)],
    }[test.alternative]


def _create_interval_layers(
    name: str, bounds: tuple[float, float] | None, frame: Frame
) -> list[Layer]:
    """Return a horizontal error bar and its label, or nothing if `bounds` is None or NaN."""
    if bounds is None or np.isnan(bounds).any():
        return []
    (low, high), (style, height) = bounds, _INTERVALS[name]
    y, cap = frame.y.denormalize_value(height), 0.015 * frame.y.span
    starts = [low, low, high], [y, y - cap, y - cap]
    stops = [high, low, high], [y, y + cap, y + cap]
    label_position = float(frame.x.normalize_values((low + high) / 2).clip(0.3, 0.7))
    label = create_text(
        f"{name} label",
        frame.x.denormalize_value(label_position),
        frame.y.denormalize_value(height + 0.055),
        [f"{name} interval"],
        theme.LABEL.replace(colour=style.colour),
    )
    return [create_segments(name, *starts, *stops, style, smooth=False), label]

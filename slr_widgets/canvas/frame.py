"""The axes of a panel. Their limits are chosen between gestures, and are fixed during one."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .ticks import Ticks, choose_round_step, choose_ticks, estimate_label_width, multiply_step

FONT_SIZE, TITLE_FONT_SIZE = 12, 13  # pixels, as in canvas.css
NOMINAL_UNIT = 215  # pixels; ticks and titles are chosen to fit a panel of this unit
_TITLE_CHARACTER_WIDTH = 6.3
_MAX_LEVEL_LENGTH = 18
_EDGE_FRACTION = 0.03  # data this close to a limit makes the axis grow


@dataclass(frozen=True)
class Axis:
    """A range of values, with its title."""

    low: float = 0.0
    high: float = 1.0
    title: str = ""
    has_ticks: bool = True
    date_origin: np.datetime64 | None = None  # set when the values are days since a date
    step: float | None = None  # the snapping step for dragged values; by default about a pixel
    reserved_label: str = ""  # a tick label that may appear later, and must not change the margin
    levels: tuple[str, str] | None = None  # the labels of 0 and 1, for a two-level variable
    # The range that must be visible. If it is set, `stabilize_limits` may keep earlier limits.
    required_range: tuple[float, float] | None = field(default=None, compare=False)

    @classmethod
    def from_values(cls, *values: ArrayLike, pad: float = 0.1, **options: Any) -> Axis:
        """Return an axis for all finite `values`, padded at each end by the fraction `pad`."""
        arrays = [np.asarray(array, dtype=float).ravel() for array in values]
        extremes = [float(value) for array in arrays for value in _find_finite_extremes(array)]
        if not extremes:
            return cls(-10 * pad, 10 + 10 * pad, required_range=(5.0, 5.0), **options)
        low, high = min(extremes), max(extremes)
        magnitude = max(abs(low), abs(high))
        padding = pad * (high - low) if high - low > 1e-13 * magnitude else magnitude / 2 or 1.0
        return cls(low - padding, high + padding, required_range=(low, high), **options)

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def snap_step(self) -> float:
        """The step that dragged and added values snap to."""
        return self.step or choose_round_step(self.span / 350)

    def replace(self, **changes: Any) -> Axis:
        return replace(self, **changes)

    def normalize_values(self, values: ArrayLike) -> NDArray[np.float64]:
        """Map `values` from data coordinates to [0, 1], where 0 is `low` and 1 is `high`."""
        return (np.asarray(values, dtype=float) - self.low) / self.span

    def denormalize_value(self, fraction: float) -> float:
        return self.low + fraction * self.span

    def snap_value(self, value: float) -> float:
        """Return the nearest multiple of `snap_step` within the limits, or the nearest level."""
        if self.levels:
            return float(value >= 0.5)
        step = self.snap_step
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return multiply_step(min(max(round(value / step), first), last), step)

    def to_data_units(self, value: float) -> float:
        """Return the data value at the coordinate `value`. They differ on a transformed axis."""
        return value

    def offset_value(self, value: float, distance: float) -> float:
        """Return `value` moved by `distance` and snapped. An unmoved value keeps all its digits."""
        return value if abs(distance) < self.snap_step / 2 else self.snap_value(value + distance)

    def get_key_distance(self, value: float, step_count: int) -> float:
        """Return how far arrow keys move `value`: `step` for each count, or else a few pixels."""
        return step_count * (self.step or 5 * self.snap_step)

    def stabilize_limits(self, previous: Axis | None) -> Axis:
        """Return this axis with the `previous` limits if they still fit, so that edits show.

        They stop fitting when the data reaches an edge, or has shrunk to under half its extent.
        """
        axis = self._pad_for_snapping()
        if previous is None or axis.required_range is None:
            return axis
        if replace(axis, low=previous.low, high=previous.high) != previous:
            return axis
        low, high = axis.required_range
        for gap, padding in (
            (low - previous.low, low - axis.low),
            (previous.high - high, axis.high - high),
        ):
            if gap < max(axis.step or 0, min(_EDGE_FRACTION * previous.span, padding / 2)):
                return axis
        widest_low, widest_high = previous.required_range or (previous.low, previous.high)
        if 0 < high - low < (widest_high - widest_low) / 2 and axis.span < previous.span / 2:
            return axis
        is_wider = high - low > widest_high - widest_low
        return replace(previous, required_range=(low, high)) if is_wider else previous

    def _pad_for_snapping(self) -> Axis:
        """Make room for both levels, or for one `step` beyond the data at each end."""
        if self.levels:
            return replace(self, low=min(self.low, -0.5), high=max(self.high, 1.5), step=1.0)
        if not (self.step and self.required_range):
            return self
        low, high = self.required_range
        padding = 1.1 * self.step
        return replace(self, low=min(self.low, low - padding), high=max(self.high, high + padding))


def _find_finite_extremes(values: NDArray[np.float64]) -> tuple[float, ...]:
    extremes = (values.min(), values.max()) if values.size else ()
    if np.isfinite(extremes).all():
        return extremes
    return _find_finite_extremes(values[np.isfinite(values)])


BLANK_AXIS = Axis(has_ticks=False)


@dataclass(frozen=True)
class Frame:
    """The axes and shape of a panel.

    `width` and `height` are in a unit that all the panels of a canvas share, and that follows the
    window. Shapes therefore keep their proportions, and compare across panels, at any size.
    """

    x: Axis = BLANK_AXIS
    y: Axis = BLANK_AXIS
    width: float = 1.5
    height: float = 1.0
    title: str = ""
    adds_points: bool = False  # whether a click on the background adds a point
    # Called with the x and y of a click on the background, instead of adding a point.
    on_click: Callable[[float, float], object] | None = field(default=None, compare=False)
    elastic: bool = False  # whether the panel narrows to fit, instead of shrinking the others

    @property
    def x_per_y(self) -> float:
        """The x distance that has the same length on screen as a y distance of 1."""
        return (self.x.span / self.width) / (self.y.span / self.height)

    def get_snapped_point(self, x_fraction: float, y_fraction: float) -> tuple[float, float]:
        """Return the snapped data point at a normalized position."""
        x = self.x.snap_value(self.x.denormalize_value(x_fraction))
        y = self.y.snap_value(self.y.denormalize_value(y_fraction))
        return self.x.to_data_units(x), self.y.to_data_units(y)

    def replace(self, **changes: Any) -> Frame:
        return replace(self, **changes)

    def stabilize_limits(self, previous: Frame | None) -> Frame:
        x = self.x.stabilize_limits(previous.x if previous else None)
        return replace(self, x=x, y=self.y.stabilize_limits(previous.y if previous else None))

    @cached_property
    def x_ticks(self) -> Ticks:
        return _get_ticks(self.x, self.width, is_horizontal=True)

    @cached_property
    def y_ticks(self) -> Ticks:
        return _get_ticks(self.y, self.height, is_horizontal=False)

    @property
    def x_title(self) -> str:
        return _truncate_title(self.x.title, self.width)

    @property
    def y_title(self) -> str:
        return _truncate_title(self.y.title, self.height)

    @cached_property
    def margins(self) -> dict[str, int]:
        """The pixels that ticks and titles need around the plot area, at scale 1."""
        overhangs = {"left": 0, "right": 0}
        for side, edge, ticks in (("left", 0, self.x_ticks[:1]), ("right", 1, self.x_ticks[-1:])):
            for value, _ in ticks:
                gap = abs(edge - self.x.normalize_values(value)) * self.width * NOMINAL_UNIT
                overhangs[side] = int(estimate_label_width(ticks) / 2 - gap) + 3
        y_label_width = estimate_label_width([*self.y_ticks, (0, self.y.reserved_label)])
        return {
            "top": 26 if self.title else 10,
            "right": max(10, overhangs["right"]),
            "bottom": 8 + 16 * self.x.has_ticks + 18 * bool(self.x.title),
            "left": max(12 + y_label_width + 20 * bool(self.y.title), overhangs["left"]),
        }


def _get_ticks(axis: Axis, length: float, *, is_horizontal: bool) -> Ticks:
    if not axis.has_ticks:
        return []
    if axis.levels:
        labels = [truncate_text(level, _MAX_LEVEL_LENGTH) for level in axis.levels]
        return [(code, labels[code]) for code in (0, 1) if axis.low <= code <= axis.high]
    pixels = length * NOMINAL_UNIT
    return choose_ticks(axis.low, axis.high, pixels, axis.date_origin, is_horizontal=is_horizontal)


def _truncate_title(title: str, length: float) -> str:
    return truncate_text(title, int((length * NOMINAL_UNIT + 20) / _TITLE_CHARACTER_WIDTH))


def truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"

"""Axis limits under which squares that are true on screen lie inside the frame."""

from itertools import product

import numpy as np

from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.scene import FloatArray

_MARGIN = 0.04  # the fraction of the x axis that stays empty at each end
_Y_FACTORS = (1, 1.25, 1.6, 2, 4)  # a longer y axis makes every square narrower
_DATA_FRACTIONS = np.linspace(0.8, 0.45, 15)  # of the x axis, that the data may occupy


def fit_frame_to_squares(frame: Frame, x: FloatArray, sides: FloatArray) -> Frame:
    """Return `frame` with the least extension that contains a square at each `x`.

    `sides` are in y units, and are negative for a square that extends to the left. A square's
    width in x units grows with the x axis, so the search is in normalized coordinates. An axis
    without a `required_range` is fixed by the user, and is not changed.
    """
    if not x.size or frame.x.required_range is None:
        return frame
    low, high = frame.x.required_range
    positions = (x - low) / (high - low)
    widths = sides / frame.y.span * frame.height / frame.width
    y_factors = _Y_FACTORS if frame.y.required_range else (1,)
    for y_factor, fraction in product(y_factors, _DATA_FRACTIONS):
        far_edges = fraction * positions + widths / y_factor
        left, right = min(far_edges.min(), 0), max(far_edges.max(), fraction)
        if right - left <= 1 - 2 * _MARGIN:
            span = float((high - low) / fraction)
            start = low + float(left + right - 1) / 2 * span
            y_padding = (y_factor - 1) / 2 * frame.y.span
            return frame.replace(
                x=frame.x.replace(low=start, high=start + span),
                y=frame.y.replace(low=frame.y.low - y_padding, high=frame.y.high + y_padding),
            )
    return frame


def stabilize_squares_frame(
    frame: Frame, previous: Frame, x: FloatArray, sides: FloatArray
) -> Frame:
    """Return `frame` with final limits: those of `previous`, if they contain every square."""
    stabilized = frame.stabilize_limits(previous)
    far_edges = stabilized.x.normalize_values(x + sides * stabilized.x_per_y)
    frame = stabilized if (np.abs(far_edges - 0.5) <= 0.5).all() else frame.stabilize_limits(None)
    return frame.replace(
        x=frame.x.replace(required_range=None), y=frame.y.replace(required_range=None)
    )

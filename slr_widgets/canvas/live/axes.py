"""A frame's axes as bqplot axes. Their scale runs from 0 to 1, and Python labels the ticks."""

from typing import Any
from zlib import crc32

import bqplot as bq
import numpy as np

from slr_widgets.canvas.frame import TITLE_FONT_SIZE, Axis, Frame
from slr_widgets.canvas.ticks import Ticks

from .batching import BatchedWidget

_TITLE_X_HEIGHT = 7  # pixels


class LabelledAxis(BatchedWidget, bq.Axis):
    """bqplot redraws ticks one animation frame late, with the labels that it had at the request.

    So `tick_labels` goes first in an update, ahead of the traits that request the redraw.
    """

    def get_state(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        state = super().get_state(*args, **kwargs)
        return dict(sorted(state.items(), key=lambda trait: trait[0] != "tick_labels"))


def get_axis_traits(frame: Frame) -> dict[str, dict[str, Any]]:
    """Return the traits of each axis that has ticks or a title, by side."""
    # Font-relative offsets scale with the text. On the left, bqplot truncates them to integers.
    bottom_offset = f"{(frame.margins['bottom'] - 8) / TITLE_FONT_SIZE:.2f}em"
    left_offset = f"{(frame.margins['left'] - 13) // _TITLE_X_HEIGHT}ex"
    sides = [
        ("bottom", frame.x, frame.x_ticks, frame.x_title, bottom_offset),
        ("left", frame.y, frame.y_ticks, frame.y_title, left_offset),
    ]
    return {
        side: {
            "side": side,
            "label": title,
            "label_offset": offset,
            **_get_tick_traits(axis, ticks),
        }
        for side, axis, ticks, title, offset in sides
        if axis.has_ticks or title
    }


def _get_tick_traits(axis: Axis, ticks: Ticks) -> dict[str, Any]:
    positions = axis.normalize_values([value for value, _ in ticks])
    # bqplot looks a label up by the position as JavaScript formats it: "0" and "0.25".
    keys = [f"{abs(position):.5f}".rstrip("0").rstrip(".") for position in positions]
    return {
        "tick_values": np.array(keys, dtype=float),
        "tick_labels": {key: label for key, (_, label) in zip(keys, ticks, strict=True)},
        # Only an upper limit. It varies with the labels so that new labels always cause a redraw.
        "num_ticks": len(ticks) + crc32(repr(ticks).encode()) if ticks else 0,
    }

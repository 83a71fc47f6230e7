"""A scatterplot as inline SVG, which prints sharply and needs no plotting library."""

import numpy as np

from slr_widgets.canvas.ticks import choose_ticks, estimate_label_width
from slr_widgets.data.dataset import Dataset
from slr_widgets.widgets.base.markup import Node

_WIDTH, _HEIGHT, _TOP, _BOTTOM, _RIGHT = 400, 280, 8, 238, 388
_PADDING_FRACTION = 0.08
_MAX_TITLE_LENGTH = 36


def build_scatterplot(data: Dataset) -> Node:
    x_limits, y_limits = (
        (low - _PADDING_FRACTION * (high - low), high + _PADDING_FRACTION * (high - low))
        for low, high in (data.x_extent, data.y_extent)
    )
    y_ticks = choose_ticks(*y_limits, _BOTTOM - _TOP, None, is_horizontal=False)
    left = 28 + estimate_label_width(y_ticks)
    x_ticks = choose_ticks(*x_limits, _RIGHT - left, None, is_horizontal=True)
    x_ticks = list(zip((0, 1), data.x_levels, strict=True)) if data.x_levels else x_ticks

    def scale_x(value: float) -> float:
        return round(float(np.interp(value, x_limits, (left, _RIGHT))), 1)

    def scale_y(value: float) -> float:
        return round(float(np.interp(value, y_limits, (_BOTTOM, _TOP))), 1)

    grid = [f"M{scale_x(x)} {_TOP}V{_BOTTOM}" for x, _ in x_ticks]
    grid += [f"M{left} {scale_y(y)}H{_RIGHT}" for y, _ in y_ticks]
    x_labels = [t'<text x="{scale_x(x)}" y="{_BOTTOM + 16}">{text}</text>' for x, text in x_ticks]
    y_labels = [t'<text x="{left - 6}" y="{scale_y(y) + 4}">{text}</text>' for y, text in y_ticks]
    points = [
        t'<circle cx="{scale_x(x)}" cy="{scale_y(y)}" r="3.5"/>'
        for x, y in zip(data.x, data.y, strict=True)
    ]
    # The table beside the plot has the full titles.
    x_title, y_title = (
        title if len(title) <= _MAX_TITLE_LENGTH else f"{title[: _MAX_TITLE_LENGTH - 1]}…"
        for title in (data.x_title, data.y_title)
    )
    return (
        t'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        t'aria-label="Scatterplot of {data.y_title} against {data.x_title}">'
        t'<path d="{"".join(grid)}" stroke="#d4d4d4"/>'
        t'<path d="M{left} {_TOP}V{_BOTTOM}H{_RIGHT}" stroke="black" fill="none"/>{points}'
        t'<g text-anchor="end">{y_labels}</g><g text-anchor="middle">{x_labels}'
        t'<text x="{(left + _RIGHT) / 2}" y="{_HEIGHT - 6}">{x_title}</text>'
        t'<text transform="translate(12 {(_TOP + _BOTTOM) / 2}) rotate(-90)">{y_title}</text>'
        t"</g></svg>"
    )

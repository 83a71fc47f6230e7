"""Panel sizes as CSS expressions, so that the page keeps all proportions at any width.

Every panel's size is a multiple of one unit. The stylesheet supplies `--slr-scale`,
`--slr-aside-width`, `--slr-canvas-height` and `--slr-maximum-unit`.
"""

from collections.abc import Sequence
from itertools import batched

from .frame import Frame
from .scene import Frames

# The widths, in em, from which the readout can stand beside the canvas.
WIDE_BREAKPOINTS = (46, 51, 56, 60, 66, 72, 80)
_EM_PIXELS = 14
_ASIDE_PIXELS = 250
_MINIMUM_UNIT = 165  # pixels; below this, panels wrap to another row
_COMPACT_UNIT = 130  # the same, for panels that have already wrapped once
_READOUT_UNIT = 180  # the minimum while the readout is beside the canvas
_WRAPPED_UNIT = 240  # the maximum once panels have wrapped
_TALL_WRAPPED_UNIT = 200  # the same, for three or more rows
_AVAILABLE_WIDTH = "100cqw - var(--slr-aside-width, 0px)"

type Rows = Sequence[Sequence[Frame]]


def compute_panel_sizes(frames: Frames, columns: int) -> dict[str, dict[str, str]]:
    """Return the CSS width and height of each plot area, with up to `columns` panels in a row."""
    unit = _build_unit(frames, columns)
    return {
        name: {
            "width": f"calc({_build_area_width(frame, unit)})",
            "height": f"calc({frame.height} * {unit})",
        }
        for name, frame in frames.items()
    }


def compute_canvas_width(frames: Frames, columns: int) -> str:
    """Return the CSS width of the widest row, at which rows of `columns` panels wrap."""
    unit = _build_unit(frames, columns)
    widths = dict.fromkeys(
        f"{_sum_widths(row):.4f} * {unit} + {_scale_pixels(_sum_x_margins(row) + 2)}"
        for row in _split_rigid_rows(frames, columns)
    )
    return f"max({', '.join(widths)})"


def choose_layout_class(frames: Frames, columns: int) -> str:
    """Return the CSS class that puts the readout beside the canvas wherever both fit."""
    required_pixels = measure_minimum_width(frames, columns, _READOUT_UNIT) + _ASIDE_PIXELS
    candidates = (it for it in WIDE_BREAKPOINTS if it * _EM_PIXELS >= required_pixels)
    return f"slr-wide-{next(candidates, WIDE_BREAKPOINTS[-1])}"


def measure_minimum_width(frames: Frames, columns: int, unit: float = _MINIMUM_UNIT) -> int:
    """Return the pixels that rows of `columns` panels need at `unit`."""
    return round(_measure_rows(_split_rigid_rows(frames, columns), unit))


def _build_unit(frames: Frames, columns: int) -> str:
    rows = _split_rigid_rows(frames, columns)
    all_rows = [*rows, *([it] for it in frames.values() if not any(it in row for row in rows))]
    margins = sum(max(map(_get_y_margins, row)) for row in all_rows)
    height = sum(max(frame.height for frame in row) for row in all_rows)
    height_limit = f"(var(--slr-canvas-height, 60vh) - {_scale_pixels(margins)}) / {height:.4f}"
    maximum = "var(--slr-scale, 1) * var(--slr-maximum-unit, 380px)"
    candidates = [
        f"min({_build_width_limit(rows)}, "
        f"clamp({_scale_pixels(_MINIMUM_UNIT)}, {height_limit}, {maximum}))"
    ]
    minimum_unit = _MINIMUM_UNIT
    for fewer_columns in range(len(rows[0]) - 1, 0, -1):
        # Very negative while `rows` fit at `minimum_unit`, and very positive otherwise.
        required_width = _scale_pixels(_measure_rows(rows, minimum_unit))
        switch = f"({required_width} - ({_AVAILABLE_WIDTH})) * 9999"
        rows = _split_rigid_rows(frames, fewer_columns)
        maximum_unit = _WRAPPED_UNIT if len(rows) < 3 else _TALL_WRAPPED_UNIT
        limits = _build_width_limit(rows), _scale_pixels(maximum_unit), switch
        candidates.append(f"min({', '.join(limits)})")
        minimum_unit = _COMPACT_UNIT
    return f"max({', '.join(candidates)})"


def _build_width_limit(rows: Rows) -> str:
    """Return the arguments of a CSS `min()` that is the largest unit at which each row fits."""
    limits = dict.fromkeys(
        f"({_AVAILABLE_WIDTH} - {_scale_pixels(_sum_x_margins(row) + 2)}) / {_sum_widths(row):.4f}"
        for row in rows
    )
    return ", ".join(limits)


def _build_area_width(frame: Frame, unit: str) -> str:
    width = f"{frame.width} * {unit}"
    margins = _scale_pixels(_sum_x_margins([frame]) + 2)
    return f"min({width}, {_AVAILABLE_WIDTH} - {margins})" if frame.elastic else width


def _split_rigid_rows(frames: Frames, columns: int) -> Rows:
    panels = [frame for frame in frames.values() if not frame.elastic] or frames.values()
    return split_rows(list(panels), columns)


def split_rows[T](panels: Sequence[T], columns: int) -> list[Sequence[T]]:
    return list(batched(panels, columns, strict=False))


def _measure_rows(rows: Rows, unit: float) -> float:
    """Return the width in pixels of the widest row."""
    return max(_sum_widths(row) * unit + _sum_x_margins(row) for row in rows)


def _sum_widths(row: Sequence[Frame]) -> float:
    return sum(frame.width for frame in row)


def _sum_x_margins(row: Sequence[Frame]) -> float:
    return sum(frame.margins["left"] + frame.margins["right"] for frame in row)


def _get_y_margins(frame: Frame) -> float:
    return frame.margins["top"] + frame.margins["bottom"]


def _scale_pixels(pixels: float) -> str:
    return f"var(--slr-scale, 1) * {pixels:.0f}px"

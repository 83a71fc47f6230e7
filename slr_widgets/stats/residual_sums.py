"""The sums of the signed, absolute and squared residuals of any line."""

import math
from dataclasses import dataclass

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.roundoff import is_roundoff, remove_roundoff

from .line import Line


def compute_root_sse(line: Line, data: Dataset) -> float:
    """Return √SSE of `line` on `data`, without overflow."""
    scale = _get_y_magnitude(data) or 1.0
    return math.sqrt(line.ss_residual(data, scale=scale)) * scale


@dataclass(frozen=True)
class ResidualSums:
    """The sums of a line's residuals, of their absolute values and of their squares."""

    signed: float
    absolute: float
    squared: float

    @classmethod
    def from_line(cls, line: Line, data: Dataset) -> ResidualSums:
        scale = data.n * _get_y_magnitude(data)
        signed, absolute = line.residual_sum(data), line.absolute_sum(data)
        if is_roundoff(absolute, scale):
            return cls(0.0, 0.0, 0.0)
        scale += data.n * abs(line.slope) * max(map(abs, data.x_extent))
        return cls(remove_roundoff(signed, scale + absolute), absolute, line.ss_residual(data))


def _get_y_magnitude(data: Dataset) -> float:
    return max(map(abs, data.y_extent)) if data.n else 0.0

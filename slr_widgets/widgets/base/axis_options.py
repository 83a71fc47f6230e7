"""The `x_range`, `y_range` and `step` keywords, and the frames that honour them."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

from slr_widgets.canvas.frame import Axis, Frame
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.state.state import State

_UNDATED_DATA = Dataset([], [])


@dataclass(frozen=True)
class AxisOptions:
    """Fixed limits and snapping steps for the axes of the data. None means automatic."""

    x_range: tuple[float, float] | None
    y_range: tuple[float, float] | None
    x_step: float | None
    y_step: float | None

    @classmethod
    def from_keywords(cls, data: Dataset, x_range: Any, y_range: Any, step: Any) -> Self:
        steps = tuple(step) if isinstance(step, tuple | list) else (step, step)
        if len(steps) != 2 or not all(each is None or _is_positive(each) for each in steps):
            raise DataError(
                f"step must be a number above 0, or one each for x and y, not {step!r}."
            )
        x_step, y_step = (None if each is None else float(each) for each in steps)
        return cls(
            _validate_range("x_range", x_range, data),
            _validate_range("y_range", y_range, _UNDATED_DATA),
            x_step,
            y_step,
        )

    def build_frame(self, state: State, *, pad: float, also_x: Any, also_y: Any) -> Frame:
        """Return a frame that contains the current data and the values `also_x` and `also_y`."""
        data = state.data
        extent_data = data if data.n else state.initial.data
        x_extent, y_extent = extent_data.x_extent, extent_data.y_extent
        x = Axis(*self.x_range) if self.x_range else Axis.from_values(x_extent, also_x, pad=pad)
        y = Axis(*self.y_range) if self.y_range else Axis.from_values(y_extent, also_y, pad=pad)
        return Frame(
            x.replace(
                title=data.x_title,
                step=self.x_step,
                date_origin=data.x_origin,
                levels=data.x_levels,
            ),
            y.replace(title=data.y_title, step=self.y_step),
            adds_points=True,
        )


def _is_positive(value: Any) -> bool:
    return isinstance(value, Real) and 0 < float(value) < math.inf


def _validate_range(keyword: str, limits: Any, data: Dataset) -> tuple[float, float] | None:
    if limits is None:
        return None
    error = DataError(f"{keyword} must be (low, high) with low below high, not {limits!r}.")
    try:
        low, high = (data.to_x_number(limit) for limit in limits)
    except TypeError, ValueError:
        raise error from None
    if not _is_positive(high - low):
        raise error
    return low, high

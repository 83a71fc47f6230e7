"""An axis of transformed values, on which dragged values snap to round numbers in data units."""

from dataclasses import dataclass
from math import copysign

from slr_widgets.stats.transforms import IDENTITY, Transform

from .frame import Axis
from .ticks import choose_round_step, multiply_step


@dataclass(frozen=True)
class TransformedAxis(Axis):
    transform: Transform = IDENTITY
    data_step: float | None = None  # the snapping step in data units, uneven along this axis

    def to_data_units(self, value: float) -> float:
        # The round trip changes the last digits: exp(ln 5) is 4.999999999999999.
        return float(f"{self.transform.invert(value):.14g}")

    def snap_value(self, value: float) -> float:
        # A reciprocal has no inverse at 0.
        lowest = self.low if self.transform.is_increasing else max(self.low, self.snap_step)
        value = min(max(value, lowest + self.snap_step), self.high - self.snap_step)
        data_value = self.to_data_units(value)
        pixel_size = abs(float(self.transform.invert(value + self.snap_step)) - data_value)
        if step := self.data_step:
            low, high = sorted(map(self.to_data_units, (lowest, self.high)))
            data_value = Axis(low, high, step=step).snap_value(data_value)
            data_value = data_value if data_value >= self.transform.minimum else step
        elif pixel_size > 0:
            step = choose_round_step(pixel_size)
            data_value = multiply_step(round(data_value / step), step)
        return float(self.transform(max(data_value, self.transform.minimum)))

    def offset_value(self, value: float, distance: float) -> float:
        change = self.to_data_units(value + distance) - self.to_data_units(value)
        is_unmoved = abs(change) < (self.data_step or 0) / 2
        return value if is_unmoved else super().offset_value(value, distance)

    def get_key_distance(self, value: float, step_count: int) -> float:
        if not (self.data_step and step_count):
            return super().get_key_distance(value, step_count)
        target = max(
            self.to_data_units(value) + step_count * self.data_step, self.transform.minimum
        )
        return copysign(max(abs(float(self.transform(target)) - value), self.snap_step), step_count)

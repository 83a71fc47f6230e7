"""Round numbers: tick positions, tick labels, and the steps that a drag snaps to."""

import math
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise

import numpy as np

Ticks = list[tuple[float, str]]

_DATE_STEPS = (  # NumPy's unit, the count of that unit, and the length in days
    *[("s", count, count / 86_400) for count in (1, 5, 15, 30)],
    *[("m", count, count / 1_440) for count in (1, 5, 15, 30)],
    *[("h", count, count / 24) for count in (1, 3, 6, 12)],
    *[("D", count, count) for count in (1, 2, 7, 14)],
    *[("M", count, count * 30.4) for count in (1, 2, 3, 6)],
    *[("Y", count, count * 365.2) for count in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000)],
)
_DIGIT_WIDTH = 7.5  # pixels


def choose_round_step(maximum: float) -> float:
    """Return the largest of 1, 2 or 5 times a power of ten that does not exceed `maximum`."""
    exponent = math.floor(math.log10(maximum))
    steps = (float(f"{digit}e{exponent}") for digit in (5, 2, 1))
    return next((step for step in steps if step <= maximum), float(f"5e{exponent - 1}"))


def multiply_step(count: int, step: float) -> float:
    """Return `count * step` in decimal arithmetic, so that three steps of 0.1 are 0.3."""
    return float(count * Decimal(repr(step)))


def estimate_label_width(ticks: Ticks) -> int:
    """Return the width in pixels of the longest label."""
    return math.ceil(_DIGIT_WIDTH * max((len(label) for _, label in ticks), default=0))


@lru_cache(maxsize=256)
def choose_ticks(
    low: float,
    high: float,
    pixels: float,
    date_origin: np.datetime64 | None,
    *,
    is_horizontal: bool,
) -> Ticks:
    """Return the densest round ticks whose labels do not overlap on an axis `pixels` long.

    One tick gives no scale, so if no step fits two, they are the outer ticks of a finer step.
    """
    if date_origin is None:
        candidates = _generate_number_ticks(low, high)
    else:
        candidates = _generate_date_ticks(low, high, date_origin)
    finer: Ticks = []
    for ticks in candidates:
        if len(ticks) < 2:
            return [finer[0], finer[-1]] if finer else ticks
        spacing = min(second - first for (first, _), (second, _) in pairwise(ticks))
        required = max(estimate_label_width(ticks) + 10, 34) if is_horizontal else 26
        if spacing / (high - low) * pixels >= required:
            return ticks
        finer = ticks
    return finer


def _generate_number_ticks(low: float, high: float) -> Iterator[Ticks]:
    step = choose_round_step((high - low) / 10)
    while True:
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        yield [(multiply_step(count, step), _format_tick(count, step)) for count in counts]
        step = choose_round_step(step * 2.6)


def _format_tick(count: int, step: float) -> str:
    value = count * Decimal(repr(step)).normalize()
    if 1e-5 <= step < 1e9:
        text = f"{value:,f}" if step >= 2_000 else f"{value:f}"  # no comma in a year
    else:
        text = f"{value.normalize():e}".replace("e+", "e") if count else "0"
    return text.replace("-", "−")


def _generate_date_ticks(low: float, high: float, date_origin: np.datetime64) -> Iterator[Ticks]:
    origin = date_origin.astype("datetime64[s]")
    limits = origin + np.array([low * 86_400, high * 86_400]).astype("timedelta64[s]")
    for unit, count, days in _DATE_STEPS:
        if (high - low) / days > 30:
            continue
        first, last = limits.astype(f"datetime64[{unit}]").astype(np.int64)
        first -= (first + (1970 if unit == "Y" else 0)) % count
        dates = np.arange(first, last + 1, count, dtype=np.int64).astype(f"datetime64[{unit}]")
        values = (dates.astype("datetime64[s]") - origin) / np.timedelta64(1, "D")
        texts = [str(date.astype("datetime64[m]") if unit == "h" else date) for date in dates]
        labels = [text[5:].replace("T", " ") if "T" in text else text for text in texts]
        pairs = zip(values.tolist(), labels, strict=True)
        yield [(value, label) for value, label in pairs if low <= value <= high]

"""The sentences that say what x and y are, and what the line means in their units."""

from fractions import Fraction

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import format_count

from .notation import TEXT
from .numerals import to_decimal_numeral


def describe_data(data: Dataset) -> str:
    titles = {"x": data.x_title, "y": data.y_title}
    named = " and ".join(f"{axis} is {title}" for axis, title in titles.items() if axis != title)
    opening = f"There are {format_count(data.n, 'point')}" + (f", where {named}." if named else ".")
    return " ".join([opening, *data.remarks])


def interpret_line(data: Dataset, slope: Fraction, intercept: Fraction) -> str:
    """The slope and intercept in words, with a warning where x = 0 is outside the data."""
    if data.x_levels:
        first, second = data.x_levels
        per_unit = f"Going from {first} (x = 0) to {second} (x = 1)"
        at_zero = f"For {first}"
    elif data.x_origin is not None:
        per_unit, at_zero = "With each day that passes", f"At day 0 ({data.format_x(0)})"
    else:
        per_unit = f"For each increase of {_append_unit('1', data.x_unit)} in {data.x_label}"
        at_zero = f"Where {data.x_label} is {_append_unit('0', data.x_unit)}"
    change = f"{'rises' if slope > 0 else 'falls'} by {_format_amount(abs(slope), data.y_unit)}"
    text = (
        f"{per_unit}, the prediction for {data.y_label} {change if slope else 'stays the same'}. "
        f"{at_zero}, the prediction is {_format_amount(intercept, data.y_unit)}."
    )
    low, high = data.x_extent
    if low <= 0 <= high:
        return text
    return (
        f"{text} But x = 0 is outside the data, which runs from {data.format_x(low)} to "
        f"{data.format_x(high)}, so the intercept may mean nothing by itself."
    )


def _format_amount(value: Fraction, unit: str) -> str:
    numeral = to_decimal_numeral(value, digits=6 if abs(value) >= 1000 else 4)
    return ("about " if numeral.is_rounded else "") + _append_unit(
        TEXT.format_numeral(numeral), unit
    )


def _append_unit(number: str, unit: str) -> str:
    return f"{number} {unit}".strip()

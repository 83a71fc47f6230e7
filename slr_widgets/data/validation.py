"""Validation of scalar arguments."""

from collections.abc import Collection
from math import isfinite
from numbers import Integral
from typing import Any, cast

from slr_widgets.errors import DataError


def validate_integer(value: object, name: str, minimum: int, maximum: int) -> int:
    """Return `value` as an int. Raise DataError unless it is integral and within the bounds."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not minimum <= int(value) <= maximum
    ):
        raise DataError(
            f"{name} must be a whole number from {minimum:,} to {maximum:,}, not {value!r}."
        )
    return int(value)


def validate_finite_number(value: Any, name: str) -> float:
    """Return `value` as a float. Raise DataError unless it is a finite number."""
    try:
        if not isinstance(value, bool) and isfinite(value):
            return float(value) + 0.0  # adding 0 turns −0 into 0
    except TypeError, OverflowError:
        pass
    raise DataError(f"{name} must be a finite number, not {value!r}.")


def validate_choice[T](value: Any, name: str, choices: Collection[T]) -> T:
    """Return `value`. Raise DataError unless it is one of `choices`, which are strings or None."""
    if (value is None or isinstance(value, str)) and value in choices:
        return cast("T", value)
    *others, last = map(repr, choices)
    raise DataError(f"{name} must be {', '.join(others)} or {last}, not {value!r}.")

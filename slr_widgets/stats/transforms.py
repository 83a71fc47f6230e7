"""Transforms of x or y, and their application to a Dataset."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slr_widgets.data.arrays import MAX_MAGNITUDE
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_choice
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count

from .equation import format_predictor_name

_SMALLEST_POSITIVE = float(np.finfo(float).smallest_subnormal)


@dataclass(frozen=True)
class Transform:
    """A function that is monotonic from `minimum` upwards, and its inverse there.

    x may be any value at which the function is defined. y must also be at least `minimum`, since
    predictions are inverted.
    """

    description: str
    template: str
    inverse_template: str
    minimum: float
    _function: Callable[[Any], Any]
    _inverse: Callable[[Any], Any]
    is_increasing: bool = True

    def __call__(self, values: Any) -> Any:
        """Return the transformed `values`, with NaN where the result is undefined or overflows."""
        if self is IDENTITY:
            return values
        with np.errstate(all="ignore"):
            result = self._function(values)
        return np.where(np.abs(result) <= MAX_MAGNITUDE, result, np.nan)[()]

    def invert(self, values: Any) -> Any:
        """Return `values` in the original units. One out of range maps to the nearest limit."""
        with np.errstate(over="ignore", divide="ignore"):
            return self._inverse(values)

    def format_label(self, label: str) -> str:
        """Return the label of the transformed variable, such as "ln(speed)" or "x²"."""
        needs_brackets = "({})" not in self.template and not re.fullmatch(r"\w+|\([^()]*\)", label)
        return self.template.format(
            f"({label})" if needs_brackets and self is not IDENTITY else label
        )


IDENTITY = Transform("identity", "{}", "{}", -np.inf, lambda v: v, lambda v: v)
TRANSFORMS = {
    None: IDENTITY,
    "log": Transform("natural log", "ln({})", "exp({})", _SMALLEST_POSITIVE, np.log, np.exp),
    "log10": Transform(
        "log to base 10",
        "log₁₀({})",
        "10^({})",
        _SMALLEST_POSITIVE,
        np.log10,
        lambda v: np.power(10.0, v),
    ),
    "sqrt": Transform("square root", "√({})", "({})²", 0, np.sqrt, lambda v: np.maximum(v, 0) ** 2),
    "reciprocal": Transform(
        "reciprocal",
        "1/{}",
        "1/({})",
        1 / MAX_MAGNITUDE,
        lambda v: np.divide(1.0, v),
        lambda v: 1 / (np.maximum(v, 0) + 0.0),
        is_increasing=False,
    ),
    "square": Transform(
        "square", "{}²", "√({})", 0, np.square, lambda v: np.sqrt(np.maximum(v, 0))
    ),
}


def validate_transform(parameter_name: str, name: Any) -> str | None:
    """Return `name`. Raise DataError unless it is a key of TRANSFORMS."""
    return validate_choice(name, parameter_name, [*filter(None, TRANSFORMS), None])


def find_invalid_values(
    values: Any, transform: Transform, *, is_response: bool
) -> NDArray[np.bool_]:
    """Return a mask of the `values` of x, or of y if `is_response`, that `transform` rejects."""
    is_invalid = np.isnan(transform(values)) & ~np.isnan(values)
    return is_invalid | (values < transform.minimum) if is_response else is_invalid


def explain_invalid_values(
    values: Any, transform: Transform, label: str, *, is_response: bool
) -> str:
    """Return why `transform` rejects some of the `values` of the variable `label`, or ""."""
    invalid = np.extract(find_invalid_values(values, transform, is_response=is_response), values)
    if len(invalid) == 0:
        return ""
    count = f"{format_count(len(invalid), 'value')} {'is' if len(invalid) == 1 else 'are'}"
    if invalid.max() >= transform.minimum:
        reason = f"{count} too large. Use larger units"
    elif not (transform.is_increasing or is_response):
        reason = f"it needs values other than 0, and {count} 0"
    elif transform.minimum:
        reason = f"it needs values above 0, and {count} 0 or less"
    else:
        reason = f"it needs values of 0 or more, and {count} negative"
    return f"Cannot take the {transform.description} of {label}: {reason}."


def transform_dataset(data: Dataset, x_transform: Transform, y_transform: Transform) -> Dataset:
    """Return `data` with transformed values and labels. Raise DataError if a value is invalid."""
    x_name = format_x_name(data)
    reasons = (
        explain_invalid_values(data.x, x_transform, x_name, is_response=False),
        explain_invalid_values(data.y, y_transform, data.y_label, is_response=True),
    )
    if any(reasons):
        raise DataError(" ".join([*filter(None, reasons), "Change the data, or the transform."]))
    changes: dict[str, Any] = {}
    if x_transform is not IDENTITY:
        x, x_label = x_transform(data.x), x_transform.format_label(x_name)
        changes.update(x=x, x_label=x_label, x_unit="", x_origin=None, x_levels=None)
    if y_transform is not IDENTITY:
        y, y_label = y_transform(data.y), y_transform.format_label(data.y_label)
        changes.update(y=y, y_label=y_label, y_unit="")
    return data.replace(**changes) if changes else data


def format_x_name(data: Dataset) -> str:
    """Return what the stored x measures, such as "speed" or "days since 1958-03-29"."""
    name = format_predictor_name(data)
    return name if name == data.x_label else name[1:-1]

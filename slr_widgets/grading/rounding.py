"""The errors that a calculation gains from keeping three significant digits."""

from typing import Any

import numpy as np


def get_digit_unit(value: Any, digits: int = 3) -> Any:
    """Return the place value of significant digit number `digits` of `value`; 0 for 0."""
    return 10.0 ** (np.floor(np.log10(np.abs(value)) + 1e-13) - digits + 1)


def round_significant(value: Any) -> Any:
    unit = get_digit_unit(value)
    return np.where(unit > 0, np.rint(value / unit) * unit, value)


def get_rounding_error(value: Any) -> Any:
    """Return how far `value` moves if it is kept to three digits. More digits move it no more."""
    return np.abs(round_significant(value) - value)


def get_relative_error(*factors: Any) -> Any:
    """Return the relative error of a product or quotient of rounded `factors`, to first order."""
    return sum(np.fmax(get_rounding_error(factor) / np.abs(factor), 0) for factor in factors)


def add_final_rounding(value: Any, error: Any) -> Any:
    """Return the error bound of a result within `error` of `value`, once it is itself rounded."""
    low, high = (np.abs(round_significant(value + side * error) - value) for side in (-1, 1))
    return np.fmax(np.fmax(low, high), error + get_digit_unit(value, 4) / 2)

"""Recovering the exact numbers that a user entered from the float64 values of a Dataset."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.errors import DataError

from .exact import Column

# Exact values grow with the ratio of a column's largest value to its resolution.
MAX_DIGITS_PER_COLUMN = 5_000_000
_MAX_TYPED_DIGITS = 12
# Only about one float in 10,000 equals a fraction this simple by coincidence.
_MAX_NUMERATOR_TIMES_DENOMINATOR = 10**12
_MAX_COMMON_DENOMINATOR = 10**100


def recover_column(values: FloatArray) -> Column:
    """Return the exact numbers that were rounded to `values`, so that 0.1 is 1/10.

    Each is its shortest decimal. A decimal of more than 12 digits suggests a conversion, so its
    column is read as float32, or else as simple fractions, if that accounts for every value.
    """
    decimals = [Decimal(repr(value)).normalize() for value in values.tolist()]
    is_long = np.array([len(each.as_tuple().digits) > _MAX_TYPED_DIGITS for each in decimals])
    if is_long.any():
        if _is_widened_float32(values, is_long):
            decimals = [Decimal(str(value)) for value in values.astype(np.float32)]
        elif fractions := _find_simple_fractions(decimals, is_long):
            return _create_column(fractions)
    return _create_column(decimals)


def _is_widened_float32(values: FloatArray, is_long: np.ndarray) -> bool:
    with np.errstate(over="ignore"):
        is_representable = np.array_equal(values.astype(np.float32), values)
    # A value such as 2⁻²⁰ is representable too, but it was not rounded: its significand is short.
    significands, _ = np.frexp(values[is_long])
    return is_representable and bool((significands * 2**16 % 1).any())


def _find_simple_fractions(decimals: list[Decimal], is_long: np.ndarray) -> list[Fraction] | None:
    """Replace each long decimal by a simple fraction with the same float, or return None."""
    fractions, common_denominator = [], 1
    for decimal, needs_replacement in zip(decimals, is_long, strict=True):
        fraction = Fraction(decimal)
        if needs_replacement:
            max_denominator = math.isqrt(_MAX_NUMERATOR_TIMES_DENOMINATOR // abs(fraction))
            fraction = fraction.limit_denominator(max(max_denominator, 1))
            common_denominator = math.lcm(common_denominator, fraction.denominator)
            if float(fraction) != float(decimal) or common_denominator > _MAX_COMMON_DENOMINATOR:
                return None
        fractions.append(fraction)
    return fractions


def _create_column(values: Iterable[Decimal | Fraction]) -> Column:
    ratios = [value.as_integer_ratio() for value in values]
    numerators, denominators = zip(*ratios, strict=True)
    unit = Fraction(math.gcd(*numerators) or 1, math.lcm(*set(denominators)))
    multiples = [p // unit.numerator * (unit.denominator // q) for p, q in ratios]
    digit_count = math.ceil(max(map(int.bit_length, multiples)) * math.log10(2))
    if digit_count * len(multiples) > MAX_DIGITS_PER_COLUMN:
        raise DataError(
            f"Exact arithmetic on these {len(multiples):,} points needs numbers of {digit_count} "
            "digits. Round the data, or use least_squares."
        )
    return Column(np.array(multiples, dtype=object), unit)

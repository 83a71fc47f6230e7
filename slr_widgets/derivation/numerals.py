"""Display forms of exact numbers: an exact decimal, else a short fraction, else rounded."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from .exact import Column, Value, to_fraction

DIGITS = 7
_MAX_EXACT_DIGITS = 12
_MAX_INTEGER_DIGITS = 21
_CELL_DIGITS = 5
_MAX_FRACTION_ROWS = 10


@dataclass(frozen=True)
class Numeral:
    """A number as displayed. If `is_rounded`, `value` is the rounded value."""

    value: Fraction
    digits: str
    denominator: str = ""
    power_of_ten: int = 0
    is_rounded: bool = False


@dataclass(frozen=True)
class Cell:
    """A table entry. A fraction is followed by its `decimal`, for comparison with a calculator."""

    numeral: Numeral
    decimal: Numeral | None = None


def to_numeral(value: Value, digits: int = DIGITS) -> Numeral:
    """Return a short fraction if the decimal would be rounded, and otherwise the decimal."""
    result = to_decimal_numeral(value, digits)
    if result.is_rounded and isinstance(value, Fraction) and _is_short_fraction(value):
        return _to_fraction_numeral(value)
    return result


def to_decimal_numeral(value: Value, digits: int = DIGITS) -> Numeral:
    """Return the exact decimal if it is short, and otherwise `digits` significant digits."""
    if not isinstance(value, Fraction):
        return _create_numeral(_round_to_digits(to_fraction(value), digits), is_rounded=True)
    is_integer = value.denominator == 1 and abs(value) < 10**_MAX_INTEGER_DIGITS
    max_digits = _MAX_INTEGER_DIGITS if is_integer else _MAX_EXACT_DIGITS
    context = Context(prec=max(digits, max_digits))
    unrounded = _round_to_digits(value, context.prec).normalize(context)
    if unrounded == value:
        return _create_numeral(unrounded, is_rounded=False)
    integer_digits = unrounded.adjusted() + 1
    if integer_digits <= _MAX_EXACT_DIGITS:
        digits = max(digits, integer_digits)
    return _create_numeral(_round_to_digits(value, digits), is_rounded=True)


def prefers_fractions(column: Column) -> bool:
    """Whether `column` is short, and its values are short fractions that decimals would round."""
    return (
        _count_exact_decimal_places(column) is None
        and len(column) <= _MAX_FRACTION_ROWS
        and _is_fraction_denominator(column.denominator)
        and max(map(abs, column.extremes)) * column.denominator < 10_000
    )


def create_cell_formatter(column: Column) -> Callable[[Fraction], Cell]:
    """Return a formatter for the values of `column` that aligns their decimal points."""
    if prefers_fractions(column):
        return _format_fraction_cell
    decimal_places = _count_exact_decimal_places(column)
    if decimal_places is None:
        low, high = column.extremes
        largest = max(-low, high)
        # Digits are counted from the range, so that values far from zero stay distinct.
        decimal_places = _CELL_DIGITS - 1 - _round_to_digits(high - low or largest, 1).adjusted()
        if largest < 10**_MAX_EXACT_DIGITS:
            decimal_places = max(decimal_places, 2 if largest < 10**6 else 0)
    return lambda value: Cell(_round_to_places(value, decimal_places))


def _format_fraction_cell(value: Fraction) -> Cell:
    decimal = _round_to_places(value, 3) if value.denominator > 1 else None
    return Cell(_to_fraction_numeral(value), decimal)


def _count_exact_decimal_places(column: Column) -> int | None:
    """Return the decimal places that show all of `column` exactly, or None if it takes too many."""
    count = next((k for k in range(7) if 10**k % column.denominator == 0), None)
    if count is None or max(map(abs, column.extremes)) * 10**count >= 10**_MAX_EXACT_DIGITS:
        return None
    return count


def _round_to_places(value: Fraction, decimal_places: int) -> Numeral:
    """Round `value` to `decimal_places`, keeping at least two significant digits."""
    digits = _round_to_digits(value, _MAX_INTEGER_DIGITS).adjusted() + 1 + decimal_places
    precision = max(digits, 2)
    result = _round_to_digits(value, precision)
    if not value or (digits < 2 and result == value) or abs(decimal_places) > 9:
        result = result.normalize(Context(prec=precision))
    else:
        quantum = Decimal(1).scaleb(digits - precision - decimal_places)
        result = result.quantize(quantum, context=Context(prec=precision + 1))
    return _create_numeral(result, is_rounded=result != value)


def _is_short_fraction(value: Fraction) -> bool:
    return abs(value.numerator) < 1_000_000 and _is_fraction_denominator(value.denominator)


def _is_fraction_denominator(denominator: int) -> bool:
    # A multiple of 25 comes from decimal data, where 0.4427 is clearer than 166/375.
    return 1 < denominator < 10_000 and denominator % 25 != 0


def _round_to_digits(value: Fraction, digits: int) -> Decimal:
    return Context(prec=digits, rounding=ROUND_HALF_UP).divide(value.numerator, value.denominator)


def _to_fraction_numeral(value: Fraction) -> Numeral:
    denominator = str(value.denominator) if value.denominator > 1 else ""
    return Numeral(value, str(abs(value.numerator)), denominator)


def _create_numeral(value: Decimal, *, is_rounded: bool) -> Numeral:
    magnitude, power = value.copy_abs(), value.adjusted()
    # Trailing zeros of a large rounded number would be read as significant.
    has_padding_zeros = is_rounded and int(value.as_tuple().exponent) > 0 and power >= 9
    if value and (has_padding_zeros or not -7 < power < _MAX_INTEGER_DIGITS):
        return Numeral(Fraction(value), f"{magnitude:e}".partition("e")[0], "", power, is_rounded)
    return Numeral(Fraction(value), f"{magnitude:f}", is_rounded=is_rounded)

"""Parsers for typed numbers, intervals and inequalities. The text is matched, never evaluated."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from math import isnan
from numbers import Real
from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from .units import is_same_unit

MAX_CHARACTERS = 100
MAX_EXPONENT = 300

_ASCII_EQUIVALENTS = str.maketrans("−–—‐‑⁄∕÷’≤≥", "-----///'<>")
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LABEL = r"(?:(?:[^\W\d][\w^* -]*)?[=≈~]|about|approximately)?\ ?"  # "b =" or "about"
_DIGITS = r"[.,]?[0-9](?:[0-9.,']|\ (?=[0-9]))*"
_EXPONENT = r"(?:\^|\*\*)\ ?[({]?"
_NUMBER = re.compile(
    rf"""
    {_LABEL}(?P<open>\()?\ ?
    (?P<currency>[$€£¥]?)\ ?(?P<sign>[-+]|minus|negative)?\ ?(?P<signed_currency>[$€£¥]?)\ ?
    (?:
        (?P<zero>zero|none|nil)\b
      | (?P<whole>[0-9]+)\ (?P<part>[0-9]{{1,2}})/(?P<parts>[0-9]+)  # 1 3/7
      | 10\ ?{_EXPONENT}(?P<bare_exponent>-[0-9]+)[)}}]?
      | (?P<mantissa>{_DIGITS})
        (?:
            \ ?/\ ?(?P<denominator_sign>-?)(?P<denominator>{_DIGITS})
          | (?:\ ?e|\ ?[x×*·⋅]\ ?10\ ?{_EXPONENT})(?P<exponent>[-+]?[0-9]+)[)}}]?
        )?
    )
    (?(open)\ ?\))
    \ ?(?P<unit>(?:[^\W\d]|[%°$€£¥/])(?:[^\W\d]|[%°$€£¥/.·\ ]|\^-?[123]|(?<=per\ )\$?[0-9]+)*)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:([., '])[0-9]{3}(?:\1[0-9]{3})*|(?:,[0-9]{2})+,[0-9]{3})")
_BRACKETED = re.compile(r"[(\[](?P<items>.*)[)\]] ?(?P<unit>[^\d()\[\]]*)")
_PLUS_MINUS = r"±|\+ ?/? ?-"
# By precedence: a comma or a hyphen separates two numbers only if nothing clearer does.
_INTERVAL_SEPARATORS = (_PLUS_MINUS, r";| to | and |<=? ?[^\W\d][\w ]*<=?", r", ", r",|(?<=\w) ?-")
_INEQUALITY = re.compile(
    r"(?:(?P<first>[^<>]+?) ?<=? ?(?=p))?(?:p(?:[-_ ]?value)?(?: is)? ?)?"
    r"(?:(?P<below><=?|less than|below|under)|>=?|greater than|more than|above) ?(?P<last>[^<>]+)",
    re.IGNORECASE,
)
_NUMBER_EXAMPLES = "Type one number, such as 0.43, 3/7 or 1.2e-3."
INTERVAL_EXAMPLES = "An interval is two numbers, such as (1.5, 2.5), 1.5 to 2.5 or 2 ± 0.5."


@dataclass(frozen=True)
class Quantity:
    """A typed number. `decimal_exponent` is that of the last decimal typed (−2 for "4.00")."""

    value: Fraction
    unit: str = ""
    decimal_exponent: int | None = None

    def remove_unit(self, units: Sequence[str] = (), *, is_fraction: bool = False) -> Quantity:
        """Return the bare number. Raise DataError unless `unit` is empty or one of `units`.

        If `is_fraction`, a percentage is also valid, and is divided by 100.
        """
        if not self.unit or any(is_same_unit(self.unit, unit) for unit in units):
            return replace(self, unit="")
        if is_fraction and is_same_unit(self.unit, "%"):
            exponent = None if self.decimal_exponent is None else self.decimal_exponent - 2
            return Quantity(self.value / 100, "", exponent)
        in_unit = f", in {units[0]}" if units and units[0] else ""
        raise DataError(f"“{self.unit}” is not understood here. Give the number alone{in_unit}.")

    def get_last_digit_unit(self, expected: float) -> float:
        """Return the place value of the last significant digit.

        Trailing decimal zeros are significant. The exception is a lone ".0" that does not match
        `expected`, since "73.0" is how Python prints 72.9 rounded to a whole number.
        """
        value = float(self.value)
        exponent = self.decimal_exponent
        if exponent is None or (exponent == -1 and abs(value - expected) > 0.05):
            exponent = int(Decimal(f"{value:.15g}").normalize().as_tuple().exponent)
        return 10.0**exponent


def parse_number(text: str, *, unit: str = "", percent_is_unit: bool = False) -> Fraction:
    """Parse one number, such as ``3/7``, ``0,43``, ``88%``, ``−1 385,32`` or ``1e-3``.

    `unit` may follow the number, and no other word may. With `percent_is_unit`, ``88%`` is 88
    and not 0.88. Raise DataError, with a message for the typist, for anything else.
    """
    units = (unit, "%") if percent_is_unit else (unit,)
    return parse_quantity(text).remove_unit(units, is_fraction=True).value


def parse_quantity(text: str, magnitude: float = 0.0) -> Quantity:
    """Parse a number and the unit after it. Raise DataError unless `text` has one reading.

    ``2,800`` is 2800 or 2.8, whichever has the same order of magnitude as `magnitude`.
    """
    if len(text) > MAX_CHARACTERS:
        raise DataError(f"That is too long to be a number. {_NUMBER_EXAMPLES}")
    match = _NUMBER.fullmatch(_normalize_text(text))
    if match is None:
        raise DataError(f"That does not read as a number. {_NUMBER_EXAMPLES} Do any sums first.")
    value, decimal_exponent = _parse_absolute_value(match, abs(magnitude))
    unit = f"{match['currency']}{match['signed_currency']} {match['unit'] or ''}".strip()
    return Quantity(value if match["sign"] in (None, "+") else -value, unit, decimal_exponent)


def to_quantity(value: Any, magnitude: float = 0.0) -> Quantity | None:
    """Convert text or a finite number; None for "undefined" or NaN. Raise DataError otherwise."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, Quantity):
        return value
    if isinstance(value, str):
        is_undefined = value.strip().lower() in ("undefined", "nan")
        return None if is_undefined else parse_quantity(value, magnitude)
    if isinstance(value, tuple) and len(value) == 2:
        raise DataError("That is two numbers. In Python, write 0.43 or 1385, with no comma.")
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise DataError(f"The answer should be one number, not {type(value).__name__}.")
    try:
        # Through its text, a float32 keeps the digits that were typed.
        number = float(str(value)) if isinstance(value, np.floating) else float(value)
        return None if isnan(number) else Quantity(Fraction(number))
    except OverflowError, ValueError:
        raise DataError("That number is too large. Was something divided by zero?") from None


def parse_interval(text: str, magnitudes: Sequence[float] = (0, 0)) -> tuple[list[Quantity], bool]:
    """Parse an interval. Return its two numbers, and whether they are a center and a margin.

    `magnitudes` are the expected ends, as for `parse_quantity`.
    """
    if len(text) > 2 * MAX_CHARACTERS:
        raise DataError(f"That is too long. {INTERVAL_EXAMPLES}")
    text = re.sub(f"(?i)^{_LABEL}(?:between |from )?", "", _normalize_text(text))
    low, high = magnitudes
    for separator in _INTERVAL_SEPARATORS:
        has_margin = separator == _PLUS_MINUS
        expected = ((low + high) / 2, (high - low) / 2) if has_margin else (low, high)
        readings = []
        for items in (text, _strip_brackets(text)):
            for match in re.finditer(separator, items, re.IGNORECASE):
                with suppress(DataError):
                    parts = items[: match.start()], items[match.end() :]
                    readings.append(tuple(map(parse_quantity, parts, expected, strict=True)))
        if len(set(readings)) == 1:
            first, second = readings[0]
            # In "10 to 20%", the unit applies to both numbers.
            return [replace(first, unit=first.unit or second.unit), second], has_margin
    raise DataError(INTERVAL_EXAMPLES)


def split_list(text: str) -> list[str]:
    """Split a typed list of numbers at semicolons, or else at a comma followed by a space."""
    items = _strip_brackets(text.strip())
    return items.split(";") if ";" in items else re.split(r",\s", items)


def parse_p_value_bounds(text: str) -> tuple[float, float] | None:
    """Parse ``p < 0.001``, ``> 0.1`` or ``0.01 < p < 0.02`` as (low, high); None for other text."""
    match = len(text) <= MAX_CHARACTERS and _INEQUALITY.fullmatch(_normalize_text(text))
    if not match or (match["first"] and not match["below"]):
        return None
    first, last = (float(parse_number(bound)) for bound in (match["first"] or "0", match["last"]))
    return (first, last) if match["below"] else (last, 1.0)


def _strip_brackets(text: str) -> str:
    match = _BRACKETED.fullmatch(text)
    return f"{match['items']} {match['unit']}".strip() if match else text


def _normalize_text(text: str) -> str:
    # NFKC alone would turn 10² into 102, and 1½ into 11/2.
    text = _SUPERSCRIPT.sub(r"^\g<0>", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
    text = unicodedata.normalize("NFKC", text).translate(_ASCII_EQUIVALENTS)
    return " ".join(text.split()).removesuffix(".")


def _parse_absolute_value(match: re.Match[str], magnitude: float) -> tuple[Fraction, int | None]:
    if match["zero"]:
        return Fraction(0), None
    if match["whole"]:
        return int(match["whole"]) + _divide(match["part"], match["parts"]), None
    if match["denominator"]:
        quotient = _divide(match["mantissa"], match["denominator"])
        return -quotient if match["denominator_sign"] else quotient, None
    exponent = int(match["exponent"] or match["bare_exponent"] or 0)
    out_of_range = DataError(f"That is out of range: powers of ten go up to ±{MAX_EXPONENT}.")
    if abs(exponent) > MAX_EXPONENT:
        raise out_of_range
    mantissa = _parse_decimal(match["mantissa"] or "1", magnitude / 10.0**exponent)
    value = Fraction(mantissa) * Fraction(10) ** exponent
    if value > 10**MAX_EXPONENT:
        raise out_of_range
    decimal_count = -int(mantissa.as_tuple().exponent)
    return value, exponent - decimal_count if decimal_count else None


def _divide(numerator: str, denominator: str) -> Fraction:
    if not _parse_decimal(denominator):
        raise DataError("A fraction cannot have 0 underneath.")
    return Fraction(_parse_decimal(numerator)) / Fraction(_parse_decimal(denominator))


def _parse_decimal(text: str, magnitude: float = 0.0) -> Decimal:
    """Parse digits with a decimal point or comma, and optional thousands separators."""
    if re.fullmatch("[1-9][0-9]{0,2},[0-9]{3}", text):
        readings = text.replace(",", ""), text.replace(",", ".")
        for reading in readings:
            if 10**-0.5 < magnitude / float(reading) < 10**0.5:
                return Decimal(reading)
        raise DataError(f"Does {text} mean {' or '.join(readings)}? Type it again as one of those.")
    whole, decimals = text, ""
    # The last separator is the decimal one, unless it is repeated as in 1.234.567.
    if (last := re.fullmatch("(.*)([.,])([0-9 ]*)", text)) and last[2] not in last[1]:
        whole, decimals = last[1], last[3]
    is_whole_valid = re.fullmatch("[0-9]*", whole) or _GROUPED.fullmatch(whole)
    if not (is_whole_valid and re.fullmatch("[0-9]*|(?:[0-9]{3} )+[0-9]{1,3}", decimals)):
        raise DataError(f"The marks in {text} do not make one number. {_NUMBER_EXAMPLES}")
    return Decimal(f"{re.sub('[^0-9]', '', text)}e-{len(decimals.replace(' ', ''))}")

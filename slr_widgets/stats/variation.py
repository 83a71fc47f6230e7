"""SST = explained + SSE, formatted so that the printed terms add up."""

from decimal import Decimal
from math import floor, isnan, log10

from slr_widgets.formatting.numbers import MINUS, format_number
from slr_widgets.formatting.roundoff import remove_roundoff

from .fit import Fit

_MAX_DIGITS = 12


def format_sum(first: float, second: float, *, digits: int = 4) -> str:
    """Format ``total = first + second`` with the fewest digits at which the terms add up.

    Examples
    --------
    >>> format_sum(480, 46), format_sum(1.00044, 2.00044), format_sum(5, 3e-20)
    ('526 = 480 + 46', '3.00088 = 1.00044 + 2.00044', '5 ≈ 5 + 3e−20')
    """
    largest = max(abs(first), abs(second), abs(first + second))
    values = (remove_roundoff(first + second, largest), first, second)
    if largest == 0:
        return "0 = 0 + 0"
    smallest = min(abs(value) for value in values if value)
    decimal_exponent = min(floor(log10(largest)) + 1 - digits, floor(log10(smallest)) - 1)
    if largest < 1e12:  # as in `format_number`, the integer part is not rounded
        decimal_exponent = min(decimal_exponent, 0)
    relation, texts = "≈", [format_number(value, digits) for value in values]
    for power in range(decimal_exponent, floor(log10(largest)) - _MAX_DIGITS, -1):
        total, *parts = (round(Decimal(value), -power) for value in values)
        if total == sum(parts):
            relation, texts = "=", [format_number(float(value), 15) for value in (total, *parts)]
            break
    total_text, first_text, second_text = texts
    operator = MINUS if second < 0 else "+"
    return f"{total_text} {relation} {first_text} {operator} {second_text.removeprefix(MINUS)}"


def format_percentages(fraction: float) -> tuple[str, str]:
    """Format `fraction` and its complement as percentages that sum to 100. Only 0 is "0%".

    Examples
    --------
    >>> format_percentages(480 / 526), format_percentages(0.99996)
    (('91.3%', '8.7%'), ('99.996%', '0.004%'))
    """
    if fraction in (0, 1):
        return f"{fraction:.0%}", f"{1 - fraction:.0%}"
    for decimals in range(1, 5):
        first = round(Decimal(fraction) * 100, decimals)
        if 0 < first < 100:
            return f"{first}%", f"{100 - first}%"
    return ("almost 100%", "almost 0%") if fraction > 0.5 else ("almost 0%", "almost 100%")


def get_explained_fraction(fit: Fit | None) -> float | None:
    """Return R², or None where there is no line or no variation."""
    return None if fit is None or isnan(fit.r_squared) else fit.r_squared


def split_deviation(fit: Fit, index: int) -> tuple[float, float]:
    """Return ŷ − ȳ and y − ŷ of point `index`, which sum to its y − ȳ."""
    low, high = fit.data.y_extent
    explained = fit.predict(fit.data.x[index]) - fit.y_mean
    return remove_roundoff(explained, max(-low, high)), float(fit.residuals[index])

"""Formatting of numbers for display."""

from math import inf, isinf, isnan, log10

MINUS = "−"


def format_number(value: float, digits: int = 4) -> str:
    """Format `value` to `digits` significant digits, without trailing zeros.

    The integer part is never rounded: 12385.32 is "12385". Magnitudes below 1e-4, or from 1e12,
    take an exponent.

    Examples
    --------
    >>> format_number(-17.57909), format_number(6e-171), format_number(float("nan"))
    ('−17.58', '6e−171', 'undefined')
    """
    value = float(value) + 0.0  # adding 0 turns −0 into 0
    if isnan(value):
        return "undefined"
    if isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    # At full precision, repr keeps 0.6 from becoming 0.59999999999999998.
    text = repr(value).removesuffix(".0") if digits > 15 else f"{value:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    if exponent:
        text = f"{value:.0f}" if 0 < int(exponent) < 12 else f"{mantissa}e{int(exponent)}"
    return text.replace("-", MINUS)


def count_resolving_digits(value: float, spread: float, digits: int) -> int:
    """Return the significant digits of `value` that resolve `spread` to about `digits` digits."""
    if not (0 < spread < inf and 0 < abs(value) < inf):
        return digits
    return min(digits + max(int(log10(abs(value)) - log10(spread)), 0), 16)


def format_interval(low: float, high: float) -> str:
    """Format an interval as "1.725 to 6.275", with enough digits to distinguish its bounds."""
    if isnan(low) or isnan(high):
        return "undefined"
    digits = max(4, count_resolving_digits(low / 2 + high / 2, (high - low) / 2, 2))
    return f"{format_number(low, digits)} to {format_number(high, digits)}"


def format_p_value(p: float) -> str:
    """Format `p` to three significant digits, such as "0.0113" or "1.49e−12", and never as "0"."""
    return f"< 1e{MINUS}300" if p < 1e-300 else format_number(p, 3)


def format_count(count: int, noun: str) -> str:
    """Format `count` with the singular or plural of `noun`: "1 point", "2,225 points"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_percent(fraction: float, digits: int = 12) -> str:
    """Format `fraction` as a percentage: 0.95 is "95%"."""
    return f"{format_number(100 * fraction, digits)}%"

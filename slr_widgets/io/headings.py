"""What a heading says about its column: a unit, row numbers, or dates."""

import re
from collections.abc import Collection

from .cells import normalize_text
from .dates import convert_digits_to_iso

_UNIT = re.compile(
    r"[kcmµμn]?(m|g|l|s|v|a|w|j|n|pa|hz|mol|wh|cal)[23²³]?|h|t|k|c|f|d|hrs?|yrs?|mins?|secs?"
    r"|(hour|minute|second|day|week|month|year|point|mark|dollar|euro|pound|franc|mile|metre|meter"
    r"|gram|litre|liter|degree|unit|thousand|million|volt|count)s?|pts|percent|inches|feet|in|ft|yd"
    r"|mi|lbs?|oz|mph|kph|mpg|bpm|rpm|ppm|psi|bar|hpa|mmhg|db|hp|ha|usd|eur|gbp"
    r"|[^\W\d]{1,6}\d?/[^\W\d]{1,6}\^?\d?|.{0,8}[%°$€£¥].{0,6}",
    re.IGNORECASE,
)
_DATE_WORDS = (
    "date dates day month yearmonth ym ymd yyyymm yyyymmdd when datum tag monat maand månad dato "
    "fecha mes mês mois jour mese"
)
_NUMBER_WORDS = "id no nr num number code key student week wk season postcode zip phone"


def is_unit(text: str) -> bool:
    """Return whether `text` is a known unit, or is in brackets as in a row of units."""
    return bool(_UNIT.fullmatch(text) or re.fullmatch(r"\(.*\)|\[.*\]", text))


def split_unit(heading: str) -> tuple[str, str]:
    """Split "speed (mph)" into label and unit. "score (retest)" has no known unit."""
    match = re.fullmatch(r"(.*\S) \(([^()]+)\)", heading)
    return (match[1], match[2]) if match and _UNIT.fullmatch(match[2]) else (heading, "")


def is_index_heading(heading: str) -> bool:
    """Return whether pandas, R or a person would give row numbers this heading."""
    return bool(re.fullmatch(r"(?i)|Unnamed: 0|\.\.\.1|#|rownames|index|id|obs|row|no\.?", heading))


def is_date_heading(heading: str) -> bool | None:
    """Return True if `heading` names a date, False for an identifier or a week, else None."""
    spaced_heading = re.sub("(?<=[a-z])(?=[A-Z])", " ", heading)  # studentID
    words = set(re.findall(r"[^\W\d_]+", normalize_text(spaced_heading)))
    is_date, is_number = (bool(words & {*known.split()}) for known in (_DATE_WORDS, _NUMBER_WORDS))
    return None if is_date == is_number else is_date


def are_digit_dates(heading: str, texts: Collection[str]) -> bool | None:
    """Return whether distinct `texts` such as 202003 are dates, or None if that is ambiguous."""
    if not all(map(convert_digits_to_iso, texts)):
        return False
    if (is_date := is_date_heading(heading)) is not None:
        return is_date
    # One or two could be a coincidence, and 10.2015 beside 10.2031 could be a measurement.
    is_likely = len(texts) >= 3 and any(re.match(r"(1[6-9]|20)\d{4}|0", text) for text in texts)
    return None if is_likely else False

"""Parsing of dates, and the checks that a column of them has only one reading."""

import re
from calendar import Month
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np

from slr_widgets.errors import DataError

from .options import AmbiguityError

_MONTHS = {month.name.lower()[:length]: month for month in Month for length in (3, 4, None)}
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_MONTH, _NAME = r"(?P<month>\d\d?)", r"(?P<name>[a-z]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:t| |, )(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r"(?:\s?(?P<meridiem>[ap])m)?"
    r"(?P<zone> ?(?:z|utc|gmt|(?:utc|gmt)?(?P<offset>[-+]\d\d?)(?::?(?P<minutes>\d\d))?))?)?"
)
_DATE_PATTERNS = [
    re.compile(_WEEKDAY + pattern + _TIME)
    for pattern in (
        rf"{_YEAR}([-/.]){_MONTH}\2{_DAY}",
        rf"(?P<day>\d\d?)(?P<either_order>[-/]|\. ?){_MONTH}\2{_ANY_YEAR}",
        rf"{_YEAR}(?:[-/]|-?m)(?P<month>\d\d)",
        rf"{_MONTH}/{_YEAR}",
        rf"{_DAY}[-/ ]?{_NAME},?[-/ ]?{_ANY_YEAR}",
        rf"{_NAME} {_DAY},? {_YEAR}",
        rf"{_NAME}(?:-| (?=\d{{4}})){_ANY_YEAR}",
        rf"{_YEAR}[- ]{_NAME}",
        rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[- ]{_YEAR}",
    )
]
_ISO_DATES = re.compile(r"(?:(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?)?\n)*+")
_DAYFIRST_CHOICES = {"day first: 03/04 is 3 April": True, "month first: 03/04 is 4 March": False}

type CellLocator = Callable[[str], str]  # formats a cell's text and position for a message
type Fields = dict[str, str]  # the named groups that a date's pattern matched


def is_date(text: str) -> bool:
    """Return whether `text` is a date, with either the day or the month first."""
    fields = _match_fields(text)
    return bool(fields and (_create_datetime(fields, True) or _create_datetime(fields, False)))


def _match_fields(text: str) -> Fields:
    if not 6 <= len(text) <= 60 or not re.search(r"\d\d", text):
        return {}
    match = next(filter(None, (it.fullmatch(text.lower()) for it in _DATE_PATTERNS)), None)
    return {name: value for name, value in match.groupdict().items() if value} if match else {}


def _create_datetime(fields: Fields, dayfirst: bool) -> datetime | None:
    """Return the date, if it exists. A month or a quarter gives its first day, and a zone UTC."""
    year, day, hour = int(fields["year"]), int(fields.get("day", 1)), int(fields.get("hour", 0))
    month = int(fields.get("month", 0)) or _MONTHS.get(fields.get("name", ""), 0)
    if "quarter" in fields:
        month = 3 * int(fields["quarter"]) - 2
    if "either_order" in fields and not dayfirst:
        day, month = month, day
    if len(fields["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    if "meridiem" in fields:
        hour = hour % 12 + 12 * (fields["meridiem"] == "p")
    offset = fields.get("offset", "+0")
    offset_minutes = 60 * int(offset) + int(offset[0] + fields.get("minutes", "0"))
    time = timedelta(
        minutes=int(fields.get("minute", 0)) - offset_minutes,
        seconds=float(fields.get("second", 0)),
    )
    try:
        return datetime(year, month, day, hour) + time
    except ValueError, OverflowError:
        return None


def is_season(text: str) -> bool:
    """Return whether `text` names two consecutive years, as 2008-09 and 2008/2009 do."""
    match = re.fullmatch(r"(\d{4})[-–/](\d\d|\d{4})", text)
    return match is not None and str(int(match[1]) + 1).endswith(match[2])


def convert_digits_to_iso(text: str) -> str | None:
    """Return 20200325, 202003 or 03.2020 in ISO form, or None unless `text` is such a date."""
    if match := re.fullmatch(r"([12]\d{3})(\d\d)(\d\d)?", text):
        iso_text = f"{match[1]}-{match[2]}-{match[3] or '01'}"
    elif match := re.fullmatch(r"(\d\d)\.([12]\d{3})", text):
        iso_text = f"{match[2]}-{match[1]}-01"
    else:
        return None
    return iso_text if is_date(iso_text) else None


def parse_dates(
    texts: list[str], dayfirst: bool | None, locate: CellLocator
) -> tuple[np.ndarray, list[str]]:
    """Return a column's dates (NaT where invalid) and notes. Raise DataError if it is ambiguous."""
    if _ISO_DATES.fullmatch("\n".join(texts) + "\n"):
        with suppress(ValueError):  # an impossible day, which the general path locates
            return np.array(texts, "M8[us]"), []
    matches = {text: fields for text in dict.fromkeys(texts) if (fields := _match_fields(text))}
    readings = {
        order: {text: date for text, it in matches.items() if (date := _create_datetime(it, order))}
        for order in (True, False)
    }
    dates = readings[_infer_dayfirst(readings, locate) if dayfirst is None else dayfirst]
    notes = []
    if short_dates := {text: matches[text] for text in dates if len(matches[text]["year"]) == 2}:
        notes.append("two-digit years were read as 1969 to 2068")
        if dayfirst is None:
            _validate_year_order(dates, locate)
        _validate_short_years(short_dates, locate)
    if any("zone" in fields for fields in matches.values()):
        notes.append("times were converted to UTC")
    return np.array([dates.get(text) for text in texts], "M8[us]"), notes


def _infer_dayfirst(readings: dict[bool, dict[str, datetime]], locate: CellLocator) -> bool:
    """Return the order under which every cell is valid. `readings` has the dates under each."""
    day_first = next((text for text in readings[True] if text not in readings[False]), None)
    month_first = next((text for text in readings[False] if text not in readings[True]), None)
    if day_first and month_first:
        raise DataError(
            f"{locate(day_first)} has the day first, but {locate(month_first)} has the month "
            "first. Write the dates in one format, such as 2020-03-25."
        )
    if not (day_first or month_first or readings[True] == readings[False]):
        cell = next(text for text, date in readings[True].items() if date != readings[False][text])
        question = f"{locate(cell)} could have the day or the month first."
        raise AmbiguityError(question, "dayfirst", _DAYFIRST_CHOICES)
    return not month_first


def _validate_year_order(dates: dict[str, datetime], locate: CellLocator) -> None:
    """Reject dates such as 21-03-15 that span less time if the year comes first."""
    matches = [_match_fields(f"20{text}") for text in dates if re.match(r"(\d\d\D){2}\d\d", text)]
    others = [date for fields in matches if fields and (date := _create_datetime(fields, True))]
    span = max(dates.values()) - min(dates.values())
    if len(others) == len(dates) and max(others) - min(others) < span:
        cell = locate(next(iter(dates)))
        question = f"{cell} may have the year first. If so, write years in four digits."
        raise AmbiguityError(question, "dayfirst", _DAYFIRST_CHOICES)


def _validate_short_years(dates: dict[str, Fields], locate: CellLocator) -> None:
    """Reject two-digit years that straddle the century pivot, or that may be days (Mar-20)."""
    years = {text: int(fields["year"]) for text, fields in dates.items()}
    future = next((text for text, year in years.items() if 40 <= year < 69), None)
    if future and max(years.values()) >= 69:
        raise DataError(f"{locate(future)} could be in either century. Write years in four digits.")
    are_months = all(fields.keys() == {"name", "year"} for fields in dates.values())
    change_count = np.count_nonzero(np.diff([*years.values()]))
    if are_months and set(years.values()) <= set(range(1, 32)) and 2 * change_count >= len(years):
        raise DataError(
            f"{locate(next(iter(years)))} could end in a year or in a day. Write years in four "
            "digits, as in Mar-2020 or 2020-03-25."
        )

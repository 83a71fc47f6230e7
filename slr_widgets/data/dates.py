"""Conversion between dates and days since an origin, which is how a date-valued x is stored."""

import datetime
from typing import Any

import numpy as np

from slr_widgets.errors import DataError

DAY = np.timedelta64(1, "D")
_MAX_DAYS = 3_652_425  # 10,000 years
_NEARBY_YEAR_COUNT = 200


def to_datetime64(value: Any) -> np.datetime64:
    """Convert a date of any type. A time with a zone is converted to UTC."""
    if hasattr(value, "to_timestamp"):  # a pandas Period is represented by its start
        value = value.to_timestamp()
    if hasattr(value, "to_datetime64"):  # keeps the nanoseconds of a pandas Timestamp
        return value.to_datetime64()
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        value = value.astimezone(datetime.UTC).replace(tzinfo=None)
    return np.datetime64(value)


def parse_iso_date(text: str) -> np.datetime64:
    """Parse `text` as ISO 8601, the only unambiguous date format."""
    try:
        return to_datetime64(datetime.datetime.fromisoformat(text))
    except ValueError:
        raise DataError(f"{text!r} is not a date. Write it like '1990-03-02'.") from None


def convert_dates_to_days(origin: np.datetime64, dates: np.ndarray) -> np.ndarray:
    """Return the days from `origin` to each of `dates`, with NaN for NaT."""
    # A direct subtraction in nanoseconds overflows silently beyond 292 years.
    day, time = _split_day_and_time(dates)
    origin_day, origin_time = _split_day_and_time(np.asarray(origin))
    return (day - origin_day) / DAY + (time - origin_time) / DAY


def convert_days_to_dates(origin: np.datetime64, days: Any) -> np.ndarray:
    """Return the dates that are `days` after `origin`, to the microsecond."""
    whole_days = np.floor(days)
    microseconds = np.round((days - whole_days) * 86_400e6)
    return origin.astype("M8[us]") + whole_days.astype("m8[D]") + microseconds.astype("m8[us]")


def format_date(origin: np.datetime64, days: float = 0.0) -> str:
    """Format the date `days` after `origin`, with the time of day unless it is midnight."""
    if not abs(days) < _MAX_DAYS:
        return f"day {days:g}"
    date = convert_days_to_dates(origin, np.float64(days))
    nearest_millisecond = (date + np.timedelta64(500, "us")).astype("M8[ms]")
    return str(np.datetime_as_string(nearest_millisecond, unit="auto")).replace("T", " ")


def reject_years(values: Any, origin: np.datetime64, extent: tuple[float, float]) -> None:
    """Raise DataError if `values`, which count days, are all integers that could be years.

    A year qualifies if it is within 200 years of the data, which spans `extent` days from `origin`.
    """
    first_year, last_year = (
        1970 + int(origin.astype("M8[Y]").astype(np.int64)) + days / 365.25 for days in extent
    )
    low, high = first_year - _NEARBY_YEAR_COUNT, last_year + _NEARBY_YEAR_COUNT
    if len(values) and all(isinstance(v, int | np.integer) and low <= v <= high for v in values):
        year = int(next(iter(values)))
        raise DataError(
            f"x is dates, so {year} could be a year or a number of days. For the year, write "
            f"'{year:04}-01-01'. For day {year}, which is {format_date(origin, year)}, "
            f"write {year}.0."
        )


def _split_day_and_time(dates: np.ndarray) -> tuple[Any, Any]:
    if np.datetime_data(dates.dtype)[0] in ("ps", "fs", "as"):  # NumPy cannot cast these to days
        dates = dates.astype("M8[ns]")
    day = dates.astype("M8[D]")
    return day, (dates - day).astype("m8[ns]")

"""Conversion of one variable, in any container, to an array of numbers or of dates."""

import datetime
import sys
from collections.abc import Iterable, Mapping, Sized
from itertools import islice
from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from .dates import DAY, to_datetime64
from .frames import is_instance_of, is_pandas_instance, unwrap_series, wrap_series

FloatArray = np.ndarray[Any, np.dtype[np.float64]]

MAX_POINTS = 20_000_000
# Sums and differences of values up to this magnitude cannot overflow.
MAX_MAGNITUDE = 1e300
# Case-sensitive, because "Na" and "None" are plausible names of a level or a group.
MISSING_TEXTS = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
_FLOAT64 = np.dtype(np.float64)
_CACHE_BLOCK_SIZE = 65_536


def to_column(values: Any, name: str) -> Any:
    """Return `values` as a one-dimensional sequence within the size limit, items unconverted."""
    if type(values) is np.ndarray and values.ndim == 1 and len(values) <= MAX_POINTS:
        return values
    if isinstance(values, str | bytes):
        raise DataError(
            f"{name} is the text {values[:40]!r}, not a list of values. "
            "To name a column, pass its table too, first or as data=."
        )
    if type(values) not in (list, np.ndarray):
        if isinstance(values, set | frozenset | Mapping):
            raise DataError(
                f"{name} is a {type(values).__name__}, which cannot be paired by position. "
                "Pass a list."
            )
        values = wrap_series(values)
        if is_pandas_instance(values, "DataFrame") and values.shape[1] == 1:
            values = values.iloc[:, 0]
        elif isinstance(values, Iterable) and not isinstance(values, Sized):
            values = list(islice(values, MAX_POINTS + 1))
    if not isinstance(values, Sized) or getattr(values, "ndim", 1) == 0:
        raise DataError(f"{name} is {values!r}, not a list of values. Give one for each point.")
    # len() itself overflows on the longest ranges.
    validate_point_count(len(values[: MAX_POINTS + 1] if isinstance(values, range) else values))
    _validate_shape(getattr(values, "shape", ()), name)
    return values


def validate_point_count(point_count: int) -> None:
    """Raise DataError if `point_count` exceeds MAX_POINTS."""
    if point_count > MAX_POINTS:
        raise DataError(f"There are more than {MAX_POINTS:,} points, the limit. Take a sample.")


def align_columns(columns: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """Return the `columns` that are not None, in one row order, and their pandas index if any.

    Raise DataError unless each is as long as column "x". Series are aligned by their labels.
    """
    aligned = {}
    reference_name = None
    for name, values in columns.items():
        if values is None:
            continue
        values = aligned[name] = to_column(values, name)
        if len(values) != len(aligned["x"]):
            raise DataError(
                f"x and {name} differ in length: {len(aligned['x']):,} and {len(values):,} values. "
                "Give one of each for every point."
            )
        if type(values) is not np.ndarray and is_pandas_instance(values, "Series"):
            reference_name = reference_name or name
            names = f"{reference_name} and {name}"
            aligned[name] = _align_series(values, aligned[reference_name], names)
    return aligned, None if reference_name is None else aligned[reference_name].index


def has_numeric_dtype(values: Any) -> bool:
    """Return whether `values` is a NumPy or pandas column of numbers, dates or durations."""
    return getattr(getattr(values, "dtype", None), "kind", "O") in "iufMm"


def has_time_zone(dates: Any) -> bool:
    """Return whether a column of `dates` is time-zone aware."""
    zones = (getattr(date, "tzinfo", None) for date in dates if not is_missing(date))
    # In a typed column, the first date stands for all.
    return any(islice(zones, 1 if hasattr(dates, "dtype") else None))


def to_array(values: Any, name: str) -> np.ndarray:
    """Return a flat float64, datetime64 or timedelta64 array, with NaN or NaT where missing."""
    if type(values) is np.ndarray and values.dtype is _FLOAT64 and values.ndim == 1:
        return values
    if not hasattr(values, "__array__"):
        return _convert_objects(values, name)
    values = unwrap_series(values)
    if getattr(getattr(values, "dtype", None), "tz", None) is not None:
        values = getattr(values, "array", values).tz_convert(None)
    array = np.asarray(values)
    _validate_shape(array.shape, name)
    array = array.reshape(-1)
    is_masked = is_instance_of(values, "numpy.ma", "MaskedArray")
    mask = np.ma.getmaskarray(values).reshape(-1) if is_masked else None
    if array.dtype.kind not in "biufMm":
        items = array if mask is None else np.where(mask, np.array(None), array)
        return _convert_objects(items.tolist(), name)
    if array.dtype.kind in "iu":
        _validate_integer_precision(array if mask is None else array[~mask], name)
    array = array.astype(array.dtype if array.dtype.kind in "Mm" else np.float64)
    if mask is not None:
        array[mask] = None
    return array


def to_numbers(array: np.ndarray, name: str) -> FloatArray:
    """Return a result of `to_array` as float64. Durations become days; dates are rejected."""
    if array.dtype.kind == "M":
        raise DataError(
            f"{name} holds dates where numbers are needed. Dates work only as the x of a data "
            "set; elsewhere, subtract a starting date first."
        )
    if array.dtype.kind == "m":
        if np.datetime_data(array.dtype)[0] in ("Y", "M"):
            raise DataError(f"{name} is in months or years, which vary in length. Pass numbers.")
        return array / DAY
    return array


def to_list(values: Any) -> list[Any]:
    """Return the items of a column as Python objects."""
    values = unwrap_series(values)
    return values.tolist() if hasattr(values, "tolist") else list(values)


def to_texts(values: Any) -> tuple[str, ...]:
    """Return each item of a column as a string, which is empty for a missing value."""
    items = to_list(values)
    if set(map(type, items)) <= {str}:
        return tuple(items)
    return tuple("" if is_missing(item) else str(item) for item in items)


def to_groups(values: Any) -> tuple[str, ...]:
    """Return `to_texts` of a column, with "" (no group) for each of MISSING_TEXTS too."""
    texts = to_texts(values)
    if MISSING_TEXTS.intersection(texts) <= {""}:
        return texts
    return tuple("" if text in MISSING_TEXTS else text for text in texts)


def is_missing(item: Any) -> bool:
    """Return whether `item` is None, NaN, NaT, pandas' NA or a masked value."""
    pandas, masked_arrays = sys.modules.get("pandas"), sys.modules.get("numpy.ma")
    if item is None or (pandas and item is pandas.NA):
        return True
    if isinstance(item, np.ndarray):
        return masked_arrays is not None and item is masked_arrays.masked
    return bool(item != item)  # true only of NaN and NaT


def make_read_only(array: FloatArray) -> FloatArray:
    """Clear the writeable flag of `array`, so that it can be shared and cached, and return it."""
    array.setflags(write=False)
    return array


def compute_extent(values: FloatArray) -> tuple[float, float]:
    """Return the minimum and maximum: NaN if `values` is empty or contains NaN."""
    if len(values) == 0:
        return np.nan, np.nan
    if len(values) <= 4096:  # argmin has a quarter of min's overhead, but copies a read-only array
        return values.item(values.argmin()), values.item(values.argmax())
    return float(values.min()), float(values.max())


def copy_with_extent(values: FloatArray) -> tuple[FloatArray, tuple[float, float]]:
    """Return a copy of `values` and its extent, computed by block while each is in cache."""
    if len(values) <= _CACHE_BLOCK_SIZE:
        copy = values.copy()
        return copy, compute_extent(copy)
    copy = np.empty(len(values))
    extremes: list[float] = []
    for start in range(0, len(values), _CACHE_BLOCK_SIZE):
        block = slice(start, start + _CACHE_BLOCK_SIZE)
        copy[block] = values[block]
        extremes += compute_extent(copy[block])
    return copy, compute_extent(np.array(extremes))


def validate_magnitudes(values: FloatArray, name: str) -> None:
    """Raise DataError if any of `values` is infinite or exceeds MAX_MAGNITUDE."""
    indices = np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)
    if len(indices) == 0:
        return
    if np.isinf(values[indices[0]]):
        raise DataError(
            f"{name} is infinite at index {indices[0]}. "
            "Correct it, or make it NaN if it is missing."
        )
    raise _create_magnitude_error(name)


def _create_magnitude_error(name: str) -> DataError:
    return DataError(f"{name} goes beyond ±{MAX_MAGNITUDE:g}, the limit. Use larger units.")


def _validate_shape(shape: tuple[int, ...], name: str) -> None:
    if shape[1:] not in ((), (1,)):
        raise DataError(f"{name} has shape {shape}, but must be a single column. Choose one.")


def _validate_integer_precision(integers: np.ndarray, name: str) -> None:
    """Reject integers, such as nanosecond timestamps, whose differences float64 would lose."""
    if len(integers) == 0:
        return
    low, high = int(integers.min()), int(integers.max())
    magnitude = max(-low, high)
    is_narrow = magnitude > 2**53 and 0 < high - low < magnitude / 1e10
    if is_narrow and any(int(float(value)) != value for value in integers.tolist()):
        raise DataError(
            f"{name} holds integers that float64 cannot distinguish, such as {high}. "
            f"Subtract {low} from each first."
        )


def _convert_objects(items: Any, name: str) -> np.ndarray:
    items = items if isinstance(items, list) else list(items)
    types = set(map(type, items))
    try:
        if types == {int}:
            _validate_integer_precision(np.array(items), name)
        if types <= {int, float, np.float64, type(None)}:
            return np.array(items, dtype=np.float64)
        converted = [_convert_object(item, name, index) for index, item in enumerate(items)]
    except OverflowError:
        raise _create_magnitude_error(name) from None
    converted_types = set(map(type, converted)) - {type(None)}
    if len(converted_types) > 1:
        raise DataError(f"{name} mixes numbers with dates or durations. Make them all one type.")
    return np.array(converted, dtype=converted_types.pop() if converted_types else np.float64)


def _convert_object(item: Any, name: str, index: int) -> Any:
    """Return `item` as a float, a datetime64, a timedelta64 or None."""
    if isinstance(item, list | tuple | np.ndarray) and np.ndim(item) > 0:
        if len(item) != 1:
            raise DataError(
                f"{name} has the wrong shape: it has {len(item)} values at index {index}, "
                "but must be a single column. Choose one."
            )
        return _convert_object(item[0], name, index)
    if is_missing(item):
        return None
    if isinstance(item, str | bytes):
        raise DataError(
            f"{name} holds text, {item[:40]!r} at index {index}. Convert it to numbers (or dates) "
            "first, with NaN or None for a missing value. For a table, slr.read_data does that."
            + (" A text x must have exactly two levels." if name == "x" else "")
        )
    if isinstance(item, datetime.date | np.datetime64) or is_pandas_instance(item, "Period"):
        return to_datetime64(item)
    if isinstance(item, datetime.timedelta | np.timedelta64):
        return np.timedelta64(item)
    if hasattr(item, "__float__") and not isinstance(item, complex | np.complexfloating):
        return float(item)
    raise DataError(
        f"{name} holds a {type(item).__name__} at index {index}. Use real numbers (or dates)."
    )


def _align_series(series: Any, reference: Any, names: str) -> Any:
    """Return `series` in the label order of `reference`."""
    if series.index.equals(reference.index):
        return series
    if reference.index.is_unique and series.index.is_unique:
        positions = series.index.get_indexer(reference.index)
        if (positions >= 0).all():
            return series.iloc[positions]
    raise DataError(
        f"The row labels of {names} do not match one to one, so the pairs are ambiguous. "
        "Take both from one table, or pass .to_numpy() of each to pair them by position."
    )

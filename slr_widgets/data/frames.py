"""Column access for any frame: a mapping, a record array, pandas, or what narwhals supports.

pandas is read directly because it alone has row labels. narwhals is imported only for an object
that no other case covers, and pandas only to create a frame.
"""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from slr_widgets.errors import DataError


def is_instance_of(value: Any, module_name: str, class_name: str) -> bool:
    """Return whether `value` is an instance of the named class, without importing its module."""
    module = sys.modules.get(module_name)
    return module is not None and isinstance(value, getattr(module, class_name))


def is_pandas_instance(value: Any, class_name: str) -> bool:
    """Return whether `value` is an instance of the named pandas class."""
    return is_instance_of(value, "pandas", class_name)


def is_frame(value: Any) -> bool:
    """Return whether `value` has named columns."""
    if isinstance(value, np.ndarray):
        return value.dtype.names is not None
    if isinstance(value, Mapping) or is_pandas_instance(value, "DataFrame"):
        return True
    if type(value).__module__ == "builtins":
        return False
    import narwhals as nw

    return isinstance(nw.from_native(value, pass_through=True), nw.DataFrame | nw.LazyFrame)


def get_headings(frame: Any) -> list[Any]:
    """Return the column names of `frame`."""
    if isinstance(frame, np.ndarray):
        return list(frame.dtype.names or ())
    if isinstance(frame, Mapping) or is_pandas_instance(frame, "DataFrame"):
        return list(frame.keys())
    return _wrap_frame(frame).columns


def get_series(frame: Any, index: int) -> Any:
    """Return column `index` of `frame` unconverted, so with its time zone or category order."""
    if is_pandas_instance(frame, "DataFrame"):
        return frame.iloc[:, index]
    columns = frame if isinstance(frame, Mapping | np.ndarray) else _wrap_frame(frame)
    return columns[get_headings(frame)[index]]


def get_row_labels(frame: Any) -> Any:
    """Return the index of a pandas frame, or the row numbers of another. A mapping has none."""
    if isinstance(frame, Mapping):
        return None
    return frame.index if is_pandas_instance(frame, "DataFrame") else range(len(frame))


def wrap_series(values: Any) -> Any:
    """Return a polars or pyarrow column as a narwhals Series, and any other value unchanged."""
    if is_instance_of(values, "pyarrow", "Array"):
        values = sys.modules["pyarrow"].chunked_array([values])
    if not hasattr(values, "__arrow_c_stream__") or type(values).__module__.startswith("pandas"):
        return values
    import narwhals as nw

    wrapped = nw.from_native(values, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.DataFrame) and len(wrapped.columns) == 1:
        return wrapped[wrapped.columns[0]]
    return wrapped


def unwrap_series(values: Any) -> Any:
    """Return a narwhals Series as a NumPy array, with times in UTC. Pass other values through."""
    if not is_instance_of(values, "narwhals", "Series"):
        return values
    dtype = values.dtype
    if dtype.is_integer() or dtype.is_float() or dtype.is_temporal():
        return values.to_numpy()
    return np.fromiter(values.to_list(), dtype=object, count=len(values))


def create_pandas_frame(columns: Iterable[tuple[str, Any]], index: Any = None) -> Any:
    """Return a DataFrame of (heading, values) pairs. A repeated heading gains an underscore."""
    try:
        import pandas as pd
    except ImportError:
        raise DataError("to_frame() needs pandas, which is not installed.") from None

    table: dict[str, Any] = {}
    for heading, values in columns:
        while heading in table:
            heading += "_"
        table[heading] = values
    return pd.DataFrame(table, index=index)


def _wrap_frame(frame: Any) -> Any:
    import narwhals as nw

    wrapped = nw.from_native(frame)
    if isinstance(wrapped, nw.LazyFrame):
        raise DataError(
            f"The {type(frame).__name__} is a lazy query, whose row order is not fixed. "
            "Pass its result, such as frame.collect()."
        )
    return wrapped

"""The data arguments that every public function shares: ``(*args, x=None, y=None, data=None)``."""

from inspect import isfunction
from os import PathLike
from typing import Any

from slr_widgets.errors import DataError

from .columns import find_column
from .frames import get_headings, get_series, is_frame

USAGE = 'Pass x and y, a frame with x="a column" and y="another", or a Dataset.'


def bind_arguments(args: tuple[Any, ...], x: Any, y: Any, data: Any) -> tuple[Any, Any, Any]:
    """Return (x, y, data), with the positional `args` assigned to those that are None.

    `args` fill x and y in order. If there is one more than they need, the first is the frame.
    """
    values = [value for value in args if value is not None]
    unbound_count = (x is None) + (y is None)
    if data is None and len(values) > unbound_count:
        data = values.pop(0)
    if len(values) > unbound_count:
        raise DataError(f"There are too many positional arguments. {USAGE}")
    if x is None and values:
        x = values.pop(0)
    return x, values[0] if values else y, data


def select_column(frame: Any, name: Any) -> tuple[str, Any]:
    """Return the heading and the values of the column of `frame` that matches `name`."""
    if not is_frame(frame):
        raise DataError(
            suggest_conversion(frame)
            or f"A {type(frame).__name__} has no named columns. "
            "Pass a data frame or a dictionary of columns."
        )
    if not isinstance(name, str | int | float | tuple) and hasattr(name, "__len__"):
        raise DataError("With a frame, x and y must be column names. To pass values, omit it.")
    headings = get_headings(frame)
    index = find_column(name, headings)
    return str(headings[index]), get_series(frame, index)


def suggest_conversion(value: Any) -> str:
    """Return how to get data from `value` (a path, a frame, a loader), or "" if unknown."""
    if isinstance(value, str | PathLike):
        return (
            f"{str(value)[:80]!r} is not data. Read a file or pasted text first: "
            'slr.read_data("my file.csv", x="a column", y="another").'
        )
    if isinstance(value, tuple) and len(value) == 2:
        return "If that tuple is x and y, write slr.Dataset(x, y)."
    if isfunction(value):
        return f"{value.__name__} is a function. Call it, with brackets: {value.__name__}()."
    if is_frame(value):
        return 'That is a whole table. Name two of its columns: (table, x="a column", y="another").'
    return ""

"""`Dataset`: immutable pairs of numbers, with their labels."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, fields
from difflib import get_close_matches
from functools import cached_property
from math import isfinite
from os import PathLike
from typing import Any, ClassVar

import numpy as np

from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import count_resolving_digits, format_count, format_number
from slr_widgets.formatting.report import Report, Row, Table

from . import arrays, dates
from .arguments import bind_arguments
from .arrays import MAX_MAGNITUDE, MAX_POINTS, FloatArray, make_read_only
from .construction import TEXT_FIELDS, convert_fields, select_columns
from .frames import create_pandas_frame
from .levels import Levels, get_level_code, is_binary
from .rows import RowMap

EDITED_NOTE = "Points have been edited, so this is no longer the original data."


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Dataset:
    """Pairs of numbers, with their labels. It is immutable: each edit returns a new one.

    Call it as ``Dataset(x, y)`` or ``Dataset(frame, x="a column", y="another")``.

    Parameters
    ----------
    x, y : sequences of numbers, or column names
        Lists, arrays, Series and the like, of up to ``MAX_POINTS`` values, which are copied.
        x may be dates, which become days since the earliest, or text or booleans with two
        levels, which become 0 and 1. A pair with a missing value is dropped and counted. Two
        pandas Series are paired by their row labels.
    data : data frame or mapping, optional
        The frame that has the named columns, if it is not the first argument.
    x_label, y_label : str, optional
        The name of each variable. By default the column's name, or "x" and "y".
    x_unit, y_unit : str, optional
        Such as "mph".
    x_levels : (str, str), optional
        The levels that are coded 0 and 1.
    names, groups : sequences of str, or column names, optional
        One for each point. A name shows on hover; groups colour the points.
    names_label, groups_label : str, optional
        The headings of those two columns.
    row_labels : sequence, optional
        One for each row, including rows with a missing value. By default the frame's.
    source : str, optional
        The origin of the data, such as a citation.
    is_edited : bool
        Whether the points differ from the source's. An edit sets it if there is a source.
    notes : sequence of str, optional
        Sentences about how the data was read, which every display shows.

    Attributes
    ----------
    x, y : read-only float64 arrays
    dropped : int
        The number of pairs dropped as missing.
    x_origin : numpy.datetime64 or None
        Day 0, if x was given as dates.

    Examples
    --------
    >>> Dataset([1, 2, None], [5, 7, 9], x_label="age")
    Dataset(2 points, y on age; 1 pair with a missing value was left out.)
    """

    MAX_POINTS: ClassVar[int] = MAX_POINTS

    x: FloatArray
    y: FloatArray
    x_label: str
    y_label: str
    x_unit: str
    y_unit: str
    x_levels: Levels | None
    x_origin: np.datetime64 | None
    names: tuple[str, ...] | None
    groups: tuple[str, ...] | None
    names_label: str
    groups_label: str
    source: str
    is_edited: bool
    notes: tuple[str, ...]
    dropped: int
    rows: RowMap

    def __init__(
        self,
        *args: Any,
        x: Any = None,
        y: Any = None,
        data: Any = None,
        x_label: str | None = None,
        y_label: str | None = None,
        x_unit: str = "",
        y_unit: str = "",
        x_levels: Iterable[str] | None = None,
        names: Any = None,
        groups: Any = None,
        names_label: str | None = None,
        groups_label: str | None = None,
        row_labels: Any = None,
        source: str = "",
        is_edited: bool = False,
        notes: Iterable[str] = (),
    ) -> None:
        if args:
            x, y, data = bind_arguments(args, x, y, data)
        state = vars(self)
        state.update(
            x=x,
            y=y,
            x_label=x_label,
            y_label=y_label,
            x_unit=x_unit,
            y_unit=y_unit,
            x_levels=x_levels,
            x_origin=None,
            names=names,
            groups=groups,
            names_label=names_label,
            groups_label=groups_label,
            source=source,
            is_edited=bool(is_edited),
            notes=notes,
            dropped=0,
            rows=None,
        )
        select_columns(state, data)
        convert_fields(state, row_labels, data)

    @property
    def n(self) -> int:
        """The number of points."""
        return len(self.x)

    @cached_property
    def x_extent(self) -> tuple[float, float]:
        """The minimum and maximum x (NaN if there are no points)."""
        return arrays.compute_extent(self.x)

    @cached_property
    def y_extent(self) -> tuple[float, float]:
        """The minimum and maximum y (NaN if there are no points)."""
        return arrays.compute_extent(self.y)

    @property
    def x_title(self) -> str:
        """The title of the x axis, such as "speed (mph)". An axis of dates has no unit."""
        return _format_title(self.x_label, self.x_unit if self.x_origin is None else "")

    @property
    def y_title(self) -> str:
        """The title of the y axis."""
        return _format_title(self.y_label, self.y_unit)

    @property
    def row_labels(self) -> Any:
        """Each point's label in the caller's frame, or its position in the caller's sequences."""
        return self.rows.get_labels(self.n)

    @property
    def remarks(self) -> tuple[str, ...]:
        """The sentences that every display shows: dropped pairs, the coding of x, notes, edits."""
        remarks = []
        if self.dropped:
            verb = "was" if self.dropped == 1 else "were"
            remarks.append(
                f"{format_count(self.dropped, 'pair')} with a missing value {verb} left out."
            )
        if self.x_origin is not None:
            remarks.append(f"The slope is per day, and day 0 is {self.format_x(0)}.")
        if self.x_levels is not None:
            low, high = self.x_levels
            remarks.append(f"{self.x_label} is coded 0 for {low} and 1 for {high}.")
        return (*remarks, *self.notes, *([EDITED_NOTE] if self.is_edited else []))

    def to_x_number(self, value: Any) -> Any:
        """Convert a number, date or level to a stored x: a float, or an array for a sequence."""
        if isinstance(value, float) and abs(value) <= MAX_MAGNITUDE:
            return float(value)
        if isinstance(value, np.ndarray) and value.ndim != 1:
            numbers = self.to_x_number(value.reshape(-1))
            return numbers.reshape(value.shape) if value.ndim else float(numbers[0])
        if isinstance(value, str) or not isinstance(value, Iterable):
            return float(self.to_x_number([value])[0])
        column = arrays.to_column(value, "x")
        if self.x_origin is not None:
            dates.reject_years(column, self.x_origin, self.x_extent)
        is_coded = self.x_origin is not None or self.x_levels is not None
        if is_coded and not arrays.has_numeric_dtype(column):
            column = [self._parse_x_text(item) for item in arrays.to_list(column)]
        array = arrays.to_array(column, "x")
        if array.dtype.kind == "M" and self.x_origin is not None:
            return dates.convert_dates_to_days(self.x_origin, array)
        numbers = arrays.to_numbers(array, "x")
        arrays.validate_magnitudes(numbers, "x")
        return numbers

    def format_x(self, value: float) -> str:
        """Format a stored x as it was given, such as "21.5", "1990-03-02" or "female"."""
        if self.x_origin is not None and isfinite(value):
            return dates.format_date(self.x_origin, value)
        if self.x_levels is not None and value in (0, 1):
            return self.x_levels[int(value)]
        return _format_value(value, self.x_extent)

    def format_y(self, value: float) -> str:
        """Format a value of y, with enough digits to distinguish it from the others."""
        return _format_value(value, self.y_extent)

    def find_point(self, key: Any) -> int:
        """Return the index of the point whose name, row label or index is `key`, in that order.

        An integer is therefore a row label if the caller's frame has that label. Otherwise it is
        an index from 0, where −1 is the last point.
        """
        is_name = isinstance(key, str) and key and self.names is not None
        indices = _find_name(key, self.names or ()) if is_name else []
        if not indices and isinstance(key, Hashable):
            indices = self.rows.find_label(key)
        if len(indices) > 1:
            raise DataError(
                f"{len(indices):,} points are called {key!r}. Give each a unique name or row label."
            )
        if not indices and isinstance(key, str):
            similar_names = get_close_matches(key, set(self.names or ()), n=1)
            suggestion = "".join(f" Did you mean {name!r}?" for name in similar_names)
            raise DataError(f"No point has the name or row label {key!r}.{suggestion}")
        return indices[0] if indices else self.validate_index(key)

    def validate_index(self, index: int) -> int:
        """Return `index` counted from 0, where −1 is the last point. Raise DataError if invalid."""
        if not isinstance(index, int | np.integer) or not -self.n <= index < self.n:
            raise DataError(
                f"There is no point {index!r}: the data has {format_count(self.n, 'point')}, "
                "counted from 0."
            )
        return int(index) % self.n

    def exclude_points(self, *keys: Any) -> Dataset:
        """Return a copy without the points that `keys` identify, each as for `find_point`.

        Examples
        --------
        >>> Dataset([1, 2, 3], [5, 7, 0], names=["Ann", "Bo", "Cy"]).exclude_points("Cy").n
        2
        """
        result = self
        for index in sorted({self.find_point(key) for key in keys}, reverse=True):
            result = result.without_point(index)
        return result

    def without_point(self, i: int) -> Dataset:
        """Return a copy without the point at index `i`."""
        i = self.validate_index(i)
        return self._copy_as_edited(
            x=make_read_only(np.delete(self.x, i)),
            y=make_read_only(np.delete(self.y, i)),
            rows=self.rows.remove_point(i, self.n),
            **{field: texts[:i] + texts[i + 1 :] for field, texts in self._get_texts().items()},
        )

    def with_point_moved(self, index: int, x: Any = None, y: Any = None) -> Dataset:
        """Return a copy with point `index` at (x, y). An omitted coordinate keeps its value."""
        index = self.validate_index(index)
        x, y = self._validate_point(
            self.x[index] if x is None else x, self.y[index] if y is None else y
        )
        is_moved = (x, y) != (self.x[index], self.y[index])
        result = self._copy_as_edited() if is_moved else self._copy()
        for axis, value in (("x", x), ("y", y)):
            values = getattr(self, axis)
            low, high = getattr(self, f"{axis}_extent")
            if values[index] == value:
                vars(result)[f"{axis}_extent"] = low, high
                continue
            if low < values[index] < high:  # avoids scanning every point on each drag event
                vars(result)[f"{axis}_extent"] = min(low, value), max(high, value)
            values = values.copy()
            values[index] = value
            vars(result)[axis] = make_read_only(values)
        return result

    def with_point_added(self, x: Any, y: Any) -> Dataset:
        """Return a copy with one more point, at the end. It has no name, group or row label."""
        arrays.validate_point_count(self.n + 1)
        x, y = self._validate_point(x, y)
        return self._copy_as_edited(
            x=make_read_only(np.append(self.x, x)),
            y=make_read_only(np.append(self.y, y)),
            rows=self.rows.append_point(self.n),
            **{field: (*texts, "") for field, texts in self._get_texts().items()},
        )

    def replace(self, **changes: Any) -> Dataset:
        """Return a copy with other values for any constructor keyword, `dropped` or `x_origin`.

        Day 0 is kept unless `x_origin` is given, and row labels unless the length changes. Pairs
        that a new x or y makes incomplete are added to `dropped`.
        """
        row_labels = changes.pop("row_labels", None)
        if unknown := changes.keys() - set(_FIELDS):
            raise TypeError(f"A Dataset has no field {min(unknown)!r}. Choose from {_FIELDS}.")
        result = self._copy(**changes)
        state = vars(result)
        state["x"] = arrays.to_column(state["x"], "x")
        if len(state["x"]) != self.n:
            state["rows"] = None
        if "x" in changes and "x_levels" not in changes:
            state["x_levels"] = None
        convert_fields(state, row_labels)
        if self.x_levels and "x_levels" not in changes and is_binary(result.x):
            state["x_levels"] = result.x_levels or self.x_levels
        return result

    def swapped(self) -> Dataset:
        """Return a copy with x and y exchanged. Dates and levels become plain numbers."""
        y_unit = self.x_unit
        if self.x_origin is not None:
            y_unit = f"days since {self.format_x(0)}"
        elif self.x_levels is not None:
            y_unit = "0 = {}, 1 = {}".format(*self.x_levels)
        return self._copy(
            x=self.y,
            y=self.x,
            x_label=self.y_label,
            y_label=self.x_label,
            x_unit=self.y_unit,
            y_unit=y_unit,
            x_levels=None,
            x_origin=None,
        )

    def get_columns(self) -> list[tuple[str, Any]]:
        """Return (heading, values) for x (as dates or levels, if so given), y, names and groups."""
        x: Any = self.x
        if self.x_origin is not None:
            x = dates.convert_days_to_dates(self.x_origin, x)
        elif self.x_levels is not None:
            x = np.take(self.x_levels, x.astype(np.intp))
        return [(self.x_label, x), (self.y_label, self.y), *self._get_text_columns()]

    def to_frame(self) -> Any:
        """Return a pandas frame of `get_columns`, on the caller's row labels if there were any."""
        index = None if self.rows.labels is None else self.row_labels
        return create_pandas_frame(self.get_columns(), index)

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the data as a CSV file that `read_data` reads back."""
        from slr_widgets.io.writing import write_csv

        write_csv(self, path)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dataset):
            return NotImplemented
        return self is other or (
            np.array_equal(self.x, other.x)
            and np.array_equal(self.y, other.y)
            and all(getattr(self, field) == getattr(other, field) for field in _COMPARED_FIELDS)
        )

    def __hash__(self) -> int:
        return hash((self.n, *self.x[:8], *self.y[:8]))

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickling and deep copying make arrays writeable again.
        vars(self).update(state, x=make_read_only(state["x"]), y=make_read_only(state["y"]))

    def __repr__(self) -> str:
        remarks = f"; {' '.join(self.remarks)}" if self.remarks else ""
        return (
            f"Dataset({format_count(self.n, 'point')}, {self.y_title} on {self.x_title}{remarks})"
        )

    def _repr_html_(self) -> str:
        text_columns = self._get_text_columns()

        def format_row(index: int) -> Row:
            label = index if self.rows.labels is None else self.rows.get_label(index)
            x, y = self.format_x(self.x[index]), self.format_y(self.y[index])
            header = "" if label is None else str(label)
            return (header, x, y, *(texts[index] for _, texts in text_columns))

        headings = ("", self.x_title, self.y_title, *(heading for heading, _ in text_columns))
        table = Table.from_head_and_tail(headings, self.n, format_row)
        source = (f"Source: {self.source}",) if self.source else ()
        return Report(format_count(self.n, "point"), (table, *self.remarks, *source)).to_html()

    def _copy(self, **changes: Any) -> Dataset:
        """Return a shallow copy with `changes`, without validation."""
        result = object.__new__(Dataset)
        state = vars(self)
        vars(result).update({field: state[field] for field in _FIELDS}, **changes)
        return result

    def _copy_as_edited(self, **changes: Any) -> Dataset:
        return self._copy(is_edited=self.is_edited or bool(self.source), **changes)

    def _get_texts(self) -> dict[str, tuple[str, ...]]:
        texts = {field: getattr(self, field) for field in TEXT_FIELDS}
        return {field: values for field, values in texts.items() if values is not None}

    def _get_text_columns(self) -> list[tuple[str, tuple[str, ...]]]:
        texts = self._get_texts()
        return [(getattr(self, f"{field}_label"), values) for field, values in texts.items()]

    def _parse_x_text(self, item: Any) -> Any:
        if not isinstance(item, str):
            return item
        return get_level_code(item, self.x_levels) if self.x_levels else dates.parse_iso_date(item)

    def _validate_point(self, x: Any, y: Any) -> tuple[float, float]:
        """Return (x, y) as stored. With two levels, x is rounded to the nearer one."""
        x = self.to_x_number(x)
        if not isinstance(y, float):
            y = arrays.to_numbers(arrays.to_array([y], "y"), "y")[0]
        if not (isinstance(x, float) and abs(x) <= MAX_MAGNITUDE and abs(y) <= MAX_MAGNITUDE):
            raise DataError(f"A point needs one finite x and one finite y, not ({x}, {y}).")
        return x if self.x_levels is None else float(x >= 0.5), float(y)


_FIELDS = tuple(field.name for field in fields(Dataset))
_COMPARED_FIELDS = tuple(field for field in _FIELDS if field not in ("x", "y", "rows"))


def _find_name(name: str, names: tuple[str, ...]) -> list[int]:
    """Return the indices of `name` in `names`, ignoring case if there is no exact match."""
    return [index for index, other in enumerate(names) if other == name] or [
        index for index, other in enumerate(names) if other.casefold() == name.casefold()
    ]


def _format_title(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def _format_value(value: float, extent: tuple[float, float]) -> str:
    """Format `value` to six digits beyond those that every value in `extent` shares."""
    return format_number(value, count_resolving_digits(value, extent[1] - extent[0], 6))

"""Random access to the raw cells of a file or data frame, before any layout is detected."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from slr_widgets.errors import DataError

from .cells import Cell, Number, Row, quote_cells

MAX_ROWS = 5_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 50_000_000
COMMENT_PREFIXES = ("# ", "##", "//")
_MERGED_NOTE = "A value merged down several rows was read once for each."


def validate_size(row_count: int, column_count: int) -> None:
    """Raise DataError if a table of this shape exceeds the limits."""
    if row_count > MAX_ROWS or column_count > MAX_COLUMNS or row_count * column_count > MAX_CELLS:
        raise DataError(
            f"The table exceeds the limit of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or "
            f"{MAX_CELLS:,} cells. Save only the columns that you need, or a sample of the rows."
        )


class Grid(ABC):
    """Rows of cells. A cell beyond the end of its row is blank."""

    line_numbers: Sequence[int] | np.ndarray  # of each row in the source, from 1
    widths: np.ndarray  # the cell count of each row
    is_comment: np.ndarray
    separator = ""
    notes: Sequence[str] = ()
    # What only a data frame or a statistics package's file knows. Mappings are keyed by column.
    has_typed_columns = False
    row_labels: Any = None
    level_orders: Mapping[int, Sequence[Any]] = MappingProxyType({})
    value_labels: Mapping[int, Mapping[Any, str]] = MappingProxyType({})

    def __len__(self) -> int:
        return len(self.widths)

    @abstractmethod
    def get_row(self, row: int) -> Row: ...

    @abstractmethod
    def get_cells(self, column: int, rows: np.ndarray) -> list[Cell]: ...

    def parse_plain_numbers(self, column: int, rows: np.ndarray, decimal_mark: str) -> np.ndarray:
        """Return the numbers that can be read in bulk, and NaN for every other cell."""
        cells = self.get_cells(column, rows)
        return np.array([cell if isinstance(cell, float) else np.nan for cell in cells])

    @property
    def separator_advice(self) -> str:
        """The last sentence of an error that a wrong separator can cause."""
        return " If the cells were split wrongly, pass separator=." if self.separator else ""

    def describe_rows(self, prefix: str, rows: Sequence[int] | np.ndarray) -> list[str]:
        """Return one sentence that lists `rows` after `prefix`, or none if `rows` is empty."""
        items = [f"line {self.line_numbers[i]} ({quote_cells(*self.get_row(i))})" for i in rows[:3]]
        if len(rows) > 3:
            items.append(f"{len(rows) - 3:,} more")
        return [f"{prefix}: {'; '.join(items)}."] if items else []


class Sheets(NamedTuple):
    """A loader for each sheet of a file, by name. A file without sheets has one, named ""."""

    loaders: Mapping[str, Callable[[], Grid]]
    hidden: Collection[str] = ()


class RowGrid(Grid):
    """A spreadsheet's rows, which all count as equally wide."""

    def __init__(
        self, rows: list[Row], line_numbers: Sequence[int] = (), notes: Sequence[str] = ()
    ) -> None:
        self._rows, self.notes = rows, notes
        self._width = max(map(len, rows), default=0)
        validate_size(len(rows), self._width)
        self.line_numbers = line_numbers or range(1, len(rows) + 1)
        self.widths = np.full(len(rows), self._width)
        self.is_comment = np.array(
            [bool(row) and str(row[0]).startswith(COMMENT_PREFIXES) for row in rows], bool
        )

    def get_row(self, row: int) -> Row:
        return self._rows[row] + [""] * (self._width - len(self._rows[row]))

    def get_cells(self, column: int, rows: np.ndarray) -> list[Cell]:
        selected = map(self._rows.__getitem__, rows.tolist())
        return [row[column] if column < len(row) else "" for row in selected]

    def fill_merged_cells(self, ranges: Sequence[tuple[int, int, int]]) -> None:
        """Copy each merged cell, given as (column, first line, last line), to its rows of data."""
        # Found first, so that a record that is two rows tall does not become two.
        is_data = [not all(isinstance(cell, str) for cell in row) for row in self._rows]
        for column, first_line, last_line in ranges:
            first = bisect_left(self.line_numbers, first_line)
            for row in range(first + 1, bisect_right(self.line_numbers, last_line)):
                if is_data[row] and 0 <= column < self._width:
                    self._rows[row] = self.get_row(row)
                    self._rows[row][column] = cell = self.get_row(first)[column]
                    if not isinstance(cell, str):
                        self.notes = [*dict.fromkeys([*self.notes, _MERGED_NOTE])]


class ArrayGrid(Grid):
    """Typed columns, as in a data frame. Row 0 holds the headings."""

    has_typed_columns = True

    def __init__(self, headings: list[str], arrays: list[np.ndarray]) -> None:
        if len(lengths := set(map(len, arrays))) > 1:
            raise DataError(f"The columns differ in length: {min(lengths)} and {max(lengths)}.")
        if not arrays:
            raise DataError("There is no data: the table is empty.")
        validate_size(len(arrays[0]), len(arrays))
        self._headings, self._arrays = headings, arrays
        self.line_numbers = range(len(arrays[0]) + 1)
        self.widths = np.full(len(arrays[0]) + 1, len(arrays))
        self.is_comment = np.zeros(len(self), bool)

    def get_row(self, row: int) -> Row:
        if row == 0:
            return [*self._headings]
        return [self.get_cells(column, np.array([row]))[0] for column in range(len(self._arrays))]

    def get_cells(self, column: int, rows: np.ndarray) -> list[Cell]:
        values = self._arrays[column][rows - 1]
        if values.dtype.kind in "mM":  # in other units, tolist() can give integers
            values = values.astype(f"{values.dtype.kind}8[us]")
        return [convert_to_cell(value) for value in values.tolist()]

    def parse_plain_numbers(self, column: int, rows: np.ndarray, decimal_mark: str) -> np.ndarray:
        if self._arrays[column].dtype.kind in "iuf":
            return self._arrays[column][rows - 1].astype(float)
        return super().parse_plain_numbers(column, rows, decimal_mark)


def convert_to_cell(value: Any) -> Cell:
    """Convert a value from a library to a cell. Dates become ISO text, and durations days."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if hasattr(value, "total_seconds"):
        days = value.total_seconds() / 86_400
        return Number(days, days, "days")
    if hasattr(value, "__float__") and not isinstance(value, bool | np.bool_ | complex):
        return float(value)
    return str(value).removesuffix(" 00:00:00")

"""Detection of a table's orientation, its header and its first row of data."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice, pairwise, zip_longest
from statistics import mode
from typing import NamedTuple

import numpy as np

from slr_widgets.errors import DataError

from .cells import (
    DASHES,
    Row,
    RowProfile,
    format_cell,
    is_blank_row,
    normalize_text,
    parse_number,
    profile_row,
    quote_cells,
)
from .grid import Grid, RowGrid
from .headings import is_unit
from .options import AmbiguityError, ReadOptions

_SEARCH_ROW_COUNT = 2_000
_SAMPLE_ROW_COUNT = 30


class Header(NamedTuple):
    """The top of a table. Every row number is an index into the grid."""

    row: int | None
    data_start: int
    headings: list[str]
    units: Sequence[str]
    value_columns: set[int]  # those that begin with numbers or dates


def orient_grid(grid: Grid, options: ReadOptions, requested: Collection[str]) -> Grid:
    """Return `grid`, transposed if each variable is a row, as textbooks print small tables."""
    may_be_across = options.header is None and len(grid) <= _SAMPLE_ROW_COUNT
    if not (may_be_across if options.across is None else options.across):
        return grid
    rows = [grid.get_row(row) for row in np.flatnonzero(~grid.is_comment).tolist()]
    rows = [row for row in rows if sum(map(bool, map(format_cell, row))) > 1]
    if not options.across and not _is_across(rows, options, requested):
        return grid
    if names := [row[0] for row in rows if re.search(r"[:=] *\[?[-−.]?\d", format_cell(row[0]))]:
        raise DataError(f"{quote_cells(names[0])} holds both a name and a value. Separate them.")
    if grid.separator == " " and len(set(map(len, rows))) > 1:
        raise DataError("The rows hold different numbers of values. Write NA for each gap.")
    note = "The data runs across the page, so each row was read as a variable."
    columns = [list(cells) for cells in zip_longest(*rows, fillvalue="")]
    transposed = RowGrid(columns, notes=[*grid.notes, note])
    transposed.separator = grid.separator
    return transposed


def _is_across(rows: list[Row], options: ReadOptions, requested: Collection[str]) -> bool:
    if len(rows) < 2 or any(_contains_headings(row, requested) for row in rows):
        return False
    if _contains_headings([row[0] for row in rows], requested):
        return True
    value_count = min(len(list(filter(format_cell, row))) for row in rows) - 1
    has_text = any(profile_row(row[1:], options.missing).text_columns for row in rows)
    if value_count <= len(rows) or has_text:
        return False
    if len(rows) > 2:
        choices = {"each row is a variable": True, "each column is a variable": False}
        question = "The table is wider than it is long, and has no header."
        raise AmbiguityError(question, "across", choices)
    return True


def _contains_headings(row: Row, requested: Collection[str]) -> bool:
    return len(requested) > 1 and {*map(normalize_text, requested)} <= {*map(normalize_text, row)}


class HeaderDetector:
    """Finds the first block of rows with values, and the nearest row of text above it."""

    def __init__(self, grid: Grid, options: ReadOptions) -> None:
        self._grid, self._options = grid, options
        self._get_profile = cache(lambda row: profile_row(grid.get_row(row), options.missing))
        self._sample_rows: list[int] = []
        self._value_columns: set[int] = set()

    def detect_header(self, requested: Collection[str]) -> Header:
        """Return the header. A row that holds all the `requested` headings is the header."""
        row = self._find_specified_row(requested)
        self._sample_data(0 if row is None else row + 1, skip_preamble=row is None)
        if row is None:
            row, data_start = self._search_upwards()
            if row is None or self._options.header == 0:
                width = mode(self._grid.widths[self._sample_rows].tolist())
                return Header(None, data_start, [""] * width, (), self._value_columns)
        headings = self._read_headings(row)
        units = self._get_profile(row + 1).cells if self._is_units_row(row + 1) else ()
        # Results beside the table have no heading, and say nothing about its rows.
        named_columns = {0, *(column for column, heading in enumerate(headings) if heading)}
        data_start = row + 1 + bool(units)
        return Header(row, data_start, headings, units, self._value_columns & named_columns)

    def _find_specified_row(self, requested: Collection[str]) -> int | None:
        grid, line_number = self._grid, self._options.header
        if line_number and line_number is not True:
            rows = np.flatnonzero(np.equal(grid.line_numbers, line_number)).tolist()
            if not rows or is_blank_row(grid.get_row(rows[0])):
                raise DataError(f"header={line_number} is not a line of text. Lines count from 1.")
            return rows[0]
        rows = np.flatnonzero(~grid.is_comment[: 2 * _SAMPLE_ROW_COUNT]).tolist()
        matches = (row for row in rows if _contains_headings(grid.get_row(row), requested))
        return None if line_number == 0 else next(matches, None)

    def _sample_data(self, start: int, skip_preamble: bool) -> None:
        """Set the first block of data from `start`, and the columns in which it holds values."""
        candidates = np.flatnonzero(~self._grid.is_comment[start:][:_SEARCH_ROW_COUNT]) + start

        def find_rows(value_count: int) -> list[int]:
            counts = ((r, len(self._get_profile(r).value_columns)) for r in candidates.tolist())
            return list(islice((r for r, n in counts if n >= value_count), _SAMPLE_ROW_COUNT))

        rows = find_rows(2)
        if len(rows) < 2 and (not rows or len(find_rows(1)) > 3):  # x may be text
            rows = find_rows(1)
        if not rows:
            advice = self._grid.separator_advice
            raise DataError(f"No row holds two numbers, one for x and one for y.{advice}")
        blocks, headers = [rows[:1]], [self._find_heading_row(0, rows[0])]
        for previous, row in pairwise(rows):
            if header := self._find_heading_row(previous + 1, row):
                blocks.append([])
                headers.append(header)
            blocks[-1].append(row)
        # Metadata, such as "Period,2020,2021", is a short block with no header, or a lone row.
        if skip_preamble and len(blocks) > 1 and len(blocks[0]) <= min(3, len(blocks[1])):
            is_lone = len(blocks[0]) == 1 and is_blank_row(self._grid.get_row(rows[0] + 1))
            if headers[0] is None or (is_lone and headers[0] != headers[1]):
                del blocks[0]
        self._sample_rows, profiles = blocks[0], list(map(self._get_profile, blocks[0]))
        values = Counter(column for it in profiles for column in it.value_columns)
        texts = Counter(column for it in profiles for column in it.text_columns)
        self._value_columns = {c for c in values if values[c] >= texts[c]} or set(values)

    def _find_heading_row(self, start: int, data_row: int) -> RowProfile | None:
        columns = self._get_profile(data_row).value_columns
        rows = (r for r in reversed(range(start, data_row)) if self._is_heading_row(r, columns))
        return next(map(self._get_profile, rows), None)

    def _is_heading_row(self, row: int, columns: set[int]) -> bool:
        """Return whether `row` has no values in `columns`, and text in two of them or in all."""
        cells, value_columns, text_columns = self._get_profile(row)
        if self._grid.is_comment[row] or value_columns & columns or len(cells) < 2:
            return False
        is_full = (columns - {0} or columns) <= text_columns  # a column of row numbers has no name
        return is_full or len({cells[column] for column in text_columns & columns}) >= 2

    def _is_units_row(self, row: int) -> bool:
        if row >= len(self._grid) or self._get_profile(row).value_columns & self._value_columns:
            return False
        cells = self._get_profile(row).cells
        units = [cell for column, cell in enumerate(cells) if column in self._value_columns]
        units = [unit for unit in units if unit and unit not in DASHES]
        return bool(units) and 2 * sum(map(is_unit, units)) >= len(units)

    def _search_upwards(self) -> tuple[int | None, int]:
        """Return the header's row or None, and the row at which headerless data would start."""
        grid, columns = self._grid, self._value_columns
        first = top = self._sample_rows[0]
        for row in reversed(range(first)):
            if self._is_heading_row(row, columns):
                is_lower = row > 0 and self._is_heading_row(row - 1, columns)
                return row - 1 if is_lower and self._is_units_row(row) else row, top
            if self._get_profile(row).value_columns & columns and not grid.is_comment[row]:
                if self._has_date_over_numbers(row):
                    return row if row == first - 1 else None, top
                is_adjacent = all(is_blank_row(grid.get_row(r)) for r in range(row + 1, top))
                if is_adjacent and grid.widths[row] == grid.widths[first]:
                    top = row
        row = top - 1  # numpy.savetxt writes the header as a comment
        is_comment = row >= 0 and grid.is_comment[row] and not self._get_profile(row).value_columns
        if is_comment and len(self._read_headings(row)) == grid.widths[first]:
            return row, top
        is_header = self._options.header is not None or self._is_irregular_header(top)
        return top if is_header else None, top

    def _get_sample_texts(self, column: int, header_row: int) -> list[str]:
        rows = np.array([row for row in self._sample_rows if row > header_row], int)
        return list(filter(None, map(format_cell, self._grid.get_cells(column, rows))))

    def _has_date_over_numbers(self, row: int) -> bool:
        cells, value_columns, _ = self._get_profile(row)
        dates = [c for c in value_columns & self._value_columns if not parse_number(cells[c])]
        samples = (self._get_sample_texts(column, row) for column in dates)
        return any(texts and all(map(parse_number, texts)) for texts in samples)

    def _is_irregular_header(self, row: int) -> bool:
        """Return whether a first row with values is a header: of dates, years or 0, 1, 2."""
        cells, value_columns, text_columns = self._get_profile(row)
        columns = sorted(value_columns & self._value_columns)
        headings = [cells[column] for column in columns]
        samples = [self._get_sample_texts(column, row) for column in columns]
        are_years = _are_years(headings) and all(s and not _are_years(s) for s in samples)
        are_positions = headings == [str(position) for position in range(len(columns))]
        has_index = not cells[0] and 0 in self._value_columns
        is_certain = (are_years and 0 not in columns) or (are_positions and has_index)
        if is_certain or self._has_date_over_numbers(row):
            return True
        are_fractions = all(s and all(re.search(r"[.,]\d{5}", t) for t in s) for s in samples)
        if are_years or (are_positions and are_fractions) or text_columns & self._value_columns:
            location = f"Line {self._grid.line_numbers[row]}, {quote_cells(*cells)},"
            choices = {"it names the columns": True, "it is data": False}
            raise AmbiguityError(f"{location} could be a header or data.", "header", choices)
        return False

    def _read_headings(self, row: int) -> list[str]:
        headings = [re.sub(r"^'(.+)'$", r"\1", cell) for cell in self._get_profile(row).cells]
        data_rows = [self._get_profile(r).cells for r in self._sample_rows if r > row]
        upper = self._get_profile(max(row - 1, 0))
        if self._grid.is_comment[row]:
            headings[0] = re.sub(r"^(#+|//) *(?! *of )", "", headings[0])
            if not headings[0] and data_rows and len(headings) > len(data_rows[0]):
                del headings[0]
        elif len(upper.text_columns) >= 2 and len(upper.cells) == len(headings):  # two header rows
            headings = [lower or above for lower, above in zip(headings, upper.cells, strict=True)]
        # R's write.table starts every row but the header with a name, or with 1, 2, 3.
        if data_rows and all(len(cells) == len(headings) + 1 and cells[-1] for cells in data_rows):
            is_numbered = all(cells[0] == str(i) for i, cells in enumerate(data_rows, 1))
            may_be_decimal_comma = self._grid.separator == "," and all(
                re.fullmatch(r"-?\d+", f"{cells[-2]}{cells[-1]}") for cells in data_rows
            )
            if (is_numbered or 0 not in self._value_columns) and not may_be_decimal_comma:
                headings.insert(0, "")
        return headings


def _are_years(texts: list[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"(1[89]|20)\d\d", text)) for text in texts) > len(texts)

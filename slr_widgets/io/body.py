"""Classification of the rows under the header, and detection of the table's end."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from .cells import is_blank_row, normalize_text, parse_number, profile_row
from .columns import Column
from .grid import Grid
from .header import Header

_WINDOW_ROW_COUNT = 50


class RowStatus(IntEnum):
    """Whether a row of the grid is data, or else why it is left out."""

    # Arrays are compared with plain ints, since an IntEnum makes NumPy widen them to int64.
    DATA, HEADER, BLANK, MISSING_VALUE, UNITS, TEXT = range(6)
    REPEATED_HEADER, OTHER_TABLE, SUMMARY, EXCLUDED = range(6, 10)


STATUS_DESCRIPTIONS = {
    RowStatus.UNITS: "a row of units",
    RowStatus.TEXT: "a title or a note",
    RowStatus.REPEATED_HEADER: "a repeated header",
    RowStatus.OTHER_TABLE: "another table",
    RowStatus.SUMMARY: "a total or another summary",
    RowStatus.EXCLUDED: "excluded by you",
}


class BodyClassifier:
    """Sets `statuses`, a RowStatus for each row. Only irregular rows are examined one by one."""

    def __init__(self, grid: Grid, header: Header, missing: tuple[str, ...]) -> None:
        self._grid, self._header = grid, header
        self._value_counts, self._invalid_counts = np.zeros((2, len(grid)), np.int16)
        self._get_profile = lambda row: profile_row(grid.get_row(row), missing)
        self.uncertain_start: int | None = None  # the rows from here may be a block of results
        self.statuses = np.zeros(len(grid), np.int8)
        for row in range(header.data_start):
            is_blank = is_blank_row(grid.get_row(row))
            self.statuses[row] = RowStatus.BLANK if is_blank else RowStatus.TEXT
        if header.row is not None:
            self.statuses[header.row : header.data_start] = RowStatus.UNITS
            self.statuses[header.row] = RowStatus.HEADER

    def classify_rows(self, columns: Sequence[Column]) -> None:
        """Classify the rows under the header, which `columns` must span."""
        start, statuses = self._header.data_start, self.statuses
        for column in columns:
            cells = column.get_cells(slice(_WINDOW_ROW_COUNT))
            if column.position in self._header.value_columns and any(map(parse_number, cells)):
                self._value_counts[start:] += ~np.isnan(column.numbers.array)
                self._invalid_counts[start + column.numbers.invalid_indices] += 1
        statuses[start:][self._grid.is_comment[start:]] = RowStatus.TEXT
        is_irregular = (self._value_counts == 0) | (self._invalid_counts > self._value_counts)
        for row in np.flatnonzero(is_irregular & (statuses == int(RowStatus.DATA))).tolist():
            statuses[row] = self._classify_irregular_row(row)
            if statuses[row] == RowStatus.OTHER_TABLE:
                statuses[row:] = RowStatus.OTHER_TABLE
                break
        is_complete = self._value_counts >= np.clip(self._value_counts.max(), 1, 2)
        for last_row in np.flatnonzero(is_complete & (statuses == int(RowStatus.DATA)))[::-1]:
            texts, _, text_columns = self._get_profile(int(last_row))
            if len(texts) == len(columns) or not text_columns & self._header.value_columns:
                self._classify_footer(int(last_row) + 1)
                break

    def _classify_irregular_row(self, row: int) -> RowStatus:
        (texts, _, text_columns), header = self._get_profile(row), self._header
        if is_blank_row(texts):
            return RowStatus.BLANK
        if not text_columns:
            return RowStatus.DATA
        keys, *header_keys = (
            [*filter(None, map(normalize_text, it))]
            for it in (texts, header.headings, header.units)
        )
        if keys in header_keys:
            return RowStatus.REPEATED_HEADER
        words = {texts[column] for column in text_columns & header.value_columns}
        has_values, is_ragged = self._value_counts[row] > 0, len(texts) != len(header.headings)
        if len(words) >= 2 and not self._value_counts[:row].any():
            return RowStatus.DATA if has_values else RowStatus.TEXT
        if len(words) >= 2 and self._value_counts[row + 1 : row + 4].any():
            has_blank_corner = not texts[0] and any(self._grid.get_row(row - 1)[:1])
            is_detached = self.statuses[row - 1] != RowStatus.DATA or has_blank_corner
            if (is_detached and not has_values) or self._starts_other_shape(row):
                return RowStatus.OTHER_TABLE
            if not (has_values or is_ragged):
                self.uncertain_start = self.uncertain_start or row
        is_text = (len(keys) == 1 and words) or (is_ragged and not has_values)
        return RowStatus.TEXT if is_text else RowStatus.DATA

    def _starts_other_shape(self, start: int) -> bool:
        """Return whether each row from `start` is wider, or lacks a cell that all above it have."""
        first, stop = max(0, start - _WINDOW_ROW_COUNT), start + _WINDOW_ROW_COUNT
        rows = range(first, min(stop, len(self._grid)))
        filled = {
            r: {c for c, cell in enumerate(self._grid.get_row(r)) if cell != ""} for r in rows
        }
        columns = required = set(range(len(self._header.headings)))
        for row in range(first, start):
            if self._value_counts[row] and not self._invalid_counts[row]:
                required = required & filled[row]
        return not any(required <= filled[row] <= columns for row in range(start, rows.stop))

    def _classify_footer(self, start: int) -> None:
        """Mark the notes from `start`, the row after the last complete one."""
        header, is_detached = self._header, self.statuses[-1] == RowStatus.OTHER_TABLE
        for row in range(start, len(self.statuses)):
            if self.statuses[row]:
                is_detached = True
                continue
            texts, value_columns, text_columns = self._get_profile(row)
            is_record = value_columns and len(texts) == len(header.headings)
            is_prose = text_columns & header.value_columns and not is_record
            if is_prose or any(is_detached or ":" in texts[c] for c in text_columns):
                self.statuses[row] = RowStatus.TEXT
        # A last block that follows a gap and has another shape may hold results.
        first_row = max(self._header.data_start + 1, start - _WINDOW_ROW_COUNT)
        gaps = [row for row in range(first_row, start) if self.statuses[row]]
        if gaps and self._starts_other_shape(gaps[-1] + 1):
            self.uncertain_start = self.uncertain_start or gaps[-1] + 1

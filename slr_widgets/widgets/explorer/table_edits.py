"""Applies a selection's exclusions and corrections to its table."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from slr_widgets.io import Table
from slr_widgets.io.body import RowStatus
from slr_widgets.io.cells import Cell, Number, Row, parse_number
from slr_widgets.io.columns import Column, ColumnType
from slr_widgets.io.grid import Grid

from .column_selection import ColumnSelection


class _CorrectedGrid(Grid):
    """`grid` with some cells of one column replaced."""

    def __init__(self, grid: Grid, cells: Mapping[int, Cell]) -> None:
        vars(self).update(vars(grid), has_typed_columns=grid.has_typed_columns)
        self._original, self._cells = grid, cells

    def get_row(self, row: int) -> Row:
        return self._original.get_row(row)

    def get_cells(self, column: int, rows: np.ndarray) -> list[Cell]:
        cells = self._original.get_cells(column, rows)
        for index in np.flatnonzero(np.isin(rows, [*self._cells])):
            cells[index] = self._cells[rows[index]]
        return cells

    def parse_plain_numbers(self, column: int, rows: np.ndarray, decimal_mark: str) -> np.ndarray:
        values = self._original.parse_plain_numbers(column, rows, decimal_mark)
        return np.where(np.isin(rows, [*self._cells]), np.nan, values)


def apply_table_edits(table: Table, selection: ColumnSelection) -> Table:
    """Return `table` with the edits of `selection`. Unaffected columns are not parsed again."""
    if not selection.has_table_edits:
        return table
    statuses, overrides = table.statuses.copy(), selection.row_statuses
    statuses[[*overrides]] = [*overrides.values()]
    restored_rows = {row for row, status in overrides.items() if status == RowStatus.DATA}
    columns = table.columns
    if new_rows := [row for row in restored_rows if table.statuses[row] != RowStatus.DATA]:
        rows = np.union1d(columns[0].rows, new_rows)
        columns = [replace(column, rows=rows) for column in columns]
    corrected_rows = sorted({row for row, _ in selection.corrections})
    return replace(
        table,
        statuses=statuses,
        columns=[_correct_column(column, selection) for column in columns],
        restored_rows=restored_rows,
        is_edited=table.is_edited or bool(corrected_rows or overrides.keys() - restored_rows),
        notes=(*table.notes, *table.grid.describe_rows("Corrected by you, from", corrected_rows)),
    )


def _correct_column(column: Column, selection: ColumnSelection) -> Column:
    cells = {
        row: _parse_correction(text, column)
        for (row, position), text in selection.corrections.items()
        if position == column.position
    }
    if column.type is not ColumnType.TEXT and column.values.error:
        # An excluded cell must not spoil its column, as one € among $ does.
        cells |= {row: "" for row, status in selection.row_statuses.items() if status}
    return replace(column, grid=_CorrectedGrid(column.grid, cells)) if cells else column


def _parse_correction(text: str, column: Column) -> Cell:
    """Return `text` as a cell. A typed 2.5 or 2,5 has one meaning, whatever the column's format."""
    number = parse_number(text) if column.type is ColumnType.NUMBER else None
    if not number or not (number.required_mark or number.with_point == number.with_comma):
        return text
    value = number.get_value(number.required_mark or ".")
    unit = number.unit or column.values.unit
    return Number(value, value, unit) if unit else value

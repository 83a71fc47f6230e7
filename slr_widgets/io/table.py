"""A table that has been read, from which x and y are yet to be chosen."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from slr_widgets.data.columns import find_column
from slr_widgets.errors import DataError

from .body import BodyClassifier, RowStatus
from .cells import format_cell, is_blank_row
from .columns import Column, ColumnType
from .grid import Grid
from .header import Header, HeaderDetector, orient_grid
from .headings import is_index_heading, split_unit
from .metadata import METADATA_HEADING, Metadata
from .options import ReadOptions


@dataclass(frozen=True, eq=False)
class Table:
    """A grid with its detected layout. Every row number is an index into the grid."""

    grid: Grid
    header: Header
    options: ReadOptions
    statuses: np.ndarray  # a RowStatus for each row; summaries depend on x and y, so come later
    columns: list[Column]
    uncertain_start: int | None = None  # the rows from here may be a block of results
    metadata: Metadata | None = None
    source: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    restored_rows: Collection[int] = ()  # never summaries
    is_edited: bool = False
    notes: tuple[str, ...] = ()

    @classmethod
    def from_grid(cls, grid: Grid, options: ReadOptions, requested: Collection[str] = ()) -> Table:
        """Detect the layout of `grid`. `requested` holds the headings that the caller named."""
        if all(is_blank_row(grid.get_row(row)) for row in range(len(grid))):
            raise DataError("There is no data: the file or sheet is empty.")
        if (metadata := Metadata.from_grid(grid)) or grid.has_typed_columns:
            headings = [str(cell).removeprefix("'") for cell in grid.get_row(0)]
            header = Header(0, 1, headings, (), {0, 1})
        else:
            grid = orient_grid(grid, options, requested)
            header = HeaderDetector(grid, options).detect_header(requested)
        rows = np.arange(header.data_start, len(grid))
        columns = _create_columns(grid, header, options, metadata, rows)
        body = BodyClassifier(grid, header, options.missing)
        if not (grid.has_typed_columns or (metadata and metadata.matches_row_count(grid))):
            body.classify_rows(columns)
        if body.statuses[header.data_start :].any():
            rows = np.flatnonzero(body.statuses == RowStatus.DATA)
            columns = _create_columns(grid, header, options, metadata, rows)
        return cls(grid, header, options, body.statuses, columns, body.uncertain_start, metadata)

    @cached_property
    def visible_columns(self) -> list[Column]:
        """The columns without the metadata, and without empty ones that have no heading."""
        columns = [c for c in self.columns if c.heading != METADATA_HEADING and c.role != "days"]
        return [column for column in columns if column.heading or column.sample]

    @cached_property
    def main_columns(self) -> list[Column]:
        """The visible columns without results beside the table, which have no heading."""
        columns = [c for c in self.visible_columns if c.heading or c.position == 0]
        return columns if len(columns) > 1 else self.visible_columns

    def find_column(self, name: Any) -> Column:
        """Return the column that `name` identifies. Raise DataError unless there is exactly one."""
        try:
            return self.visible_columns[find_column(name, [c.name for c in self.visible_columns])]
        except DataError as error:
            advice = " If there is a header, pass its line as header=." * (self.header.row is None)
            advice += f" Or pass sheet=, one of {self.sheets}." * (len(self.sheets) > 1)
            raise DataError(f"{error}{advice}") from None

    def get_candidates(self) -> list[Column]:
        """Return the columns from which x and y are taken when they are not named."""
        columns = self.main_columns
        numbers = [column for column in columns if column.type is ColumnType.NUMBER]
        dates = [column for column in columns if column.type is ColumnType.DATE]
        others = [column for column in columns if column not in numbers and column.can_be_x]
        measurements = numbers
        if numbers and numbers[0] is columns[0] and self.header.row is not None:
            values = np.nan_to_num(columns[0].values.array[:1000], posinf=0, neginf=0)
            is_index = is_index_heading(columns[0].heading) and not (values % 1).any()
            measurements = numbers[1:] if is_index and not columns[0].role else numbers
        for candidates in measurements, dates + measurements, numbers, others + numbers:
            if len(candidates) >= 2 and candidates[-1] in numbers:
                return candidates
        problems = [c.describe_text() for c in columns if c.type is ColumnType.TEXT][:3]
        count = f"x and y need two columns of numbers, but the table has {len(numbers)}."
        raise DataError(" ".join([count, *problems]) + self.grid.separator_advice)


def _create_columns(
    grid: Grid, header: Header, options: ReadOptions, metadata: Metadata | None, rows: np.ndarray
) -> list[Column]:
    roles, counts = metadata.get_headings() if metadata else {}, Counter(header.headings)
    columns: list[Column] = []
    for position, heading in enumerate(header.headings):
        name = f"{heading} (column {position + 1})" if counts[heading] > 1 else heading
        name = format_cell(name) if heading else f"column {position + 1}"
        label, unit = split_unit(heading or name)
        unit = unit or "".join(header.units[position : position + 1]).strip("()[]-–—")
        if role := roles.get(heading):
            label, unit = (getattr(metadata, f"{role}_{field}", "") for field in ("label", "unit"))
        columns.append(
            Column(grid, position, rows, options, columns, heading, name, label, unit, role)
        )
    return columns

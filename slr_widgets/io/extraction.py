"""From a Table and a choice of its columns to a Dataset."""

from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError

from .advisories import describe_suspect_numbers
from .body import STATUS_DESCRIPTIONS, RowStatus
from .cells import normalize_text, quote_cells
from .columns import Column, ColumnType
from .metadata import format_dates
from .summaries import mark_summary_rows
from .table import Table

MAX_GROUPS = 12


class Extraction(NamedTuple):
    dataset: Dataset
    point_rows: np.ndarray  # the grid row of each point
    statuses: np.ndarray  # the RowStatus of each grid row


def extract_dataset(
    table: Table, x: Any = None, y: Any = None, *, groups: Any = None, names: Any = None
) -> Extraction:
    """Convert the named columns. `groups` or `names` may be False for none; see `read_data`."""
    statuses, metadata = table.statuses.copy(), table.metadata
    notes = [*table.grid.notes, *table.notes, *_check_row_widths(table)]
    x_column, y_column = pair = _resolve_pair(table, x, y)
    if y_column.type is ColumnType.DATE:
        raise DataError(f"{quote_cells(y_column.name)} holds dates, which can only be x.")
    notes += mark_summary_rows(table, pair, statuses)
    is_kept = statuses.take(x_column.rows) == int(RowStatus.DATA)
    fields = _get_x_fields(table, x_column, is_kept)
    fields["y"] = y_column.get_values(is_kept)
    for axis, column in zip("xy", pair, strict=True):
        fields[f"{axis}_label"], fields[f"{axis}_unit"] = column.label, column.unit
        if column.type is not ColumnType.TEXT and not column.role:
            fields[f"{axis}_unit"] = column.unit or column.values.unit
            remarks = [*column.values.notes, *describe_suspect_numbers(column.name, fields[axis])]
            notes += [f"In {quote_cells(column.name)}, {remark}." for remark in remarks]
    defaults = get_default_text_columns(table, infer_roles=x is None and y is None)
    for role, name in ("names", names), ("groups", groups):
        if name is not False and (name is not None or role in defaults):
            column = defaults[role] if name is None else table.find_column(name)
            fields[role] = list(compress(column.texts, is_kept.tolist()))
            fields[f"{role}_label"] = column.label if column.role else column.name
    if table.header.row is None:
        line_number = table.grid.line_numbers[table.header.data_start]
        notes.append(f"No header was found, so line {line_number} was read as data.")
    for status, description in STATUS_DESCRIPTIONS.items():
        prefix = f"Left out as {description}"
        notes += table.grid.describe_rows(prefix, np.flatnonzero(statuses == int(status)))

    rows = x_column.rows if is_kept.all() else x_column.rows[is_kept]
    labels, origin = table.grid.row_labels, fields.pop("x_origin", None)
    dataset = Dataset(
        **fields,
        row_labels=None if labels is None else labels.take(rows - 1),
        source=(metadata and metadata.source) or table.source,
        is_edited=table.is_edited or bool(metadata and metadata.is_edited),
        notes=notes,
    )
    if (positions := dataset.rows.positions) is not None:
        statuses[np.delete(rows, positions)], rows = RowStatus.MISSING_VALUE, rows[positions]
    if metadata and metadata.n == dataset.n == 0:  # its one row only holds the metadata
        dataset = dataset.replace(dropped=0)
    return Extraction(dataset.replace(x_origin=origin) if origin else dataset, rows, statuses)


def get_default_text_columns(table: Table, infer_roles: bool) -> dict[str, Column]:
    """Return the columns of names and of groups, if `table` is laid out as `to_csv` writes it."""
    if roles := {c.role: c for c in table.columns if c.role and c.role in ("names", "groups")}:
        return roles
    pair, others = table.visible_columns[:2], table.visible_columns[2:]
    if len(others) > 2 or not (infer_roles or {c.name for c in others} <= {"name", "group"}):
        return {}
    if any(c.type is not ColumnType.TEXT for c in others) or not all(c.can_be_x for c in pair):
        return {}
    roles = {role: column for column in others if (role := _infer_text_role(column))}
    return roles if len(roles) == len(others) else {}


def _infer_text_role(column: Column) -> str | None:
    """Return "groups" if a few texts repeat, None if most cells are blank, and else "names"."""
    if column.name in ("name", "group"):
        return f"{column.name}s"
    texts = list(filter(None, column.texts))
    if 2 * len(texts) <= len(column.texts):
        return None
    return "groups" if len(set(texts)) < min(len(texts), MAX_GROUPS + 1) else "names"


def order_pair(columns: list[Column]) -> list[Column]:
    """Return `columns` as x and y: in their order, unless they are headed y and x."""
    is_reversed = [normalize_text(column.name) for column in columns] == ["y", "x"]
    return columns[::-1] if is_reversed and columns[0].role != "x" else columns


def _resolve_pair(table: Table, x: Any, y: Any) -> list[Column]:
    named = [None if name is None else table.find_column(name) for name in (x, y)]
    candidates = [column for column in table.columns if column.role in ("x", "y")]
    if None in named and len(candidates) != 2:
        candidates = table.get_candidates()
    free = order_pair([column for column in candidates if column not in named])
    if None in named and len(free) != named.count(None):
        names = ", ".join(repr(column.name[:60]) for column in candidates[:30])
        raise DataError(f"Name the columns with x= and y=. Choose from: {names}.")
    return [column or free.pop(0) for column in named]


def _check_row_widths(table: Table) -> list[str]:
    """Raise DataError if a row does not fit the columns. Return a note on short rows."""
    grid, width = table.grid, len(table.header.headings)
    rows = np.flatnonzero((grid.widths != width) & (table.statuses == int(RowStatus.DATA)))
    widths = grid.widths[rows]
    # Between spaces, any cell of a short row may be the absent one.
    is_invalid = (widths < width) & grid.separator.startswith(" ")
    for position in range(width, widths.max(initial=0)):
        cells = grid.get_cells(position, rows[widths > position])
        is_invalid[widths > position] |= np.fromiter(map(bool, cells), bool)
    if is_invalid.any():
        row = rows[is_invalid][0]
        raise DataError(
            f"Line {grid.line_numbers[row]}, {quote_cells(*grid.get_row(row))}, has "
            f"{grid.widths[row]} cells, but the table has {width} columns. Quote any cell that "
            "holds the separator, and write NA for a missing value. If the cells were split "
            "wrongly, pass separator=; if the header was not found, pass its line as header=."
        )
    return grid.describe_rows("Too few cells, so the last are missing", rows[widths < width])


def _get_x_fields(table: Table, column: Column, is_kept: np.ndarray) -> dict[str, Any]:
    """Return x, with the levels or the day 0 that it needs, as fields of a Dataset."""
    metadata = table.metadata if column.role == "x" else None
    if metadata and metadata.x_levels:
        texts = [str(cell).removeprefix("'") for cell in column.get_cells(is_kept)]
        return {"x": texts, "x_levels": metadata.x_levels}
    if column.type is ColumnType.TEXT and column.can_be_x:
        texts = [text * column.is_present(text) for text in compress(column.texts, is_kept)]
        if len(levels := set(texts) - {""}) == 2:
            order = map(str, table.grid.level_orders.get(column.position, ()))
            return {"x": texts, "x_levels": [level for level in order if level in levels] or None}
    if metadata and metadata.day_0:
        origin, texts = np.datetime64(metadata.day_0), list(compress(column.texts, is_kept))
        # The days are exact where the dates are rounded, but count only while the two agree.
        for days in (c.numbers.array[is_kept] for c in table.columns if c.role == "days"):
            if np.isfinite(days).all() and format_dates(origin, days) == texts:
                return {"x": days, "x_origin": origin}
    boolean_levels = ("False", "True") if column.type is ColumnType.BOOLEAN else None
    return {"x": column.get_values(is_kept), "x_levels": boolean_levels}
